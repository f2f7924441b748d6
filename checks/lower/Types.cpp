// Classifies types by how their objects are represented, copied and destroyed.

#include "lower/Types.h"

namespace cudactx::lower {

const RecordDecl *recordOf(QualType T) {
  const RecordDecl *Record = T.isNull() ? nullptr : T->getAsRecordDecl();
  return Record ? Record->getDefinition() : nullptr;
}

QualType templateArgument(const RecordDecl *R, unsigned Index) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(R);
  if (!Instance || Index >= Instance->getTemplateArgs().size())
    return {};
  const TemplateArgument &Argument = Instance->getTemplateArgs()[Index];
  return Argument.getKind() == TemplateArgument::Type ? Argument.getAsType()
                                                      : QualType();
}

QualType templateArgument(QualType T, unsigned Index) {
  QualType Canonical = templateArgument(T->getAsRecordDecl(), Index);
  const auto *Written = T->getAs<TemplateSpecializationType>();
  if (Canonical.isNull() || !Written)
    return Canonical;
  for (const TemplateArgument &Argument : Written->template_arguments())
    if (Argument.getKind() == TemplateArgument::Type &&
        Argument.getAsType().getCanonicalType() == Canonical)
      return Argument.getAsType();
  return Canonical;
}

const FunctionType *functionTypeOf(QualType T) {
  T = T.getNonReferenceType();
  if (T->isPointerType() || T->isMemberPointerType())
    T = T->getPointeeType();
  return T->getAs<FunctionType>();
}

bool hasTypeName(QualType T, llvm::function_ref<bool(StringRef)> Test) {
  for (const auto *Alias = T->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (Test(nameOf(Alias->getDecl())))
      return true;
  const RecordDecl *Record =
      (T->isPointerType() ? T->getPointeeType() : T)->getAsRecordDecl();
  if (nameOf(Record).empty())
    return false;
  StringRef Namespace = topNamespaceOf(Record);
  return Test(Namespace.empty() ? nameOf(Record).str()
                                : (Namespace + "::" + nameOf(Record)).str());
}

api::Resource resourceOf(QualType T) {
  api::Resource Found = api::Resource::None;
  hasTypeName(T, [&](StringRef Name) {
    Found = api::resourceOfType(Name);
    return Found != api::Resource::None;
  });
  return Found;
}

bool isContext(QualType T) {
  return hasTypeName(T, [](StringRef Name) {
    return Name == "CUcontext" || Name.ends_with("CUctx_st");
  });
}

bool isBoolean(QualType T) {
  return T->isBooleanType() ||
         (T->isIntegerType() && hasTypeName(T, [](StringRef Name) {
            return Name.contains_insensitive("bool");
          }));
}

bool isNoexcept(const FunctionDecl *F) {
  const auto *Prototype = F->getType()->getAs<FunctionProtoType>();
  if (!Prototype)
    return false;
  if (isUnresolvedExceptionSpec(Prototype->getExceptionSpecType()))
    return isa<CXXDestructorDecl>(F);
  return Prototype->getExceptionSpecType() != EST_Unparsed &&
         Prototype->isNothrow();
}

SmallVector<const CXXMethodDecl *, 2> methodsOf(const Decl *D) {
  SmallVector<const CXXMethodDecl *, 2> Methods;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(D))
    Methods.push_back(Method);
  else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
    for (const FunctionDecl *Instance : Template->specializations())
      if (isa<CXXMethodDecl>(Instance) && definitionOf(Instance))
        Methods.push_back(cast<CXXMethodDecl>(Instance));
  return Methods;
}

SmallVector<const CXXMethodDecl *, 2> callOperatorsOf(const CXXRecordDecl *R) {
  SmallVector<const CXXMethodDecl *, 2> Operators;
  if (!R || !R->hasDefinition())
    return Operators;
  for (const Decl *D : R->lookup(
           R->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)))
    Operators.append(methodsOf(D));
  for (const CXXBaseSpecifier &Base : R->bases())
    if (Operators.empty())
      Operators = callOperatorsOf(Base.getType()->getAsCXXRecordDecl());
  return Operators;
}

/// The iterators of libstdc++ and libc++.
static bool isIteratorName(StringRef Name) {
  return isOneOf(Name,
                 {"__normal_iterator", "__wrap_iter", "_Deque_iterator",
                  "__deque_iterator", "_List_iterator", "_List_const_iterator",
                  "__list_iterator", "__list_const_iterator"}) ||
         isKeyedIterator(Name);
}

bool isKeyedIterator(StringRef Name) {
  return isOneOf(Name, {"_Rb_tree_iterator", "_Rb_tree_const_iterator",
                        "_Node_iterator", "_Node_const_iterator",
                        "_Node_iterator_base", "__map_iterator",
                        "__map_const_iterator", "__tree_const_iterator",
                        "__hash_map_iterator", "__hash_map_const_iterator",
                        "__hash_const_iterator"});
}

static Model modelOfName(StringRef Name) {
  if (Name == "unique_ptr")
    return Model::UniquePtr;
  if (isOneOf(Name, {"shared_ptr", "__shared_ptr", "__shared_ptr_access"}))
    return Model::SharedPtr;
  if (isOneOf(Name, {"atomic", "__atomic_base"}))
    return Model::Atomic;
  if (isOneOf(Name, {"vector", "deque", "list", "initializer_list", "stack",
                     "queue"}))
    return Model::Sequence;
  if (isIteratorName(Name))
    return Model::Iterator;
  if (Name.ends_with("map") || Name.ends_with("_set") ||
      isOneOf(Name, {"set", "multiset"}))
    return Model::Associative;
  if (Name.starts_with("basic_") || Name.ends_with("mutex") ||
      Name.ends_with("_lock") ||
      isOneOf(Name, {"lock_guard", "ios_base", "allocator", "duration",
                     "time_point", "nullopt_t", "in_place_t", "path"}))
    return Model::Inert;
  return llvm::StringSwitch<Model>(Name)
      .Case("optional", Model::Optional)
      .Case("any", Model::Any)
      .Case("pair", Model::Pair)
      .Case("array", Model::Array)
      .Case("function", Model::Function)
      .Case("reference_wrapper", Model::Reference)
      .Case("once_flag", Model::OnceFlag)
      .Default(Model::Opaque);
}

/// Whether a deleter declares a class as its unique_ptr's `pointer` type.
static bool declaresPointerClass(QualType Deleter) {
  const RecordDecl *Record = recordOf(Deleter.getNonReferenceType());
  return Record && llvm::any_of(Record->decls(), [](const Decl *D) {
           const auto *Alias = dyn_cast<TypeDecl>(D);
           if (nameOf(Alias) != "pointer")
             return false;
           const auto *Typedef = dyn_cast<TypedefNameDecl>(D);
           return !Typedef || isObject(Typedef->getUnderlyingType());
         });
}

Model Types::classify(const RecordDecl *R) {
  if (Origin.of(R) != Origin::Library || topNamespaceOf(R).empty())
    return Model::Record;
  if (!Origin.isStandard(R))
    return Model::Opaque;
  Model Found = modelOfName(nameOf(R));
  if (Found == Model::Inert || Found == Model::OnceFlag || Found == Model::Any)
    return Found;
  QualType First = templateArgument(R, 0);
  QualType Second = templateArgument(R, 1);
  if (First.isNull() || (Found == Model::Pair && Second.isNull()) ||
      (Found == Model::Atomic && isObject(First)) ||
      (Found == Model::UniquePtr &&
       (Second.isNull() || declaresPointerClass(Second))))
    return Model::Opaque;
  return Found;
}

Model Types::modelOf(const RecordDecl *R) {
  auto [Entry, IsNew] = Models.try_emplace(R);
  if (IsNew)
    Entry->second = classify(R);
  return Entry->second;
}

Model Types::modelOf(QualType T) {
  if (const RecordDecl *Record = T->getAsRecordDecl())
    return modelOf(Record);
  return T->isArrayType() ? Model::Array : Model::Scalar;
}

QualType Types::contentOf(QualType T) {
  if (const ArrayType *Array = AST.getAsArrayType(T))
    return Array->getElementType();
  switch (modelOf(T)) {
  case Model::Associative:
    return templateArgument(T, nameOf(T->getAsRecordDecl()).ends_with("map"));
  case Model::Array:
  case Model::UniquePtr:
  case Model::SharedPtr:
  case Model::Optional:
  case Model::Atomic:
  case Model::Sequence:
    return templateArgument(T, 0);
  default:
    return {};
  }
}

std::optional<uint64_t> Types::lengthOf(QualType T) const {
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(T))
    return Array->getSize().getLimitedValue();
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(T->getAsRecordDecl());
  if (nameOf(Instance) != "array" || Instance->getTemplateArgs().size() != 2 ||
      Instance->getTemplateArgs()[1].getKind() != TemplateArgument::Integral)
    return std::nullopt;
  return Instance->getTemplateArgs()[1].getAsIntegral().getLimitedValue();
}

bool Types::needsDestruction(QualType T) {
  const RecordDecl *Record = recordOf(AST.getBaseElementType(T));
  return Record && needsDestruction(Record);
}

bool Types::needsDestruction(const RecordDecl *R) {
  const auto *Class = dyn_cast<CXXRecordDecl>(R);
  if (!Class || !Class->hasDefinition())
    return false;
  // Insert first, to stop the recursion for a class that contains a vector of
  // itself.
  if (auto [Entry, IsNew] = Destroyed.try_emplace(R, false); !IsNew)
    return Entry->second;
  auto Needs = [&](const auto &Part) { return needsDestruction(Part); };
  auto Holds = [&](unsigned Index) {
    QualType Content = templateArgument(R, Index);
    return !Content.isNull() && Needs(Content);
  };
  bool Result = false;
  switch (modelOf(R)) {
  case Model::Record: {
    if (Class->hasTrivialDestructor())
      break;
    const CXXDestructorDecl *Destructor = Class->getDestructor();
    Result =
        (Destructor &&
         (Destructor->isUserProvided() || Destructor->isVirtual())) ||
        llvm::any_of(Class->fields(),
                     [&](const FieldDecl *F) { return Needs(F->getType()); }) ||
        llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
          return Needs(Base.getType());
        });
    break;
  }
  case Model::UniquePtr:
  case Model::SharedPtr:
    Result = true;
    break;
  case Model::Array:
  case Model::Optional:
  case Model::Pair:
  case Model::Sequence:
  case Model::Associative:
    Result = Holds(0) || Holds(1);
    break;
  default:
    break;
  }
  return Destroyed[R] = Result;
}

} // namespace cudactx::lower
