// Finds the file that an import names, without running anything.

#include "python/Importer.h"
#include "api/Python.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace cudactx::python {

constexpr StringRef PackageFile = "/__init__.py";

/// The path of a module without `.py`, or the folder of a package.
static StringRef stemOf(StringRef Module) {
  if (!Module.consume_back(PackageFile) && !Module.consume_back(".py"))
    Module.consume_back(".ipynb");
  return Module;
}

Importer::Importer(ArrayRef<std::string> Files) {
  for (const std::string &File : Files)
    Existing[File] = true;
  for (const std::string &File : Files)
    if (StringRef(File).ends_with(".py") && parentOf(File).empty())
      TopLevel[sys::path::filename(stemOf(File))].push_back(File);
}

bool Importer::exists(const Twine &Path) {
  auto [Known, IsNew] = Existing.try_emplace(Path.str());
  if (IsNew)
    Known->second = sys::fs::exists(Path);
  return Known->second;
}

std::string Importer::findIn(StringRef Folder, StringRef Name) {
  std::string Stem = (Folder + "/" + Name).str();
  for (StringRef Suffix : {PackageFile, StringRef(".py")})
    if (exists(Stem + Suffix))
      return Stem + Suffix.str();
  return exists(Stem + "/.") ? Stem : "";
}

std::string Importer::findTopLevel(StringRef From, StringRef Name) {
  if (is_contained(api::cudaPackages(), Name))
    return "";
  StringRef Own = parent_path(From);
  bool IsLibrary = api::isHarmlessPackage(Name);
  // A bare folder is a package only if nothing else has the name.
  std::string Folder;
  for (StringRef Above = Own; Above.size() > 1; Above = parent_path(Above)) {
    for (StringRef Inside : {"", "/src"}) {
      std::string Found = findIn((Above + Inside).str(), Name);
      bool IsFile = StringRef(Found).ends_with(".py");
      // A module of a package does not hide a library from its siblings.
      if (IsFile && Found != From && !(IsLibrary && exists(Own + PackageFile)))
        return Found;
      if (!IsFile && Folder.empty())
        Folder = Found;
    }
    if (IsLibrary)
      return "";
    if (exists(Above + "/.git"))
      break;
  }
  auto Known = TopLevel.find(Name);
  if (Known != TopLevel.end() && Known->second.size() == 1 &&
      Known->second.front() != From)
    return Known->second.front();
  return Folder;
}

std::string Importer::findRelative(StringRef From, unsigned Level) {
  for (; Level; --Level)
    From = parent_path(From);
  return (From + (exists(From + PackageFile) ? PackageFile : StringRef()))
      .str();
}

std::string Importer::findSubmodule(StringRef Package, StringRef Name) {
  if (!Package.consume_back(PackageFile) && Package.ends_with(".py"))
    return "";
  return findIn(Package, Name);
}

std::string Importer::parentOf(StringRef Module) {
  std::string Parent = (parent_path(stemOf(Module)) + PackageFile).str();
  return Parent != Module && exists(Parent) ? Parent : "";
}

std::string Importer::nameOf(StringRef Module) {
  std::string Parent = parentOf(Module);
  return (Parent.empty() ? "" : nameOf(Parent) + ".") +
         sys::path::filename(stemOf(Module)).str();
}

} // namespace cudactx::python
