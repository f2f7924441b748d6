// Looks up AST callees in the table of CUDA functions.

#include "lower/Callees.h"
#include "api/Frameworks.h"
#include "lower/Types.h"
#include "llvm/Support/Path.h"

namespace cudactx::lower {

/// How many copies from slot to slot are followed.
constexpr unsigned MaxAliasDepth = 3;

static api::Shape shapeOf(QualType T) {
  if (T->isVoidType())
    return api::Shape::Void;
  if (T->isBooleanType())
    return api::Shape::Bool;
  if (T->isIntegralOrEnumerationType())
    return api::Shape::Integer;
  if (!T->isPointerType() && !T->isReferenceType())
    return api::Shape::Other;
  return T->getPointeeType()->isPointerType() ? api::Shape::PointerToPointer
                                              : api::Shape::Pointer;
}

static StringRef typeNameOf(QualType T) {
  if (const auto *Alias = T->getAs<TypedefType>())
    return nameOf(Alias->getDecl());
  if (T->isPointerType())
    return typeNameOf(T->getPointeeType());
  return nameOf(T->getAsTagDecl());
}

static std::string spell(QualType T, const ASTContext &AST) {
  return T.getCanonicalType().getAsString(AST.getPrintingPolicy());
}

static std::string plainNameOf(const NamedDecl *D) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
    return nameOf(Constructor->getParent()).str();
  return D->getNameAsString();
}

static std::string qualifiedNameOf(const NamedDecl *D) {
  std::string Name = plainNameOf(D);
  for (const DeclContext *DC = D->getDeclContext(); DC; DC = DC->getParent())
    if (StringRef Scope = nameOf(dyn_cast<NamedDecl>(DC));
        !Scope.empty() && !DC->isInlineNamespace() && !DC->isFunctionOrMethod())
      Name = (Scope + "::" + Name).str();
  return Name;
}

/// The CUFFT_VERSION of the header that declares the status type. The AST has
/// no macros, least of all those of a preamble, so this reads the text.
static uint32_t cufftVersionOf(QualType Status, const SourceManager &Sources) {
  const TagDecl *Enumeration = Status->getAsTagDecl();
  if (!Enumeration)
    return 0;
  std::optional<StringRef> Text = Sources.getBufferDataOrNone(
      Sources.getFileID(Sources.getExpansionLoc(Enumeration->getLocation())));
  StringRef Rest =
      Text.value_or("").split("#define CUFFT_VERSION").second.ltrim();
  uint32_t Version = 0;
  return Rest.consumeInteger(10, Version) ? 0 : Version;
}

Callees::MaybeSemantics Callees::recognize(api::Callee Callee,
                                           const NamedDecl *Declared,
                                           const FunctionType *Type) {
  SmallVector<api::Shape, 8> Parameters;
  SmallVector<std::string, 8> ParameterTypes;
  if (const auto *Prototype = dyn_cast<FunctionProtoType>(Type))
    for (QualType Parameter : Prototype->param_types()) {
      Parameters.push_back(shapeOf(Parameter));
      ParameterTypes.push_back(spell(Parameter, AST));
    }
  Callee.ParameterTypes = ParameterTypes;
  Callee.Parameters = Parameters;
  Callee.Result = shapeOf(Type->getReturnType());
  Callee.ResultTypeName = typeNameOf(Type->getReturnType());
  std::string Qualified =
      Declared ? qualifiedNameOf(Declared) : Callee.Name.str();
  Callee.QualifiedName = Qualified;
  const SourceManager &Sources = AST.getSourceManager();
  if (Declared)
    Callee.Header = llvm::sys::path::filename(
        Sources.getFilename(Sources.getExpansionLoc(Declared->getLocation())));
  MaybeSemantics Found = Api.recognize(Callee);
  if (Found && Found->destroysPlan())
    Found->Version = cufftVersionOf(Type->getReturnType(), Sources);
  return Found;
}

Callees::MaybeSemantics Callees::ofFunction(const FunctionDecl *F) {
  if (!Origin.isInRuntimeLibrary(F) &&
      !api::frameworkOfNamespace(topNamespaceOf(F)) &&
      (nameOf(F).empty() || !Api.mayRecognize(nameOf(F))))
    return std::nullopt;
  F = F->getCanonicalDecl();
  auto [Entry, IsNew] = Functions.try_emplace(F);
  const auto *Type = F->getType()->getAs<FunctionType>();
  if (!IsNew || !Type)
    return Entry->second;
  std::string Name = plainNameOf(F);
  const FunctionDecl *Definition = nullptr;
  api::Callee Callee;
  Callee.Name = Name;
  Callee.IsMember = F->isCXXInstanceMember();
  std::string Class;
  if (Callee.IsMember)
    Class = spell(cast<CXXMethodDecl>(F)
                      ->getFunctionObjectParameterType()
                      .getUnqualifiedType(),
                  AST);
  Callee.ObjectType = Class;
  Callee.IsUserDefined = F->isDefined(Definition) && Origin.isUser(Definition);
  return Entry->second = recognize(Callee, F, Type);
}

/// Whether a device, or a tensor's options, surely name CUDA.
static bool namesCudaDevice(const Stmt *S, bool FollowVariables = true) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  if (!E || E->getType().isNull() || isa<AbstractConditionalOperator>(E))
    return false;
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return namesCudaDevice(Member->getBase(), FollowVariables);
  if (!isOneOf(nameOf(E->getType()->getAsTagDecl()),
               {"Device", "DeviceType", "TensorOptions", "optional"}))
    return false;
  if (const auto *Use = dyn_cast<DeclRefExpr>(E)) {
    const auto *Variable = dyn_cast<VarDecl>(Use->getDecl());
    return isOneOf(nameOf(Use->getDecl()), {"kCUDA", "CUDA"}) ||
           (FollowVariables && Variable && !isa<ParmVarDecl>(Variable) &&
            Variable->getType().isConstQualified() &&
            namesCudaDevice(Variable->getInit(), /*FollowVariables=*/false));
  }
  // A later device() overrules an earlier one, and other functions may choose.
  if (const auto *Call = dyn_cast<CallExpr>(E)) {
    if (nameOf(Call->getDirectCallee()) == "device")
      return Call->getNumArgs() > 0 &&
             namesCudaDevice(Call->getArg(0), FollowVariables);
    return namesCudaDevice(Call->getCallee(), FollowVariables);
  }
  return llvm::any_of(E->children(), [&](const Stmt *Child) {
    return namesCudaDevice(Child, FollowVariables);
  });
}

Callees::MaybeSemantics Callees::ofArguments(const CallExpr *Call) {
  const FunctionDecl *F = Call->getDirectCallee();
  if (!F || api::frameworkOfNamespace(topNamespaceOf(F)) != api::ATen ||
      (nameOf(F) != "to" && nameOf(recordOf(F->getReturnType())) != "Tensor") ||
      llvm::none_of(Call->arguments(),
                    [](const Expr *Arg) { return namesCudaDevice(Arg); }))
    return std::nullopt;
  return api::frameworkWork(api::ATen);
}

StringRef nameCalledBy(const CallExpr *Call) {
  const FunctionDecl *F = Call->getDirectCallee();
  const FunctionDecl *Pattern =
      F ? F->getTemplateInstantiationPattern() : nullptr;
  if (!Pattern || isa<CXXOperatorCallExpr>(Call) ||
      Pattern->getNumParams() != 2 ||
      !Pattern->getParamDecl(1)->isParameterPack() ||
      !isOneOf(nameOf(F->getReturnType()->getAsTagDecl()),
               {"cudaError_enum", "cudaError"}))
    return "";
  const auto *Name =
      dyn_cast<StringLiteral>(Call->getArg(0)->IgnoreParenImpCasts());
  return Name && Name->isOrdinary() && api::isEntryPoint(Name->getString())
             ? Name->getString()
             : "";
}

Callees::MaybeSemantics Callees::ofCallByName(const CallExpr *Call) {
  StringRef Name = nameCalledBy(Call);
  if (Name.empty())
    return std::nullopt;
  SmallVector<QualType> Parameters;
  for (const Expr *Arg : llvm::drop_begin(Call->arguments()))
    Parameters.push_back(Arg->getType());
  return ofName(Name, nullptr, {},
                AST.getFunctionType(Call->getType(), Parameters, {})
                    ->castAs<FunctionType>());
}

Callees::MaybeSemantics Callees::ofName(StringRef Name,
                                        const NamedDecl *Declared,
                                        QualType Written,
                                        const FunctionType *Type) {
  api::Callee Callee;
  Callee.Name = Name;
  Callee.IsIndirect = true;
  if (!Written.isNull())
    Callee.TypeName = typeNameOf(Written.getNonReferenceType());
  if (!Api.mayRecognize(Name) && !Api.mayRecognize(Callee.TypeName))
    return std::nullopt;
  return recognize(Callee, Declared, Type);
}

Callees::MaybeSemantics Callees::ofSource(const SlotSource &Source,
                                          const FunctionType *Type,
                                          unsigned Depth) {
  if (!Source.Value)
    return api::isEntryPoint(Source.Name)
               ? ofName(Source.Name, nullptr, {}, Type)
               : std::nullopt;
  if (const auto *F = dyn_cast<FunctionDecl>(Source.Value))
    return ofFunction(F);
  if (Depth == MaxAliasDepth)
    return std::nullopt;
  return ofSlot(Source.Value, Source.Value->getType(), Type, Depth + 1);
}

static bool agree(const Callees::MaybeSemantics &A,
                  const Callees::MaybeSemantics &B) {
  return A && B && A->Does == B->Does && A->Needs == B->Needs &&
         A->Kind == B->Kind;
}

// A name given to dlsym or the like takes precedence. Next come the stored
// functions, if their semantics agree, and last the slot's own name.
Callees::MaybeSemantics Callees::ofSlot(const ValueDecl *Slot, QualType Written,
                                        const FunctionType *Type,
                                        unsigned Depth) {
  ArrayRef<SlotSource> Sources = Bound.sourcesOf(Slot);
  bool HasString = llvm::any_of(
      Sources, [](const SlotSource &Source) { return !Source.Value; });
  bool IsForeign = HasString;
  bool Agree = true;
  MaybeSemantics Found;
  for (const SlotSource &Source : Sources) {
    MaybeSemantics Next = ofSource(Source, Type, Depth);
    IsForeign &= !Next && !api::isEntryPoint(Source.Name);
    if (!Next && HasString)
      continue;
    if (!Found)
      Found = Next;
    Agree = agree(Found, Next);
    if (!Agree)
      break;
  }
  if (IsForeign || (Found && Agree))
    return Found;
  return ofName(nameOf(Slot), Slot, Written, Type);
}

const Expr *indirectCalleeOf(const CallExpr *Call) {
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call))
    return Operator->getOperator() == OO_Call ? Call->getArg(0) : nullptr;
  return Call->getDirectCallee() ? nullptr : Call->getCallee();
}

Callees::MaybeSemantics Callees::ofIndirectCall(const CallExpr *Call) {
  const Expr *Callee = indirectCalleeOf(Call);
  const FunctionType *Type = functionTypeOf(Call->getCallee()->getType());
  if (!Callee || !Type)
    return std::nullopt;
  if (const RecordDecl *Class = recordOf(Callee->getType());
      Class && Class->isLambda())
    return std::nullopt;
  QualType Written = Callee->IgnoreParenImpCasts()->getType();
  if (const ValueDecl *Slot = slotOf(Callee)) {
    if (const auto *F = dyn_cast<FunctionDecl>(Slot))
      return ofFunction(F);
    if (typeNameOf(Written).empty())
      Written = Slot->getType();
    return ofSlot(Slot, Written, Type, 0);
  }
  // The pointer comes from a call: `lookUp("cuInit")(0)`, `get_cuInit()(0)`.
  const auto *Accessor = dyn_cast<CallExpr>(stripToSlot(Callee));
  if (!Accessor)
    return ofName("", nullptr, Written, Type);
  if (StringRef Name = lookedUpName(Accessor); !Name.empty())
    return ofSource({nullptr, Name}, Type);
  return ofName(nameOf(Accessor->getDirectCallee()), nullptr, Written, Type);
}

} // namespace cudactx::lower
