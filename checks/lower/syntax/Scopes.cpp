// Describes the statements whose fixes depend on the objects in their scope:
// exits, and temporaries that should have been variables.

#include "lower/syntax/Parts.h"

namespace cudactx::lower::syntax {

/// What follows the name of the macro, in the definition that has \p Loc.
static StringRef definitionAround(SourceLocation Loc, StringRef Name,
                                  const SourceManager &Sources) {
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Loc);
  StringRef Text = Sources.getBufferData(File);
  auto IsContinued = [&](size_t Break) {
    return Break < Text.size() &&
           Text.take_front(Break).rtrim('\r').ends_with("\\");
  };
  size_t Begin = Text.rfind('\n', Offset), End = Text.find('\n', Offset);
  while (IsContinued(Begin))
    Begin = Text.rfind('\n', Begin);
  while (IsContinued(End))
    End = Text.find('\n', End + 1);
  auto [Head, Rest] = Text.slice(Begin + 1, End).rtrim().split("define");
  Rest = Rest.ltrim();
  return Head.trim() == "#" && Rest.consume_front(Name) ? Rest : "";
}

static void describeMacro(const Cursor &At, const Stmt &Whole,
                          ExitStatement &R) {
  const SourceManager &Sources = At.Context.getSourceManager();
  R.IsInMacro = true;
  Span Name = At.File.tokensFrom(R.FullStmt.Range.Begin).front().Range;
  bool HasOtherReturn = anyWithin(&Whole, [&](const Stmt &S) {
    SourceLocation Loc = S.getBeginLoc();
    return isa<ReturnStmt>(S) &&
           (Loc.isFileID() || Sources.isMacroArgExpansion(Loc) ||
            Sources.getImmediateExpansionRange(Loc).getBegin().isMacroID() ||
            At.File.offset(Loc) != Name.Begin);
  });
  if (HasOtherReturn || !isa<ReturnStmt>(At.Here.back()))
    return;
  R.MacroName = Name;
  R.MacroDefinition = definitionAround(At.Here.back()->getBeginLoc(),
                                       At.File.text(Name), Sources);
}

std::optional<ExitStatement> describeExit(const Cursor &At) {
  size_t Own = At.Here.size() - 1;
  if (Own > 0 && isa<FullExpr>(At.Here[Own - 1]))
    --Own;
  size_t Depth = Own;
  std::optional<Statement> FullStmt = layOut(At, Depth);
  while (!FullStmt && Depth > 0 && At.Here.back()->getBeginLoc().isMacroID())
    FullStmt = layOut(At, --Depth);
  if (!FullStmt)
    return std::nullopt;
  ExitStatement R;
  R.FullStmt = *FullStmt;
  R.IsThrow = isa<CXXThrowExpr>(At.Here.back());
  R.IsJump = !R.IsThrow && !isa<ReturnStmt>(At.Here.back());
  if (Depth != Own)
    describeMacro(At, *At.Here[Depth], R);
  else if (const auto *Return = dyn_cast<ReturnStmt>(At.Here.back());
           Return && Return->getRetValue() && Return->getBeginLoc().isFileID())
    R.Value = At.File.outerSpan(Return->getRetValue()->getSourceRange())
                  .value_or(Span());
  for (size_t I = 1; I < At.Here.size(); ++I)
    if (At.Blocks.hasObjectBefore(*At.Here[I - 1], At.Here[I]))
      R.ObjectScope = At.File.outerSpan(At.Here[I - 1]->getSourceRange())
                          .value_or(FullStmt->Range);
  return R;
}

std::optional<Temporary> describeTemporary(const Cursor &At) {
  size_t Depth = At.Here.size() - 1;
  while (Depth > 0 && isa<Expr>(At.Here[Depth - 1]))
    --Depth;
  std::optional<Statement> FullStmt = layOut(At, Depth);
  if (!FullStmt || FullStmt->IsBody || FullStmt->IsLabelled ||
      !isa<Expr>(At.Here[Depth]) || At.Here[Depth]->getBeginLoc().isMacroID())
    return std::nullopt;
  // A jump may not bypass the initialisation of a variable.
  for (const Stmt *Later : statementsAfter(At, Depth))
    if (isa<SwitchCase>(Later) ||
        anyWithin(Later, [](const Stmt &S) { return isa<LabelStmt>(S); }))
      return std::nullopt;

  const Expr *Written = cast<Expr>(At.Here[Depth])->IgnoreImplicit();
  SourceLocation Open;
  if (const auto *Object = dyn_cast<CXXTemporaryObjectExpr>(Written))
    Open = Object->getParenOrBraceRange().getBegin();
  else if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Written))
    Open = Cast->isListInitialization() ? cast<CXXConstructExpr>(At.Here.back())
                                              ->getParenOrBraceRange()
                                              .getBegin()
                                        : Cast->getLParenLoc();
  std::optional<uint32_t> Offset =
      Open.isFileID() && Open.isValid() ? At.File.offset(Open) : std::nullopt;
  if (!Offset)
    return std::nullopt;

  std::string Name = "guard";
  for (unsigned Number = 2; At.File.mentions(Name); ++Number)
    Name = "guard" + std::to_string(Number);
  // Two guards in one block need distinct names, whichever fix is applied
  // first.
  Path Later = statementsAfter(At, Depth);
  if (llvm::any_of(Later, [](const Stmt *S) {
        const auto *E = dyn_cast<Expr>(S);
        return E && isa<CXXTemporaryObjectExpr, CXXFunctionalCastExpr>(
                        E->IgnoreImplicit());
      }))
    Name += "_" + std::to_string(At.File.location(*Offset).Line);

  // `Guard guard();` and `Guard guard(Handle(h));` declare functions.
  ArrayRef<RawToken> Tokens = At.File.tokensFrom(*Offset);
  Temporary T{
      {}, {At.File.tokenBefore(*Offset)->Range.End, *Offset}, " " + Name};
  T.Rest = {FullStmt->Range.End, FullStmt->Block.End};
  if (Tokens[0].Kind != tok::l_paren)
    return T;
  if (Tokens[1].Kind == tok::r_paren) {
    T.Range.End = Tokens[1].Range.End;
    return T;
  }
  bool StartsWithType = anyWithin(Written, [&](const Stmt &S) {
    return isa<CXXFunctionalCastExpr, CXXTemporaryObjectExpr,
               CXXScalarValueInitExpr>(S) &&
           At.File.offset(S.getBeginLoc()) == Tokens[1].Range.Begin;
  });
  return StartsWithType ? std::nullopt : std::optional(T);
}

} // namespace cudactx::lower::syntax
