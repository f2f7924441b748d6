// The text of one source file: its lines, its tokens, and how it is laid out.

#include "lower/syntax/Text.h"

namespace cudactx::lower::syntax {

static constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";
static constexpr llvm::StringLiteral Blanks = " \t";

SourceText::SourceText(const ASTContext &Context, FileID File, uint32_t Number)
    : Context(Context), File(File), Number(Number),
      Text(Context.getSourceManager().getBufferData(File)) {}

bool SourceText::isMainFile() const {
  return File == Context.getSourceManager().getMainFileID();
}

ir::Location SourceText::location(uint32_t Offset) const {
  const SourceManager &Sources = Context.getSourceManager();
  return {Number, Offset, Sources.getLineNumber(File, Offset),
          Sources.getColumnNumber(File, Offset)};
}

std::optional<uint32_t> SourceText::offset(SourceLocation Loc) const {
  const SourceManager &Sources = Context.getSourceManager();
  auto [In, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Loc));
  return In == File ? std::optional(Offset) : std::nullopt;
}

std::optional<Span> SourceText::exactSpan(SourceRange Range) const {
  if (Range.isInvalid())
    return std::nullopt;
  CharSourceRange Chars = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Context.getSourceManager(),
      Context.getLangOpts());
  if (Chars.isInvalid())
    return std::nullopt;
  std::optional<uint32_t> Begin = offset(Chars.getBegin());
  std::optional<uint32_t> End = offset(Chars.getEnd());
  if (!Begin || !End || *Begin > *End)
    return std::nullopt;
  return Span{*Begin, *End};
}

std::optional<Span> SourceText::outerSpan(SourceRange Range) const {
  if (Range.isInvalid())
    return std::nullopt;
  return exactSpan(
      Context.getSourceManager().getExpansionRange(Range).getAsRange());
}

ArrayRef<RawToken> SourceText::tokens() const {
  if (!Tokens.empty())
    return Tokens;
  const SourceManager &Sources = Context.getSourceManager();
  Lexer Raw(Sources.getLocForStartOfFile(File), Context.getLangOpts(),
            Text.begin(), Text.begin(), Text.end());
  bool InDirective = false;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    uint32_t Begin = Sources.getFileOffset(Next.getLocation());
    Tokens.push_back(
        {Next.getKind(), {Begin, Begin + Next.getLength()}, InDirective});
  }
  return Tokens;
}

ArrayRef<RawToken> SourceText::tokensFrom(uint32_t Offset) const {
  ArrayRef<RawToken> All = tokens();
  return {llvm::partition_point(
              All, [&](const RawToken &T) { return T.Range.Begin < Offset; }),
          All.end()};
}

ArrayRef<RawToken> SourceText::tokensIn(Span S) const {
  return tokensFrom(S.Begin).drop_back(
      tokensFrom(std::max(S.Begin, S.End)).size());
}

bool SourceText::mentions(StringRef Identifier) const {
  if (Identifiers.empty())
    for (const RawToken &T : tokens())
      if (T.Kind == tok::raw_identifier)
        Identifiers.insert(text(T.Range));
  return Identifiers.contains(Identifier);
}

const RawToken *SourceText::tokenBefore(uint32_t Offset) const {
  const RawToken *Next = tokensFrom(Offset).begin();
  return Next == tokens().begin() ? nullptr : Next - 1;
}

bool SourceText::hasDirective(Span S) const {
  return llvm::any_of(tokensIn(S),
                      [](const RawToken &T) { return T.InDirective; });
}

uint32_t SourceText::branchAt(uint32_t Offset) const {
  if (Branches.empty()) {
    Branches[0] = 0;
    SmallVector<uint32_t> Open;
    ArrayRef<RawToken> All = tokens();
    for (size_t I = 1; I < All.size(); ++I) {
      if (All[I - 1].Kind != tok::hash || !startsLine(All[I - 1].Range.Begin))
        continue;
      StringRef Word = text(All[I].Range);
      if ((Word.starts_with("el") || Word == "endif") && !Open.empty())
        Open.pop_back();
      if (Word.starts_with("el") || Word.starts_with("if"))
        Open.push_back(All[I].Range.Begin);
      Branches[All[I].Range.Begin] = Open.empty() ? 0 : Open.back();
    }
  }
  return std::prev(Branches.upper_bound(Offset))->second;
}

std::string SourceText::withoutSpaces(Span S) const {
  std::string Result;
  for (const RawToken &T : tokensIn(S))
    Result += text(T.Range);
  return Result;
}

Span SourceText::withSemicolon(Span S) const {
  ArrayRef<RawToken> Rest = tokensFrom(S.End);
  if (!text(S).ends_with(";") && !Rest.empty() && Rest[0].Kind == tok::semi)
    S.End = Rest[0].Range.End;
  return S;
}

StringRef SourceText::newline() const {
  return Text.take_until([](char C) { return C == '\n'; }).ends_with("\r")
             ? "\r\n"
             : "\n";
}

/// The extra indentation of the first line that follows an opening brace.
StringRef SourceText::firstStepIn(ArrayRef<RawToken> Some) const {
  for (size_t I = 1; I < Some.size(); ++I) {
    if (Some[I - 1].Kind != tok::l_brace || Some[I].InDirective ||
        !startsLine(Some[I].Range.Begin))
      continue;
    StringRef Inner = indent(Some[I].Range.Begin);
    if (Inner.consume_front(indent(Some[I - 1].Range.Begin)) && !Inner.empty())
      return Inner;
  }
  return "";
}

StringRef SourceText::indentUnit(Span Sample) const {
  if (StringRef Own = firstStepIn(tokensIn(Sample)); !Own.empty())
    return Own;
  if (!FileIndentUnit)
    FileIndentUnit = firstStepIn(tokens());
  return FileIndentUnit->empty() ? "  " : *FileIndentUnit;
}

uint32_t SourceText::lineStart(uint32_t Offset) const {
  size_t Break = Text.rfind('\n', Offset);
  if (Break != StringRef::npos)
    return Break + 1;
  return Text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
}

StringRef SourceText::indent(uint32_t Offset) const {
  return Text.substr(lineStart(Offset)).take_while([](char C) {
    return Blanks.contains(C);
  });
}

bool SourceText::startsLine(uint32_t Offset) const {
  return lineStart(Offset) + indent(Offset).size() == Offset;
}

Span SourceText::linesOf(Span S) const {
  StringRef Rest = Text.substr(S.End).ltrim(Blanks);
  uint32_t Next = Text.size() - Rest.size();
  if (!Rest.starts_with("\r\n") && !Rest.starts_with("\n"))
    return {S.Begin, Next};
  // Remove the preceding line break, not the following one: clang-tidy would
  // extend that removal into the next line's indentation.
  StringRef Front = Text.take_front(S.Begin).rtrim(Blanks);
  if (Front.consume_back("\n"))
    Front.consume_back("\r");
  return {static_cast<uint32_t>(Front.size()), Next};
}

std::optional<uint32_t>
SourceText::endOfTrailingComments(uint32_t Offset) const {
  StringRef Rest = Text.substr(Offset).ltrim(Blanks);
  while (Rest.consume_front("/*"))
    Rest = Rest.split("*/").second.ltrim(Blanks);
  StringRef Line =
      Rest.take_until([](char C) { return C == '\r' || C == '\n'; });
  if (!Line.empty() && (!Line.starts_with("//") || Line.ends_with("\\")))
    return std::nullopt;
  return Text.size() - Rest.size() + Line.size();
}

std::optional<uint32_t> SourceText::commentAbove(uint32_t Offset) const {
  const RawToken *Last = tokenBefore(Offset);
  std::optional<uint32_t> Begin =
      Last ? endOfTrailingComments(Last->Range.End) : std::nullopt;
  StringRef Gap = text({Begin.value_or(Offset), Offset});
  size_t Blank = Gap.rfind((newline() + newline()).str());
  size_t From = Blank == StringRef::npos ? 0 : Blank + newline().size();
  if (!Begin || !Gap.substr(From).ltrim().starts_with("/") ||
      !startsLine(Offset))
    return std::nullopt;
  return *Begin + From;
}

InsertionPoint SourceText::insertionPointAfter(Span Declaration) const {
  std::optional<uint32_t> End = endOfTrailingComments(Declaration.End);
  if (!End)
    return {Declaration.End, " ", ""};
  return {*End, (newline() + indent(Declaration.Begin)).str(), ""};
}

bool SourceText::endsDeclaration(const RawToken &Token,
                                 uint32_t NextOffset) const {
  if (Token.InDirective || Token.Kind == tok::semi ||
      Token.Kind == tok::l_brace || Token.Kind == tok::r_brace)
    return true;
  // A blank line follows a standalone macro, such as one that opens a
  // namespace.
  StringRef Gap = text({Token.Range.End, NextOffset});
  return Gap.contains("\n\n") || Gap.contains("\n\r\n");
}

InsertionPoint SourceText::insertionPointBefore(uint32_t Offset) const {
  const RawToken *Last = tokenBefore(Offset);
  while (Last && !endsDeclaration(*Last, Offset)) {
    Offset = Last->Range.Begin;
    Last = tokenBefore(Offset);
  }
  std::string Break = newline().str();
  std::optional<uint32_t> End =
      Last ? endOfTrailingComments(Last->Range.End) : std::nullopt;
  if (!End)
    return {Offset, Break, Break + Break};
  StringRef Gap = text({*End, Offset});
  bool IsSpaced = Gap.starts_with(Break + Break);
  return {*End, Break + Break, IsSpaced ? "" : Break};
}

} // namespace cudactx::lower::syntax
