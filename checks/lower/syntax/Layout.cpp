// Records a statement's position in its block, and its formatting.

#include "lower/syntax/Parts.h"
#include <cassert>

namespace cudactx::lower::syntax {

static bool isLabel(const Stmt *S) { return isa<LabelStmt, SwitchCase>(S); }

static const Stmt *loopBody(const Stmt &S) {
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return For->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(&S))
    return While->getBody();
  if (const auto *Do = dyn_cast<DoStmt>(&S))
    return Do->getBody();
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&S))
    return Range->getBody();
  return nullptr;
}

static bool isBodyOf(const Stmt &Parent, const Stmt *Child) {
  if (const auto *If = dyn_cast<IfStmt>(&Parent))
    return Child == If->getThen() || Child == If->getElse();
  return Child == loopBody(Parent);
}

/// The depth of the outermost label attached to Here[Depth].
static size_t withLabels(Path Here, size_t Depth) {
  while (Depth > 0 && isLabel(Here[Depth - 1]))
    --Depth;
  return Depth;
}

/// `;`, or the `(void)0` with which a macro asks for a semicolon.
static bool isEmpty(const Stmt *S) {
  const auto *Cast = dyn_cast<CStyleCastExpr>(S);
  return isa<NullStmt>(S) || (Cast && isa<IntegerLiteral>(Cast->getSubExpr()));
}

Path statementsAfter(const Cursor &At, size_t Depth) {
  Depth = withLabels(At.Here, Depth);
  const auto *Block =
      Depth ? dyn_cast<CompoundStmt>(At.Here[Depth - 1]) : nullptr;
  if (!Block)
    return {};
  return At.Blocks.after(*Block, At.Here[Depth]).drop_while(isEmpty);
}

/// Whether the macro that expands to Here[Depth] also expands to other
/// statements.
static bool sharesMacro(const Cursor &At, size_t Depth, Span Range) {
  const auto *Block = dyn_cast<CompoundStmt>(At.Here[Depth - 1]);
  if (!Block || !At.Here[Depth]->getBeginLoc().isMacroID())
    return false;
  auto NearestIsIn = [&](auto Others) {
    auto Nearest = llvm::find_if_not(Others, isEmpty);
    return Nearest != Others.end() &&
           Range.contains(
               At.File.offset((*Nearest)->getBeginLoc()).value_or(~0U));
  };
  Path Earlier = At.Blocks.before(*Block, At.Here[Depth]);
  return NearestIsIn(llvm::reverse(Earlier)) ||
         NearestIsIn(At.Blocks.after(*Block, At.Here[Depth]));
}

static void placeBody(const Cursor &At, const Stmt &Head, Statement &S) {
  const RawToken *Last = At.File.tokenBefore(S.Range.Begin);
  std::optional<uint32_t> Begin = At.File.offset(Head.getBeginLoc());
  if (!S.StartsLine || !Last || !Begin || Last->InDirective)
    return;
  S.HeadEnd = Last->Range.End;
  S.HeadIndent = At.File.indent(*Begin);
}

std::optional<Statement> layOut(const Cursor &At, size_t Depth,
                                bool WholeMacro) {
  assert(Depth < At.Here.size() && "the depth is beyond the path");
  size_t Top = withLabels(At.Here, Depth);
  if (Top == 0)
    return std::nullopt;
  const Stmt &Parent = *At.Here[Top - 1];
  Statement S;
  S.IsBody = isBodyOf(Parent, At.Here[Top]);
  S.IsLabelled = Top != Depth;
  // The last statement of `({ ... })` is its value.
  bool InBlock = isa<CompoundStmt>(Parent) &&
                 !(Top > 1 && isa<StmtExpr>(At.Here[Top - 2]));
  std::optional<Span> Range =
      At.File.outerSpan(At.Here[Depth]->getSourceRange());
  if (!Range || !(S.IsBody || InBlock))
    return std::nullopt;

  // A statement inside a macro body or argument cannot be edited on its own.
  std::optional<Span> Around = At.File.outerSpan(Parent.getSourceRange());
  if (!Around || Around->Begin >= Range->Begin ||
      (!WholeMacro && sharesMacro(At, Top, *Range)) ||
      (S.IsBody && Around->End <= Range->End && isa<IfStmt>(Parent) &&
       At.Here[Top] != cast<IfStmt>(Parent).getElse() &&
       cast<IfStmt>(Parent).getElse()))
    return std::nullopt;

  S.Range = At.File.withSemicolon(*Range);
  if (At.File.hasDirective(S.Range))
    return std::nullopt;
  S.Lines = At.File.linesOf(S.Range);
  S.CommentBegin = At.File.commentAbove(S.Range.Begin);
  S.Block = S.IsBody ? S.Range : *Around;
  S.Indent = At.File.indent(S.Range.Begin);
  S.StartsLine = At.File.startsLine(S.Range.Begin);
  S.CommentEnd =
      At.File.endOfTrailingComments(S.Range.End).value_or(S.Range.End);
  if (S.IsBody && !S.IsLabelled)
    placeBody(At, Parent, S);
  return S;
}

Span loopAround(const Cursor &At) {
  const SourceText &File = At.File;
  bool JumpsBack = At.Blocks.jumpsBack(*At.Here.front());
  for (const Stmt *S : At.Here)
    if (JumpsBack || (loopBody(*S) && !S->getBeginLoc().isMacroID()) ||
        (loopBody(*S) && !isa<DoStmt>(S)))
      return File.outerSpan(S->getSourceRange()).value_or(Span{0, ~0U});
  return {};
}

} // namespace cudactx::lower::syntax
