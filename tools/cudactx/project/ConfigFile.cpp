// Gives clang-tidy's own parser the file, less the entries that it refuses.

#include "project/ConfigFile.h"
#include "database/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
using namespace clang::tidy;

namespace cudactx::runner {

/// The top-level entry whose key is at \p Key, with what follows it up to the
/// next. Empty if there is none.
static StringRef entryAt(StringRef Text, const char *Key) {
  SourceMgr Sources;
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Text, Sources);
  auto *Entries = dyn_cast<yaml::MappingNode>(Stream.begin()->getRoot());
  if (!Entries)
    return "";
  size_t First = Entries->getSourceRange().Start.getPointer() - Text.data();
  bool IsInBraces = Text.take_front(First).rtrim().ends_with("{");
  size_t Begin = StringRef::npos;
  for (yaml::KeyValueNode &Entry : *Entries) {
    const char *Start = Entry.getKey()->getSourceRange().Start.getPointer();
    if (Begin != StringRef::npos)
      return Text.slice(Begin, Start - Text.data());
    if (Start == Key)
      Begin = Start - Text.data();
  }
  return Text.slice(Begin, IsInBraces ? Text.rfind('}') : Text.size());
}

/// Keeps the line ends, so that later messages name the right line.
static void blankOut(std::string &Text, StringRef Part) {
  for (char &C : MutableArrayRef(&Text[Part.data() - Text.data()], Part.size()))
    C = isSpace(C) ? C : ' ';
}

Expected<ClangTidyOptions> parseConfigFile(MemoryBufferRef File, Console &Log) {
  StringRef Name = File.getBufferIdentifier();
  std::string Text = database::decodeText(File.getBuffer());
  if (!json::isUTF8(Text))
    Text = database::fromLatin1(Text);
  while (true) {
    std::optional<SMDiagnostic> Diag;
    ErrorOr<ClangTidyOptions> Options = parseConfigurationWithDiags(
        MemoryBufferRef(Text, Name), [&](const SMDiagnostic &Next) {
          if (!Diag)
            Diag = Next;
        });
    if (Options)
      return std::move(*Options);

    std::string Why =
        Diag ? ("line " + Twine(Diag->getLineNo()) + ": " + Diag->getMessage())
                   .str()
             : Options.getError().message();
    StringRef Entry;
    if (Diag && Diag->getMessage().starts_with("unknown key"))
      Entry = entryAt(Text, Diag->getLoc().getPointer());
    if (Entry.empty())
      return createStringError("the configuration '" + Name +
                               "' is malformed: " + Why +
                               "; correct it, or do without: --config='{}'");
    Log.warning("'" + Name + "', " + Why + " is ignored");
    blankOut(Text, Entry);
  }
}

} // namespace cudactx::runner
