// Maps declarations and source locations to symbols and locations in the IR.

#include "lower/Symbols.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/Support/Path.h"

namespace cudactx::lower {

bool isLambdaBody(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return Method && Method->getParent()->isLambda() &&
         Method->getOverloadedOperator() == OO_Call;
}

std::string displayName(const RecordDecl *R) {
  if (R->isLambda())
    return "the lambda";
  const NamedDecl *Alias = R->getTypedefNameForAnonDecl();
  return nameOf(Alias ? Alias : R).str();
}

std::string displayName(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (!Method)
    return F->getNameAsString();
  std::string Class = displayName(Method->getParent());
  if (Method->getParent()->isLambda())
    return Class;
  if (isa<CXXConstructorDecl>(F))
    return Class + "::" + Class;
  if (isa<CXXDestructorDecl>(F))
    return Class + "::~" + Class;
  return Class + "::" + F->getNameAsString();
}

std::string displayName(const ValueDecl *D) {
  const auto *Field = dyn_cast<FieldDecl>(D);
  if (!Field || !Field->getParent()->isLambda())
    return nameOf(D).str();
  auto Captures = cast<CXXRecordDecl>(Field->getParent())->captures();
  if (Field->getFieldIndex() >= llvm::size(Captures))
    return "";
  const LambdaCapture &Capture = Captures.begin()[Field->getFieldIndex()];
  return Capture.capturesVariable() ? nameOf(Capture.getCapturedVar()).str()
                                    : "this";
}

Symbols::Symbols(ASTContext &AST, ir::Unit &Out) : AST(AST), Out(Out) {
  indexOf(AST.getSourceManager().getMainFileID());
}

ir::Symbol Symbols::of(const NamedDecl *D) {
  D = cast<NamedDecl>(D->getCanonicalDecl());
  if (ir::Symbol Id = Known.lookup(D))
    return Id;
  // Two lambdas from one macro expansion have the same USR, so rehash on a
  // collision.
  ir::Symbol Id = identify(D);
  for (unsigned Attempt = Taken.size(); !Taken.insert(Id).second; ++Attempt)
    Id = deriveSymbol(Id, Twine(Attempt));
  return Known[D] = Id;
}

ir::Symbol Symbols::identify(const NamedDecl *D) {
  if (const auto *Field = dyn_cast<FieldDecl>(D))
    return deriveSymbol(of(Field->getParent()),
                        nameOf(Field) + "#" + Twine(Field->getFieldIndex()));
  SmallString<256> Name;
  if (index::generateUSRForDecl(D, Name))
    Name = D->getQualifiedNameAsString();
  if (const auto *Record = dyn_cast<RecordDecl>(D)) {
    const SourceManager &Sources = AST.getSourceManager();
    const RecordDecl *Definition = Record->getDefinition();
    if (Definition && !D->isInStdNamespace())
      Name += pathOf(
          Sources.getFileID(Sources.getFileLoc(Definition->getLocation())));
    return deriveSymbol(ir::NoSymbol, Name);
  }
  // A local static is as visible as its function.
  const NamedDecl *Linked = D;
  if (const auto *Variable = dyn_cast<VarDecl>(D);
      Variable && Variable->isStaticLocal())
    if (const auto *Parent =
            dyn_cast_or_null<FunctionDecl>(D->getParentFunctionOrMethod()))
      Linked = Parent;
  if (!Linked->isExternallyVisible())
    Name += Out.Files.front().Path;
  return deriveSymbol(ir::NoSymbol, Name);
}

ir::Symbol Symbols::mention(const ValueDecl *D) {
  ir::Symbol Id = of(D);
  if (auto [Entry, IsNew] = Out.Names.try_emplace(Id); IsNew)
    Entry->second = displayName(D);
  return Id;
}

ir::Symbol Symbols::ofException(QualType T) {
  T = T.getNonReferenceType();
  if (T->isPointerType())
    return deriveSymbol(ofException(T->getPointeeType()), "*");
  if (const RecordDecl *Record = T->getAsRecordDecl())
    return of(Record);
  return deriveSymbol(ir::NoSymbol,
                      T.getCanonicalType().getUnqualifiedType().getAsString());
}

ir::Location Symbols::locate(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  const SourceManager &Sources = AST.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Loc));
  if (!Sources.getFileEntryRefForID(File))
    return {};
  return {indexOf(File), Offset, Sources.getLineNumber(File, Offset),
          Sources.getColumnNumber(File, Offset)};
}

uint32_t Symbols::indexOf(FileID File) {
  if (auto Entry = Files.find(File); Entry != Files.end())
    return Entry->second;
  const SourceManager &Sources = AST.getSourceManager();
  std::string Path = pathOf(File);
  auto [Entry, IsNew] = Paths.try_emplace(Path, Out.Files.size());
  if (IsNew)
    Out.Files.push_back(
        {Path, Sources.isInSystemHeader(Sources.getLocForStartOfFile(File))});
  return Files[File] = Entry->second;
}

std::string Symbols::pathOf(FileID File) const {
  const SourceManager &Sources = AST.getSourceManager();
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return "";
  FileManager &Manager = Sources.getFileManager();
  SmallString<256> Path(Manager.getCanonicalName(*Entry));
  Manager.makeAbsolutePath(Path);
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

} // namespace cudactx::lower
