// Finds the imports of Python files in their text, which is many times faster
// than a parse. It may see too many.

#include "api/Python.h"
#include "python/Discovery.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudactx::runner {

namespace {

class Scanner {
public:
  Scanner(const StringSet<> &Native, python::Importer &Modules)
      : Native(Native), Modules(Modules) {}

  ScannedFile &add(StringRef Path);
  void scan(ScannedFile &File);

  std::deque<ScannedFile> Files;

private:
  std::string follow(ScannedFile &File, StringRef Dotted);
  void link(ScannedFile &File, StringRef Module);
  void scanImport(ScannedFile &File, StringRef Before, StringRef After);

  const StringSet<> &Native;
  python::Importer &Modules;
  StringMap<ScannedFile *> ByPath;
};

} // namespace

ScannedFile &Scanner::add(StringRef Path) {
  ScannedFile *&Known = ByPath[Path];
  if (!Known)
    Known = &Files.emplace_back(ScannedFile{Path.str()});
  return *Known;
}

void Scanner::link(ScannedFile &File, StringRef Module) {
  if (Module.ends_with(".py") && !is_contained(File.Imports, &add(Module)))
    File.Imports.push_back(&add(Module));
}

/// Returns the module that the name leads to, if it is of the project.
std::string Scanner::follow(ScannedFile &File, StringRef Dotted) {
  size_t Level = Dotted.size() - Dotted.ltrim('.').size();
  Dotted = Dotted.ltrim('.');
  std::string Module;
  for (StringRef Part : split(Dotted, '.'))
    File.ManagesContexts |= Native.contains(Part);
  if (Level) {
    Module = Modules.findRelative(File.Path, Level);
  } else {
    StringRef Top;
    std::tie(Top, Dotted) = Dotted.split('.');
    File.ManagesContexts |= Top == "pycuda" || Top == "cuda";
    File.MayFork |= Top == "multiprocessing" || Top == "concurrent";
    // Most users of OpenCV keep to the CPU.
    File.MentionsCuda |= is_contained(api::cudaPackages(), Top) &&
                         (Top != "cv2" || File.text().contains("cv2.cuda"));
    Module = Modules.findTopLevel(File.Path, Top);
  }
  for (link(File, Module); !Module.empty() && !Dotted.empty();
       link(File, Module)) {
    Module = Modules.findSubmodule(Module, Dotted.split('.').first);
    Dotted = Dotted.split('.').second;
  }
  return Module;
}

static bool isInName(char C) {
  return isAlnum(C) || C == '_' || C == '.' || !llvm::isASCII(C);
}

/// The two are the text on either side of the word `import`.
void Scanner::scanImport(ScannedFile &File, StringRef Before, StringRef After) {
  StringRef Head = Before.rtrim(" \t");
  StringRef From = Head.take_back(find_if_not(reverse(Head), isInName) -
                                  reverse(Head).begin());
  bool HasFrom = Head.drop_back(From.size()).rtrim(" \t").ends_with("from");
  if (!HasFrom && !From.empty() && From != "lazy")
    return;
  std::string Package = HasFrom ? follow(File, From) : "";
  After = After.ltrim(" \t");
  StringRef List = After.consume_front("(")
                       ? After.take_until([](char C) { return C == ')'; })
                       : After.take_front(After.find_first_of("\n;#\""));
  // A backslash may carry the list on.
  while (List.rtrim('\r').ends_with("\\") && List.size() < After.size())
    List = After.take_front(After.find('\n', List.size() + 1));
  while (!(List = List.drop_until(isInName)).empty()) {
    StringRef Name = List.take_while(isInName);
    List = List.drop_front(Name.size());
    File.ManagesContexts |= Native.contains(Name);
    if (!HasFrom)
      follow(File, Name);
    else if (!Package.empty())
      link(File, Modules.findSubmodule(Package, Name));
  }
}

void Scanner::scan(ScannedFile &File) {
  auto Contents = MemoryBuffer::getFile(File.Path, /*IsText=*/false,
                                        /*RequiresNullTerminator=*/false);
  if ((File.ReadError = Contents.getError()))
    return;
  File.Contents = std::move(*Contents);
  link(File, Modules.parentOf(File.Path));
  // The library's search is several times faster than StringRef's.
  std::string_view Text = File.text();
  auto Has = [&](std::string_view Word) {
    return Text.find(Word) != Text.npos;
  };
  for (size_t At = 0; (At = Text.find("import", At)) != Text.npos;) {
    StringRef Before = Text.substr(0, At), After = Text.substr(At += 6);
    if (After.consume_front("_module(") && !After.empty())
      follow(File, After.drop_front().take_while(isInName));
    else if (After.starts_with(" ") || After.starts_with("("))
      scanImport(File, Before, After);
  }
  File.MayFork |= Has("fork(") || Has("torch.multiprocessing");
  if (Has("cu"))
    File.ManagesContexts |= Has("cuCtx") || Has("cuDevicePrimaryCtx") ||
                            Has("libcuda") || Has("pycuda.auto");
  File.MentionsCuda |= File.ManagesContexts || Has(".cuda(");
}

using FileSet = SetVector<ScannedFile *>;
using Edges = DenseMap<ScannedFile *, std::vector<ScannedFile *>>;

static FileSet closure(FileSet Found, const Edges &Next) {
  for (size_t I = 0; I < Found.size(); ++I)
    if (auto It = Next.find(Found[I]); It != Next.end())
      Found.insert(It->second.begin(), It->second.end());
  return Found;
}

std::deque<ScannedFile> scanPythonFiles(ArrayRef<std::string> Named,
                                        ArrayRef<std::string> Nearby,
                                        const StringSet<> &Native,
                                        python::Importer &Modules) {
  Scanner Scan(Native, Modules);
  FileSet Selected;
  for (const std::string &Path : Named)
    Selected.insert(&Scan.add(Path));
  for (const std::string &Path : Nearby)
    Scan.add(Path);
  Edges Imports, Importers;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t I = 0; I < Scan.Files.size(); ++I) {
    ScannedFile &File = Scan.Files[I];
    Scan.scan(File);
    Imports[&File] = File.Imports;
    for (ScannedFile *Imported : File.Imports)
      Importers[Imported].push_back(&File);
  }
  auto Where = [&](function_ref<bool(ScannedFile &)> Test) {
    FileSet Found;
    for (ScannedFile &File : make_filter_range(Scan.Files, Test))
      Found.insert(&File);
    return Found;
  };
  for (ScannedFile *File : closure(Selected, Imports))
    File->IsSelected = true;
  FileSet Related = closure(closure(Selected, Importers), Imports);
  FileSet ReachCuda =
      closure(Where([](ScannedFile &F) { return F.MentionsCuda; }), Importers);
  FileSet Seeds = Where([&](ScannedFile &F) {
    return F.ManagesContexts || (F.MayFork && ReachCuda.contains(&F));
  });
  for (ScannedFile *File : closure(closure(Seeds, Importers), Imports)) {
    if (!Related.contains(File) || !ReachCuda.contains(File))
      continue;
    File->IsWorthParsing = true;
    // These may have its base classes, its decorators and its settings.
    for (ScannedFile *Imported : File->Imports)
      Imported->IsWorthParsing = true;
  }
  return std::move(Scan.Files);
}

} // namespace cudactx::runner
