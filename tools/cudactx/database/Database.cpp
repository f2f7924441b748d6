// Finds, reads and writes compile_commands.json.

#include "database/Database.h"
#include "database/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudactx::database {

constexpr StringLiteral FileName = "compile_commands.json";

std::string databaseAt(StringRef Path) {
  return sys::fs::is_regular_file(Path) ? Path.str()
                                        : absolutePath(FileName, Path);
}

std::optional<std::string> findDatabase(StringRef Start) {
  for (; !Start.empty(); Start = sys::path::parent_path(Start))
    for (StringRef Below : {".", "build"}) {
      std::string Path = absolutePath(FileName, absolutePath(Below, Start));
      if (sys::fs::exists(Path))
        return Path;
    }
  return std::nullopt;
}

/// Clang's own reader is not used: it refuses keys that it does not know and
/// bytes that are not UTF-8, and does not say where a file is malformed.
Expected<std::vector<Command>>
parseDatabase(StringRef Bytes, StringRef Folder,
              std::vector<std::string> *Unknown) {
  std::string Text = decodeText(Bytes);
  bool IsUtf8 = json::isUTF8(Text);
  auto Decode = [&](StringRef S) { return IsUtf8 ? S.str() : toLatin1(S); };
  std::vector<Command> Commands;
  size_t Count = 0, FirstInvalid = 0;
  auto Take = [&](const json::Value &Entry) {
    ++Count;
    json::Path::Root Where;
    json::ObjectMapper Fields(Entry, Where);
    std::string Directory, File, Line;
    Arguments Args;
    if (!Fields || !Fields.map("directory", Directory) ||
        !Fields.map("file", File) || !Fields.mapOptional("command", Line) ||
        !Fields.mapOptional("arguments", Args) ||
        (Line.empty() && Args.empty())) {
      FirstInvalid = FirstInvalid ? FirstInvalid : Count;
      return;
    }
    if (Args.empty())
      Args = splitWords(Line);
    for (std::string &Arg : Args)
      Arg = Decode(Arg);
    Directory = absolutePath(Decode(Directory), Folder);
    Command C(Directory, absolutePath(Decode(File), Directory), std::move(Args),
              "");
    if (isSourceCommand(C))
      Commands.push_back(std::move(C));
    else if (Unknown && mayBeSourceCommand(C))
      Unknown->push_back(C.Filename);
  };
  Expected<json::Value> Root = parseJson(
      IsUtf8 ? std::move(Text) : fromLatin1(Text), /*ArrayDepth=*/1, Take);
  if (!Root)
    return Root.takeError();
  if (!Root->getAsArray())
    return createStringError("it is not a JSON array");
  if (FirstInvalid || !Root->getAsArray()->empty())
    return createStringError((FirstInvalid
                                  ? "entry " + std::to_string(FirstInvalid)
                                  : "each entry") +
                             " needs a \"directory\", a \"file\", and a "
                             "\"command\" or \"arguments\"");
  return Commands;
}

Expected<std::vector<Command>> readDatabase(StringRef File,
                                            std::vector<std::string> *Unknown) {
  constexpr size_t MostMegabytes = 1024;
  Expected<std::string> Contents = readUpTo(File, MostMegabytes);
  if (!Contents)
    return createStringError(
        "cannot read the compile database '" + File +
        "': " + toString(Contents.takeError()) +
        "; make one with 'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON', Meson or "
        "'bear -- make', and name its folder with -p");
  auto Commands =
      parseDatabase(*Contents, sys::path::parent_path(File), Unknown);
  if (!Commands)
    return createStringError(
        "the compile database '" + File + "' is malformed: " +
        toString(Commands.takeError()) + "; generate it again");
  if (Commands->empty())
    return createStringError("the compile database '" + File +
                             "' has no C, C++ or CUDA file; if Bear made it, "
                             "clean the build and run Bear again");
  return Commands;
}

std::string targetOf(const Command &C) {
  ArrayRef<std::string> Output =
      ArrayRef(C.CommandLine).drop_until([](StringRef Arg) {
        return Arg == "-o";
      });
  if (Output.size() < 2)
    return "";
  for (StringRef Folder = sys::path::parent_path(Output[1]); !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    if (Folder.ends_with(".dir") || Folder.ends_with(".p"))
      return absolutePath(Folder, C.Directory);
  return "";
}

std::string formatDatabase(ArrayRef<Command> Commands) {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream Out(OS, 2);
  Out.array([&] {
    for (const Command &C : Commands)
      Out.object([&] {
        Out.attribute("directory", fromLatin1(C.Directory));
        Out.attribute("file", fromLatin1(C.Filename));
        Out.attributeArray("arguments", [&] {
          for (const std::string &Arg : C.CommandLine)
            Out.value(fromLatin1(Arg));
        });
      });
  });
  return toLatin1(Text) + "\n";
}

namespace {

class ListedCommands : public clang::tooling::CompilationDatabase {
public:
  explicit ListedCommands(ArrayRef<Command> Commands) : Commands(Commands) {}

  std::vector<Command> getCompileCommands(StringRef File) const override {
    std::vector<Command> Found;
    copy_if(Commands, std::back_inserter(Found),
            [&](const Command &C) { return C.Filename == File; });
    return Found;
  }
  std::vector<std::string> getAllFiles() const override {
    std::vector<std::string> Files;
    for (const Command &C : Commands)
      Files.push_back(C.Filename);
    return Files;
  }

private:
  ArrayRef<Command> Commands;
};

} // namespace

std::optional<Command> inferCommand(ArrayRef<Command> Commands,
                                    StringRef File) {
  std::vector<Command> Inferred =
      clang::tooling::inferMissingCompileCommands(
          std::make_unique<ListedCommands>(Commands))
          ->getCompileCommands(File);
  if (Inferred.empty())
    return std::nullopt;
  return std::move(Inferred.front());
}

} // namespace cudactx::database
