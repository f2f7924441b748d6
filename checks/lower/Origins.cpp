// Classifies declarations as user, system or library code.

#include "lower/Origins.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cudactx::lower {

StringRef topNamespaceOf(const Decl *D) {
  const auto *Top = dyn_cast<NamespaceDecl>(D);
  for (const DeclContext *DC = D->getDeclContext(); DC; DC = DC->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(DC))
      Top = Namespace;
  return nameOf(Top);
}

const FunctionDecl *definitionOf(const FunctionDecl *F) {
  const FunctionDecl *Definition = nullptr;
  if (!F->hasBody(Definition)) {
    Definition = F->getMostRecentDecl();
    if (!isa<CXXDestructorDecl>(F) || !Definition->isDefaulted() ||
        Definition->isDeleted())
      return nullptr;
  }
  if (Definition->hasSkippedBody() || Definition->isLateTemplateParsed() ||
      Definition->isDependentContext() ||
      Definition->hasAttr<CUDAGlobalAttr>() ||
      (Definition->hasAttr<CUDADeviceAttr>() &&
       !Definition->hasAttr<CUDAHostAttr>()))
    return nullptr;
  return Definition;
}

bool Origins::isInRuntimeLibrary(const Decl *D) const {
  StringRef Namespace = topNamespaceOf(D);
  return !Namespace.empty() && Api.isLibraryNamespace(Namespace);
}

bool Origins::isStandard(const Decl *D) {
  return isOneOf(topNamespaceOf(D), {"std", "__gnu_cxx", "boost"}) &&
         !isUser(D);
}

Origin Origins::of(const Decl *D) {
  StringRef Namespace = topNamespaceOf(D);
  if (Namespace == "boost" || isInRuntimeLibrary(D))
    return Origin::Library;
  if (const auto *F = dyn_cast<FunctionDecl>(D);
      F && F->getBuiltinID() && !F->hasBody())
    return Origin::Library;
  // For std, go by location, since users specialise hash and default_delete.
  Origin Place = ofPlace(D->getLocation());
  if (Place == Origin::System && isOneOf(Namespace, {"std", "__gnu_cxx"}))
    return Origin::Library;
  return Place;
}

Origin Origins::ofPlace(SourceLocation Loc) {
  if (Loc.isInvalid())
    return Origin::Library;
  Loc = Sources.getExpansionLoc(Loc);
  FileID File = Sources.getFileID(Loc);
  auto [Entry, IsNew] = ToolkitFiles.try_emplace(File);
  if (IsNew)
    Entry->second = isToolkitHeader(File);
  if (Entry->second)
    return Origin::Library;
  return Sources.isInSystemHeader(Loc) ? Origin::System : Origin::User;
}

// The toolkit is often included with -I, so its headers are not system headers.
// Its directory may be shared, like /usr/include, so check the file name too.
bool Origins::isToolkitHeader(FileID File) {
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry || File == Sources.getMainFileID())
    return false;
  StringRef Name = llvm::sys::path::filename(Entry->getName());
  if (Name.starts_with("__clang_cuda"))
    return true;
  if (llvm::none_of(std::array{"cu", "nv", "npp", "channel_", "device_",
                               "driver_", "vector_"},
                    [&](StringRef Prefix) { return Name.starts_with(Prefix); }))
    return false;
  StringRef Directory = Entry->getDir().getName();
  auto [Known, IsNew] = ToolkitDirectories.try_emplace(Directory);
  if (IsNew)
    Known->second = Sources.getFileManager().getVirtualFileSystem().exists(
        Directory + "/cuda_runtime_api.h");
  return Known->second;
}

} // namespace cudactx::lower
