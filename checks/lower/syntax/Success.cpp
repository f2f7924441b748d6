// Finds where a function goes on once a call has succeeded.

#include "lower/syntax/Parts.h"

namespace cudactx::lower::syntax {

namespace {

/// What a condition is if the call has failed.
enum class OnFailure : uint8_t {
  True,
  False,
  /// It tests the result by a convention that is not known.
  Either,
  /// It has other terms that decide, or that run after the call.
  Unrelated,
};

class SuccessFinder {
public:
  SuccessFinder(const Cursor &At, size_t Depth, const ir::Op &Op, Call &C)
      : At(At), Depth(Depth), C(C),
        IsPlainStatus(Op.Api && Op.Api->SucceedsOn == api::Success::Zero) {}

  void run();

private:
  OnFailure evaluate(Path FromCondition, bool IsPlain) const;
  void follow(const Cursor &Test, Path FromCondition, bool IsPlain);
  void followVariable(const ValueDecl &Status, bool IsPlain);
  bool isReadAfter(const ValueDecl &Status, uint32_t Offset) const;

  const Cursor &At;
  const size_t Depth;
  Call &C;
  const bool IsPlainStatus;
};

} // namespace

/// The path leads from a condition down to the status.
OnFailure SuccessFinder::evaluate(Path FromCondition, bool IsPlain) const {
  OnFailure Value = IsPlain ? OnFailure::True : OnFailure::Either;
  auto Negate = [&] {
    if (Value != OnFailure::Either)
      Value = Value == OnFailure::True ? OnFailure::False : OnFailure::True;
  };
  for (size_t I = FromCondition.size() - 1; I-- > 0;) {
    const Stmt *Parent = FromCondition[I], *Child = FromCondition[I + 1];
    const auto *Binary = dyn_cast<BinaryOperator>(Parent);
    if (const auto *Unary = dyn_cast<UnaryOperator>(Parent);
        Unary && Unary->getOpcode() == UO_LNot) {
      Negate();
    } else if (Binary && Binary->isLogicalOp()) {
      // The other side must not take the branch of a success without the call.
      bool IsOr = Binary->getOpcode() == BO_LOr;
      if (Child != Binary->getRHS() ||
          Value == (IsOr ? OnFailure::False : OnFailure::True))
        return OnFailure::Unrelated;
      Value = IsOr ? OnFailure::True : OnFailure::False;
    } else if (Binary && Binary->isEqualityOp() &&
               (isZero(*Binary->getLHS(), At.Context) ||
                isZero(*Binary->getRHS(), At.Context))) {
      if (Binary->getOpcode() == BO_EQ)
        Negate();
    } else if (isa<CallExpr>(Parent) || (Binary && Binary->isComparisonOp())) {
      Value = OnFailure::Either;
    } else if (!isa<ParenExpr, CastExpr, FullExpr>(Parent) &&
               !(Binary && Binary->getOpcode() == BO_Assign)) {
      return OnFailure::Unrelated;
    }
  }
  return Value;
}

/// The cursor is at an `if`.
void SuccessFinder::follow(const Cursor &Test, Path FromCondition,
                           bool IsPlain) {
  const auto &If = cast<IfStmt>(*Test.Here.back());
  OnFailure Value = evaluate(FromCondition, IsPlain);
  if (Value == OnFailure::Unrelated)
    return;
  if (Value != OnFailure::False && !If.getElse()) {
    if (exitOf(If.getThen()) != Exit::Unknown)
      C.Success = layOut(Test, Test.Here.size() - 1);
    return;
  }
  if (Value == OnFailure::Either)
    return;
  SmallVector<const Stmt *> Inside(Test.Here);
  Inside.push_back(Value == OnFailure::False ? If.getThen() : If.getElse());
  if (const auto *Block = dyn_cast<CompoundStmt>(Inside.back())) {
    if (Block->body_empty())
      return;
    Inside.push_back(Block->body_front());
  }
  C.Success = layOut({At.Context, At.File, At.Blocks, At.Owner, Inside},
                     Inside.size() - 1);
  C.IsBeforeSuccess = true;
}

/// Extends the path to the first mention of the variable.
static bool findMention(SmallVectorImpl<const Stmt *> &Here,
                        const ValueDecl &D) {
  if (const auto *E = dyn_cast<Expr>(Here.back());
      isa_and_nonnull<DeclRefExpr, MemberExpr>(E) && namedBy(*E) == &D)
    return true;
  for (const Stmt *Child : Here.back()->children()) {
    Here.push_back(Child);
    if (Child && findMention(Here, D))
      return true;
    Here.pop_back();
  }
  return false;
}

/// Whether the value that the local has at the offset may be read later.
bool SuccessFinder::isReadAfter(const ValueDecl &Status,
                                uint32_t Offset) const {
  const auto *Var = dyn_cast<VarDecl>(&Status);
  if (!Var || !Var->hasLocalStorage() || !C.Loop.empty())
    return true;
  for (const Stmt *Later : statementsAfter(At, Depth)) {
    SmallVector<const Stmt *> Mention{Later};
    if (At.File.offset(Later->getBeginLoc()) < Offset ||
        !findMention(Mention, Status))
      continue;
    const auto *Store = dyn_cast<BinaryOperator>(Later);
    return !Store || Store->getOpcode() != BO_Assign ||
           Store->getLHS() != Mention.back();
  }
  return !isa<DeclStmt>(At.Here[Depth]) && Depth > 1;
}

void SuccessFinder::followVariable(const ValueDecl &Status, bool IsPlain) {
  Path Rest = statementsAfter(At, Depth);
  if (Rest.empty() || isa<LabelStmt, SwitchCase>(At.Here[Depth - 1]))
    return;
  SmallVector<const Stmt *> Here(At.Here.take_front(Depth));
  Here.push_back(Rest.front());
  const Cursor Test{At.Context, At.File, At.Blocks, At.Owner, Here};
  const auto *If = dyn_cast<IfStmt>(Rest.front());
  bool IsWritten = If && If->getBeginLoc().isFileID();
  SmallVector<const Stmt *> Mention{IsWritten ? If->getCond() : Rest.front()};
  std::optional<Statement> Layout = layOut(Test, Depth);
  if (!Layout || !Mention.front() || !findMention(Mention, Status))
    return;
  const auto *Value = dyn_cast<Expr>(Rest.front());
  if (IsWritten)
    follow(Test, Mention, IsPlain);
  else if (Rest.front()->getBeginLoc().isMacroID() ||
           (Value && isa<CallExpr>(Value->IgnoreImplicit())))
    C.Success = Layout;
  else
    return;
  bool OnlyHandlesFailure =
      !IsWritten || (!If->getElse() && !C.IsBeforeSuccess &&
                     evaluate(Mention, IsPlain) != OnFailure::Unrelated);
  if (OnlyHandlesFailure && !isReadAfter(Status, Layout->Range.End))
    C.Test = Layout;
}

void SuccessFinder::run() {
  const Stmt *S = At.Here[Depth];
  Path Below = At.Here.drop_front(Depth);
  if (const auto *If = dyn_cast<IfStmt>(S); If && S->getBeginLoc().isFileID()) {
    if (Below[1] == If->getCond())
      follow({At.Context, At.File, At.Blocks, At.Owner,
              At.Here.take_front(Depth + 1)},
             Below.drop_front(), IsPlainStatus);
    return;
  }
  if (C.Is == Call::Form::Alone && !C.Assigns) {
    C.Success = C.FullStmt;
    return;
  }
  if (!C.Enclosing)
    return;
  const ValueDecl *Status = nullptr;
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    Status = Declaration->isSingleDecl()
                 ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                 : nullptr;
  for (const Stmt *Above : Below)
    if (const auto *Store = dyn_cast<BinaryOperator>(Above);
        !Status && Store && Store->getOpcode() == BO_Assign)
      Status = namedBy(*Store->getLHS());
  // A macro that keeps the status may also act on it.
  if (C.Is == Call::Form::Alone && anyWithin(S, [](const Stmt &Part) {
        return exitOf(&Part) != Exit::Unknown;
      }))
    C.Success = C.FullStmt;
  else if (Status)
    followVariable(*Status, IsPlainStatus && C.Is == Call::Form::Assigned);
  // A function that gives a handle or an object fails by throwing, unless the
  // next statement tests for null.
  if (Status && !Status->getType()->isIntegralOrEnumerationType() &&
      At.Context.getLangOpts().CXXExceptions &&
      llvm::none_of(statementsAfter(At, Depth).take_front(),
                    llvm::IsaPred<IfStmt>) &&
      !(C.Success && Status->getType()->isRecordType())) {
    C.Success = C.Enclosing;
    C.Test.reset();
  }
}

void describeSuccess(const Cursor &At, size_t Depth, const ir::Op &Op,
                     Call &C) {
  SuccessFinder(At, Depth, Op, C).run();
}

} // namespace cudactx::lower::syntax
