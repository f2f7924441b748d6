// Splits command lines into arguments, and expands response files.

#include "database/Arguments.h"
#include "database/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudactx::database {

// LLVM's tokenizer lets a backslash escape inside single quotes, and drops
// empty arguments; a shell does neither.
Arguments splitWords(StringRef Text) {
  Arguments Words;
  bool IsInWord = false;
  char Quote = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (!Quote && isSpace(C)) {
      IsInWord = false;
      continue;
    }
    if (!std::exchange(IsInWord, true))
      Words.emplace_back();
    bool Escapes =
        C == '\\' && I + 1 < Text.size() &&
        (!Quote || (Quote == '"' && StringRef("\"\\$`").contains(Text[I + 1])));
    if (Escapes)
      Words.back() += Text[++I];
    else if (Quote ? C == Quote : C == '"' || C == '\'')
      Quote = Quote ? '\0' : C;
    else
      Words.back() += C;
  }
  return Words;
}

Arguments splitList(StringRef Text) {
  Arguments Items(1);
  bool IsQuoted = false;
  while (!Text.empty()) {
    if (Text.consume_front("\\,")) {
      Items.back() += ',';
    } else if (!IsQuoted && Text.consume_front(",")) {
      Items.emplace_back();
    } else {
      IsQuoted ^= Text.front() == '"';
      Items.back() += Text.front();
      Text = Text.drop_front();
    }
  }
  erase(Items, "");
  return Items;
}

std::string programName(StringRef Path) {
  StringRef Name = sys::path::filename(Path, sys::path::Style::windows);
  Name.consume_back_insensitive(".exe");
  return Name.lower();
}

std::string absolutePath(StringRef Path, StringRef Directory) {
  SmallString<256> Result(sys::path::is_absolute(Path) ? "" : Directory);
  sys::path::append(Result, Path);
  sys::path::remove_dots(Result);
  return Result.str().str();
}

/// If \p Rest starts with a response-file argument, consumes it and returns the
/// file names.
static std::optional<Arguments> takeFileNames(ArrayRef<std::string> &Rest,
                                              bool IsNvcc) {
  StringRef Arg = Rest.front();
  if (Arg.consume_front("@")) {
    Rest = Rest.drop_front();
    return Arguments{Arg.str()};
  }
  auto [Name, Value] = Arg.split('=');
  if (!IsNvcc || (Name != "--options-file" && Name != "-optf"))
    return std::nullopt;
  Rest = Rest.drop_front();
  if (Name == Arg && !Rest.empty()) {
    Value = Rest.front();
    Rest = Rest.drop_front();
  }
  return splitList(Value);
}

// LLVM's expansion handles only the `@` form and ignores a missing file, which
// would surface later as a confusing missing header.
Expected<Arguments> expandFiles(ArrayRef<std::string> Args, bool IsNvcc,
                                StringRef Directory, vfs::FileSystem &Files) {
  constexpr unsigned MaxFiles = 100;
  unsigned FilesRead = 0;
  Arguments Result;
  Arguments Pending = Args.vec();
  for (ArrayRef<std::string> Rest = Pending; !Rest.empty();) {
    std::optional<Arguments> Names = takeFileNames(Rest, IsNvcc);
    if (!Names) {
      Result.push_back(Rest.front());
      Rest = Rest.drop_front();
      continue;
    }
    Arguments Expanded;
    for (const std::string &Name : *Names) {
      // For C++20, CMake names a module map for each unit, but only writes it
      // during the build.
      std::string Path = absolutePath(Name, Directory);
      if (StringRef(Path).ends_with(".modmap") && !Files.exists(Path))
        continue;
      if (++FilesRead > MaxFiles)
        return createStringError("the options file '" + Path +
                                 "' includes itself");
      auto Contents = Files.getBufferForFile(Path);
      if (!Contents)
        return createStringError("cannot read the options file '" + Path +
                                 "': " + Contents.getError().message() +
                                 "; configure the build again to make it");
      append_range(Expanded, splitWords(decodeText((*Contents)->getBuffer())));
    }
    append_range(Expanded, Rest);
    Pending = std::move(Expanded);
    Rest = Pending;
  }
  return Result;
}

} // namespace cudactx::database
