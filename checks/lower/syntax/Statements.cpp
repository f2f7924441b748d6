// Classifies how the enclosing statement uses a call's result, which determines
// what can replace the call.

#include "lower/syntax/Parts.h"
#include <cassert>

namespace cudactx::lower::syntax {
namespace {

using Form = Call::Form;
using SubjectTest = llvm::function_ref<bool(const Expr &)>;

/// How far back in a block to look for a test of the handle.
constexpr size_t MostStatementsBack = 32;

/// Whether \p Condition evaluating to \p Truth implies that the subject is
/// non-zero.
bool showsNonZero(const Expr &Condition, bool Truth, SubjectTest IsSubject,
                  const ASTContext &Context) {
  const Expr *E = Condition.IgnoreParenCasts();
  auto Shows = [&](const Expr *Part, bool Value) {
    return showsNonZero(*Part, Value, IsSubject, Context);
  };
  if (IsSubject(*E))
    return Truth;
  if (const auto *Not = dyn_cast<UnaryOperator>(E))
    return Not->getOpcode() == UO_LNot && Shows(Not->getSubExpr(), !Truth);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (!Binary)
    return false;
  const Expr *Left = Binary->getLHS(), *Right = Binary->getRHS();
  if (Binary->getOpcode() == (Truth ? BO_LAnd : BO_LOr))
    return Shows(Left, Truth) || Shows(Right, Truth);
  if (Binary->getOpcode() == BO_Assign)
    return Shows(Right, Truth);
  if (!Binary->isEqualityOp())
    return false;
  if (isZero(*Left, Context))
    std::swap(Left, Right);
  return isZero(*Right, Context) &&
         Shows(Left, Truth == (Binary->getOpcode() == BO_NE));
}

/// Returns \p S if it is an `if` that is taken exactly when the subject is a
/// failure status.
const IfStmt *asFailureTest(const Stmt &S, SubjectTest IsSubject,
                            const ASTContext &Context) {
  const auto *If = dyn_cast<IfStmt>(&S);
  if (!If || If->getElse() || If->getInit() || If->getConditionVariable() ||
      !If->getCond())
    return nullptr;
  bool HasOtherTerms = anyWithin(If->getCond(), [](const Stmt &Part) {
    const auto *Binary = dyn_cast<BinaryOperator>(&Part);
    return Binary && Binary->isLogicalOp();
  });
  return !HasOtherTerms &&
                 showsNonZero(*If->getCond(), true, IsSubject, Context)
             ? If
             : nullptr;
}

/// How a branch exits, or Unknown if its exits differ in kind.
Exit onlyExitOf(const Stmt *Branch) {
  Exit Last = exitOf(Branch);
  bool Differs = anyWithin(Branch, [&](const Stmt &S) {
    return isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt>(S) &&
           exitOf(&S) != Last;
  });
  return Differs ? Exit::Unknown : Last;
}

const Expr *assignedBy(const Stmt &S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  return nullptr;
}

/// Whether a function that takes a status can safely be called once for each
/// new call.
bool isChecker(const CallExpr &Called) {
  const FunctionDecl *Callee = Called.getDirectCallee();
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Called);
  if (!Callee || (Operator && Operator->getOperator() != OO_Call))
    return false;
  if (Callee->getBuiltinID() == Builtin::BI__builtin_expect)
    return true;
  const SourceManager &Sources = Callee->getASTContext().getSourceManager();
  return !Sources.isInSystemHeader(Callee->getLocation()) ||
         (Callee->getReturnType()->isVoidType() && !isa<CXXMethodDecl>(Callee));
}

/// Whether \p Parent evaluates \p Child unconditionally and exactly once.
bool runsOnce(const Stmt &Parent, const Stmt *Child,
              const ASTContext &Context) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Parent))
    return !Binary->isLogicalOp() || Child == Binary->getLHS();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Parent))
    return Child == Choice->getCond();
  if (const auto *If = dyn_cast<IfStmt>(&Parent))
    return Child != If->getThen() && Child != If->getElse();
  if (const auto *Do = dyn_cast<DoStmt>(&Parent))
    return Child == Do->getBody() && isZero(*Do->getCond(), Context);
  if (const auto *Called = dyn_cast<CallExpr>(&Parent))
    return isChecker(*Called);
  return isa<ParenExpr, CastExpr, FullExpr, MaterializeTemporaryExpr,
             UnaryOperator, CompoundStmt, DeclStmt, StmtExpr, ReturnStmt>(
      Parent);
}

class UseFinder {
public:
  UseFinder(const Cursor &At, Call &C)
      : At(At), C(C), Called(cast<CallExpr>(*At.Here.back())) {}

  void run(const ir::Op &Op) {
    C.Is = Form::Expression;
    C.IsGuarded = Op.Api && Op.Api->Does == api::Effect::Destroy && isGuarded();
    std::optional<Statement> FullStmt;
    for (Depth = At.Here.size(); !FullStmt && Depth > 0;)
      FullStmt = layOut(At, --Depth, /*WholeMacro=*/true);
    if (!FullStmt || !FullStmt->Range.contains(C.Range.Begin))
      return;
    if (!layOut(At, Depth))
      return describeMacro(*FullStmt);
    if (isReachedOnce())
      describeStatement(*FullStmt);
    describeSuccess(At, Depth, Op, C);
  }

private:
  /// For a macro like `status s = call; if (s) return s`, with no braces.
  void describeMacro(const Statement &Whole) {
    Path Rest = statementsAfter(At, Depth);
    const auto *Test = Rest.empty() ? nullptr : dyn_cast<IfStmt>(Rest.front());
    if (Test &&
        Whole.Range.contains(At.File.offset(Test->getBeginLoc()).value_or(0)) &&
        exitOf(Test->getThen()) != Exit::Unknown && isReachedOnce() &&
        !hasOtherWork(statement()))
      C.Enclosing = C.Success = Whole;
  }

  void describeStatement(const Statement &FullStmt) {
    const auto *If = dyn_cast<IfStmt>(&statement());
    bool IsHead = If && If->getBeginLoc().isFileID();
    if (!hasOtherWork(IsHead ? *At.Here[Depth + 1] : statement(),
                      /*MayKeepResult=*/true) &&
        !(isa<DeclStmt>(statement()) && isAmongDeclarations()))
      C.Enclosing = FullStmt;
    C.Is = classify(FullStmt);
    if (C.Is == Form::Expression)
      return;
    C.FullStmt = FullStmt;
    C.Before = At.File.text({FullStmt.Range.Begin, C.Range.Begin});
    C.After = At.File.text({C.Range.End, FullStmt.Range.End});
    describeEffects();
    describeNext();
    describeWrapper();
  }

  const Stmt &statement() const { return *At.Here[Depth]; }

  bool isReachedOnce() const {
    for (size_t I = Depth; I + 1 < At.Here.size(); ++I)
      if (!runsOnce(*At.Here[I], At.Here[I + 1], At.Context))
        return false;
    return true;
  }

  Form classify(const Statement &FullStmt) {
    if (findStatus(FullStmt))
      return Form::Assigned;
    if (isa<DeclStmt, ReturnStmt>(statement()))
      return Form::Expression;
    if (isa<Expr>(statement()) || statement().getBeginLoc().isMacroID())
      return hasOtherWork(statement()) ? Form::Expression : Form::Alone;
    const IfStmt *Test = asFailureTest(
        statement(), [&](const Expr &E) { return &E == &Called; }, At.Context);
    if (!Test || anyWithin(Test->getThen(), [](const Stmt &S) {
          return isa<LabelStmt, SwitchCase>(S);
        }))
      return Form::Expression;
    C.OnFailure = onlyExitOf(Test->getThen());
    return Form::Tested;
  }

  /// Whether the user wrote something else with a side effect in \p S.
  bool hasOtherWork(const Stmt &S, bool MayKeepResult = false) const {
    const SourceManager &Sources = At.Context.getSourceManager();
    return anyWithin(&S, [&](const Stmt &Part) {
      if (isa<Expr>(Part) && !isa<CallExpr, LambdaExpr, CXXNewExpr>(Part) &&
          !assignedBy(Part))
        return false;
      if ((MayKeepResult || isa<CallExpr>(Part)) &&
          llvm::is_contained(At.Here, &Part))
        return false;
      // A macro may take the parts of its message as an argument.
      if (const auto *Prints = dyn_cast<CXXOperatorCallExpr>(&Part);
          Prints && Prints->getOperator() == OO_LessLess &&
          S.getBeginLoc().isMacroID())
        return false;
      const auto *E = dyn_cast<Expr>(&Part);
      SourceLocation Loc = E ? E->getExprLoc() : Part.getBeginLoc();
      if (isa<CallExpr>(Part) && !isa<CXXOperatorCallExpr>(Part))
        Loc = Part.getEndLoc();
      std::optional<uint32_t> Offset = At.File.offset(Loc);
      return Sources.getFileLoc(Loc) == Sources.getSpellingLoc(Loc) && Offset &&
             !C.Range.contains(*Offset);
    });
  }

  /// C89 allows no statement between two declarations.
  bool isAmongDeclarations() const {
    Path Rest = statementsAfter(At, Depth);
    const LangOptions &Language = At.Context.getLangOpts();
    return !Language.CPlusPlus && !Language.C99 && !Rest.empty() &&
           isa<DeclStmt>(Rest.front());
  }

  bool isStatusType(QualType Type) const {
    return !Type.isConstQualified() && !Type.isVolatileQualified() &&
           (At.Context.hasSameType(Type, Called.getType()) ||
            At.Context.hasSameType(Type, At.Context.IntTy));
  }

  bool findStatus(const Statement &FullStmt) {
    if (statement().getBeginLoc().isMacroID() ||
        At.File.text({C.Range.End, FullStmt.Range.End}).trim() != ";")
      return false;
    if (const auto *Declaration = dyn_cast<DeclStmt>(&statement())) {
      const auto *Var = Declaration->isSingleDecl()
                            ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                            : nullptr;
      if (!Var || !Var->hasLocalStorage() || !isStatusType(Var->getType()) ||
          !Var->getInit() ||
          Var->getInit()->IgnoreUnlessSpelledInSource() != &Called ||
          FullStmt.IsBody || isAmongDeclarations())
        return false;
      C.Status = Var->getName();
      return true;
    }
    const auto *E = dyn_cast<Expr>(&statement());
    const auto *Store =
        E ? dyn_cast<BinaryOperator>(E->IgnoreImplicit()) : nullptr;
    if (!Store || Store->getOpcode() != BO_Assign ||
        Store->getRHS()->IgnoreImplicit() != &Called ||
        !isStatusType(Store->getLHS()->getType()) ||
        !isPure(*Store->getLHS(), At.Context))
      return false;
    C.Status = textOf(*Store->getLHS());
    return !C.Status.empty();
  }

  StringRef textOf(const Expr &E) const {
    std::optional<Span> Range = At.File.exactSpan(E.getSourceRange());
    return Range ? At.File.text(*Range) : "";
  }

  void describeEffects() {
    const SourceManager &Sources = At.Context.getSourceManager();
    auto IsOutside = [&](const ValueDecl *D) {
      std::optional<uint32_t> Offset =
          D ? At.File.offset(Sources.getExpansionLoc(D->getLocation()))
            : std::nullopt;
      return !Offset || !C.FullStmt.Range.contains(*Offset);
    };
    anyWithin(&statement(), [&](const Stmt &S) {
      if (const Expr *Target = assignedBy(S))
        C.Assigns |= IsOutside(namedBy(*Target));
      const auto *Name = dyn_cast<DeclRefExpr>(&S);
      const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      if (Var && Var->isLocalVarDecl() && IsOutside(Var))
        C.UsesLocals |=
            !C.Range.contains(At.File.offset(Name->getLocation()).value_or(0));
      return false;
    });
  }

  /// As in `CUcontext popped = NULL;`.
  bool onlyDeclares(const Stmt &S) const {
    const auto *Declaration = dyn_cast<DeclStmt>(&S);
    return Declaration &&
           llvm::all_of(Declaration->decls(), [&](const Decl *D) {
             const auto *Var = dyn_cast<VarDecl>(D);
             return Var && Var->getType()->isScalarType() &&
                    (!Var->hasInit() || isZero(*Var->getInit(), At.Context));
           });
  }

  void describeNext() {
    Path Rest = statementsAfter(At, Depth);
    if (C.Is == Form::Assigned && !Rest.empty())
      if (const IfStmt *Test = asFailureTest(
              *Rest.front(),
              [&](const Expr &E) { return textOf(E) == C.Status; },
              At.Context)) {
        C.OnFailure = onlyExitOf(Test->getThen());
        Rest = Rest.drop_front();
      }
    Rest = Rest.drop_while([&](const Stmt *S) { return onlyDeclares(*S); });
    if (Rest.empty())
      return;
    std::optional<Span> Next =
        At.File.outerSpan(Rest.front()->getSourceRange());
    if (Next && !At.File.hasDirective({C.FullStmt.Range.End, Next->Begin}))
      C.Next = Next->Begin;
  }

  void describeWrapper() {
    assert(Depth > 0 && "a laid-out statement has a parent");
    size_t Up = Depth - 1;
    const auto *Block = dyn_cast<CompoundStmt>(At.Here[Up]);
    if (Block && Block->size() == 1 && Up > 0)
      --Up;
    const auto *If = dyn_cast<IfStmt>(At.Here[Up]);
    if (If && !If->getElse() && !If->getInit() && !If->getConditionVariable() &&
        If->getCond() && !If->getBeginLoc().isMacroID() &&
        isPure(*If->getCond(), At.Context))
      C.Wrapper = layOut(At, Up);
  }

  bool isGuarded() const {
    if (Called.getNumArgs() == 0)
      return false;
    StringRef Handle =
        textOf(*Called.getArgs()[Called.getNumArgs() - 1]->IgnoreParenCasts());
    auto Shows = [&](const Expr *Condition, bool Truth) {
      return Condition && !Handle.empty() &&
             showsNonZero(
                 *Condition, Truth,
                 [&](const Expr &E) { return textOf(E) == Handle; },
                 At.Context);
    };
    for (size_t I = At.Here.size() - 1; I > 0; --I) {
      const Stmt *Child = At.Here[I], *Parent = At.Here[I - 1];
      if (const auto *If = dyn_cast<IfStmt>(Parent)) {
        if ((Child == If->getThen() && Shows(If->getCond(), true)) ||
            (Child == If->getElse() && Shows(If->getCond(), false)))
          return true;
      } else if (const auto *Binary = dyn_cast<BinaryOperator>(Parent)) {
        if (Binary->isLogicalOp() && Child == Binary->getRHS() &&
            Shows(Binary->getLHS(), Binary->getOpcode() == BO_LAnd))
          return true;
      } else if (const auto *Block = dyn_cast<CompoundStmt>(Parent)) {
        for (const Stmt *Earlier :
             llvm::reverse(At.Blocks.before(*Block, Child)
                               .take_back(MostStatementsBack))) {
          // A jump to a label bypasses the tests above it.
          if (isa<LabelStmt, SwitchCase>(Earlier))
            return false;
          const auto *Test = dyn_cast<IfStmt>(Earlier);
          if (Test && exitOf(Test->getThen()) != Exit::Unknown &&
              Shows(Test->getCond(), false))
            return true;
        }
      } else if (isa<LabelStmt>(Parent)) {
        return false;
      }
    }
    return false;
  }

  const Cursor &At;
  Call &C;
  const CallExpr &Called;
  /// The index of the enclosing statement in At.Here.
  size_t Depth = 0;
};

} // namespace

Exit exitOf(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return Block->body_empty() ? Exit::Unknown : exitOf(Block->body_back());
  if (const auto *E = dyn_cast<Expr>(S))
    S = E->IgnoreImplicit();
  const auto *Called = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Called ? Called->getDirectCallee() : nullptr;
  if (isa<CXXThrowExpr>(S) || (Callee && Callee->isNoReturn()))
    return Exit::Unwinds;
  if (isa<ReturnStmt>(S))
    return Exit::Returns;
  return isa<GotoStmt, BreakStmt, ContinueStmt>(S) ? Exit::Jumps
                                                   : Exit::Unknown;
}

void describeUse(const Cursor &At, const ir::Op &Op, Call &C) {
  UseFinder(At, C).run(Op);
}

} // namespace cudactx::lower::syntax
