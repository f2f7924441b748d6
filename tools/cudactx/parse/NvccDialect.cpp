// Emulates nvcc's dialect while user files are being parsed.

#include "parse/NvccDialect.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudactx::runner {
namespace {

/// The line marker makes it a system header.
constexpr llvm::StringLiteral HostPrelude = R"(
# 1 "<nvcc>" 1 3
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <time.h>
#define CUDACTX_MIN_MAX(R, A, B) R min(A, B); R max(A, B);
#define CUDACTX_EACH_PAIR(Narrow, Wide)                                        \
  CUDACTX_MIN_MAX(Narrow, Narrow, Narrow) CUDACTX_MIN_MAX(Wide, Wide, Wide)    \
  CUDACTX_MIN_MAX(Wide, Narrow, Wide) CUDACTX_MIN_MAX(Wide, Wide, Narrow)
CUDACTX_EACH_PAIR(int, unsigned)
CUDACTX_EACH_PAIR(long, unsigned long)
CUDACTX_EACH_PAIR(long long, unsigned long long)
CUDACTX_EACH_PAIR(float, double)
unsigned umin(unsigned, unsigned), umax(unsigned, unsigned);
long long llmin(long long, long long), llmax(long long, long long);
unsigned long long ullmin(unsigned long long, unsigned long long),
    ullmax(unsigned long long, unsigned long long);
# 1 "<built-in>" 2
)";

/// Calls the listener on each switch between user and system files.
class UserCodeWatcher : public PPCallbacks {
public:
  using Listener = llvm::unique_function<void(bool IsInUserCode)>;

  UserCodeWatcher(const SourceManager &Sources, Listener Notify)
      : Sources(Sources), Notify(std::move(Notify)) {}

  void FileChanged(SourceLocation Loc, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    bool IsUser = !SrcMgr::isSystem(Kind) &&
                  Sources.getFileEntryRefForID(Sources.getFileID(Loc));
    // The main file is entered before there is a Sema, and returned to after
    // the predefined macros.
    if (std::exchange(HasBegun, true) &&
        std::exchange(IsInUserCode, IsUser) != IsUser)
      Notify(IsUser);
  }

private:
  const SourceManager &Sources;
  Listener Notify;
  bool HasBegun = false;
  bool IsInUserCode = false;
};

/// Makes the user's functions `__host__ __device__`, except those that override
/// a host function: to Clang, they would no longer do so.
class TargetForcer {
public:
  explicit TargetForcer(CompilerInstance &Compiler) : Compiler(Compiler) {}

  void setInUserCode(bool Is) {
    IsInUserCode = Is;
    update();
  }

  /// Clang declares a function before it reads past the `;` or `{` that
  /// follows.
  void see(const Token &Next) {
    if (!IsInUserCode)
      return;
    IsAtOverrider &=
        !std::exchange(IsAtEnd, Next.isOneOf(tok::semi, tok::l_brace));
    if (Next.is(tok::identifier)) {
      const IdentifierInfo *Name = Next.getIdentifierInfo();
      if (inheritsHostVirtual(Name))
        Overriders.insert(Name);
      IsAtOverrider |= Overriders.contains(Name);
    }
    update();
  }

private:
  bool inheritsHostVirtual(const IdentifierInfo *Name) const {
    const auto *Class =
        dyn_cast_if_present<CXXRecordDecl>(Compiler.getSema().CurContext);
    if (!Class || !Class->hasDefinition() || !Class->isPolymorphic())
      return false;
    bool Inherits = false;
    Class->forallBases([&](const CXXRecordDecl *Base) {
      for (const NamedDecl *Found : Base->lookup(Name))
        if (const auto *Method = dyn_cast<CXXMethodDecl>(Found))
          Inherits |= Method->isVirtual() && !Method->hasAttr<CUDADeviceAttr>();
      return true;
    });
    return Inherits;
  }

  void update() {
    bool Forces = IsInUserCode && !IsAtOverrider;
    if (std::exchange(IsForcing, Forces) == Forces)
      return;
    SemaCUDA &Cuda = Compiler.getSema().CUDA();
    if (Forces)
      Cuda.PushForceHostDevice();
    else
      Cuda.PopForceHostDevice();
  }

  CompilerInstance &Compiler;
  /// By name, so that a definition outside its class is known too.
  llvm::DenseSet<const IdentifierInfo *> Overriders;
  bool IsInUserCode = false;
  bool IsAtOverrider = false;
  bool IsAtEnd = false;
  bool IsForcing = false;
};

} // namespace

static void watchUserCode(Preprocessor &PP, UserCodeWatcher::Listener Notify) {
  PP.addPPCallbacks(std::make_unique<UserCodeWatcher>(PP.getSourceManager(),
                                                      std::move(Notify)));
}

void declareNvccLibrary(CompilerInstance &Compiler) {
  Preprocessor &PP = Compiler.getPreprocessor();
  PP.setPredefines(PP.getPredefines() + HostPrelude.str());
}

void ignoreTargets(CompilerInstance &Compiler) {
  // Clang overloads on `__host__` and `__device__` but nvcc does not, so treat
  // all user functions as both.
  Compiler.getLangOpts().GPUExcludeWrongSideOverloads = true;
  auto Forcer = std::make_shared<TargetForcer>(Compiler);
  Preprocessor &PP = Compiler.getPreprocessor();
  watchUserCode(PP, [Forcer](bool Is) { Forcer->setInUserCode(Is); });
  PP.setTokenWatcher([Forcer](const Token &Next) { Forcer->see(Next); });
}

void defineInUserCode(CompilerInstance &Compiler, StringRef Name,
                      StringRef Like) {
  Preprocessor &PP = Compiler.getPreprocessor();
  watchUserCode(PP, [&PP, Id = PP.getIdentifierInfo(Name),
                     Other = PP.getIdentifierInfo(Like),
                     Own = static_cast<MacroInfo *>(nullptr)](
                        bool IsInUserCode) mutable {
    MacroInfo *Now = PP.getMacroInfo(Id);
    if (MacroInfo *Next = IsInUserCode ? PP.getMacroInfo(Other) : Own)
      PP.appendDefMacroDirective(Id, Next);
    else if (Now)
      PP.appendMacroDirective(Id,
                              new (PP.getPreprocessorAllocator())
                                  UndefMacroDirective(Now->getDefinitionLoc()));
    Own = Now;
  });
}

void showWindowsToUserCode(CompilerInstance &Compiler, StringRef Version) {
  defineInUserCode(Compiler, "_MSC_VER", Version);
  defineInUserCode(Compiler, "_MSVC_LANG", "__cplusplus");
  for (StringRef Name : {"_WIN32", "_WIN64"})
    defineInUserCode(Compiler, Name, "__clang__");
  for (StringRef Name : {"__linux__", "__linux", "linux", "__gnu_linux__",
                         "__unix__", "__unix", "unix", "__GNUC__", "__GNUG__"})
    defineInUserCode(Compiler, Name, "__CUDACTX_UNDEFINED__");
}

void hideShortMacrosFromPrelude(CompilerInstance &Compiler) {
  std::string Before, After;
  for (const auto &[Definition, IsUndefined] :
       Compiler.getPreprocessorOpts().Macros) {
    std::string Name = Definition.substr(0, Definition.find_first_of("=("));
    if (IsUndefined || StringRef(Name).contains('_') || Name == "NDEBUG")
      continue;
    Before += llvm::formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n", Name);
    After += "#pragma pop_macro(\"" + Name + "\")\n";
  }
  Preprocessor &PP = Compiler.getPreprocessor();
  std::string Text = PP.getPredefines();
  constexpr StringRef Include = "#include \"__clang_cuda_runtime_wrapper.h\"\n";
  if (size_t At = Text.find(Include); At != std::string::npos)
    PP.setPredefines(
        Text.replace(At, Include.size(), Before + Include.str() + After));
}

} // namespace cudactx::runner
