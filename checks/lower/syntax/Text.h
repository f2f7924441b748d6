// The text of one source file: its lines, its tokens, and how it is laid out.

#ifndef CUDACTX_LOWER_SYNTAX_TEXT_H
#define CUDACTX_LOWER_SYNTAX_TEXT_H

#include "ir/Syntax.h"
#include "lower/Clang.h"
#include <map>

namespace cudactx::lower::syntax {

using namespace ir::syntax;

struct RawToken {
  tok::TokenKind Kind;
  Span Range;
  bool InDirective;
};

class SourceText {
public:
  /// \p Number is the file's index in the unit.
  SourceText(const ASTContext &Context, FileID File, uint32_t Number);

  bool isMainFile() const;
  StringRef all() const { return Text; }
  StringRef text(Span S) const { return Text.slice(S.Begin, S.End); }
  ir::Location location(uint32_t Offset) const;

  /// Where \p Loc is written in this file, or where its macro is used.
  std::optional<uint32_t> offset(SourceLocation Loc) const;
  /// The text that expands to exactly \p Range.
  std::optional<Span> exactSpan(SourceRange Range) const;
  /// The text that expands to \p Range and perhaps to more.
  std::optional<Span> outerSpan(SourceRange Range) const;

  /// All tokens, including those in inactive `#if` branches, but no comments.
  ArrayRef<RawToken> tokens() const;
  ArrayRef<RawToken> tokensIn(Span S) const;
  ArrayRef<RawToken> tokensFrom(uint32_t Offset) const;
  const RawToken *tokenBefore(uint32_t Offset) const;
  bool mentions(StringRef Identifier) const;
  bool hasDirective(Span S) const;
  /// The start of the innermost `#if` branch around \p Offset, or 0.
  uint32_t branchAt(uint32_t Offset) const;
  /// The tokens joined without white space, for comparing two spellings.
  std::string withoutSpaces(Span S) const;
  /// Extends \p S over the semicolon that follows it, if one does.
  Span withSemicolon(Span S) const;

  StringRef newline() const;
  /// One level of indentation, inferred from the lines of \p Sample.
  StringRef indentUnit(Span Sample) const;
  uint32_t lineStart(uint32_t Offset) const;
  StringRef indent(uint32_t Offset) const;
  bool startsLine(uint32_t Offset) const;
  /// The end of the line, if only comments follow \p Offset.
  std::optional<uint32_t> endOfTrailingComments(uint32_t Offset) const;
  /// What to delete to remove \p S: whole lines, if it has them to itself.
  Span linesOf(Span S) const;

  /// The end of the line before the comment that is directly above the line
  /// which starts at \p Offset, if there is such a comment.
  std::optional<uint32_t> commentAbove(uint32_t Offset) const;

  /// Where to add a declaration after \p Declaration, at the same indentation.
  InsertionPoint insertionPointAfter(Span Declaration) const;
  /// Where to define a function before the declaration that starts at \p Offset
  /// and before the comments and attributes that go with it.
  InsertionPoint insertionPointBefore(uint32_t Offset) const;

private:
  StringRef firstStepIn(ArrayRef<RawToken> Some) const;
  bool endsDeclaration(const RawToken &Token, uint32_t NextOffset) const;

  const ASTContext &Context;
  FileID File;
  uint32_t Number;
  StringRef Text;
  // These are filled in when they are first needed.
  mutable std::vector<RawToken> Tokens;
  mutable llvm::DenseSet<StringRef> Identifiers;
  /// The value of branchAt() from each directive on.
  mutable std::map<uint32_t, uint32_t> Branches;
  mutable std::optional<StringRef> FileIndentUnit;
};

} // namespace cudactx::lower::syntax

#endif // CUDACTX_LOWER_SYNTAX_TEXT_H
