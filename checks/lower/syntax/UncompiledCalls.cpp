// Finds creates and destroys that are in the source text but not in the AST.

#include "lower/syntax/Parts.h"

namespace cudactx::lower::syntax {
namespace {

struct RawCall {
  Span Range;
  SmallVector<Span> Args;
};

/// Reads the call whose name is the first of \p Tokens.
std::optional<RawCall> readCall(ArrayRef<RawToken> Tokens) {
  RawCall C;
  C.Range.Begin = Tokens[0].Range.Begin;
  uint32_t ArgBegin = Tokens[1].Range.End;
  int Depth = 0;
  for (const RawToken &T : Tokens.drop_front()) {
    if (T.InDirective)
      break;
    Depth += (T.Kind == tok::l_paren) - (T.Kind == tok::r_paren);
    if (Depth == 0 || (Depth == 1 && T.Kind == tok::comma)) {
      C.Args.push_back({ArgBegin, T.Range.Begin});
      ArgBegin = C.Range.End = T.Range.End;
    }
    if (Depth == 0)
      return C;
  }
  return std::nullopt;
}

bool isDeclaration(const SourceText &File, const RawToken &Name) {
  const RawToken *Last = File.tokenBefore(Name.Range.Begin);
  return Last && !Last->InDirective && Last->Kind == tok::raw_identifier &&
         !llvm::is_contained<ArrayRef<StringRef>>({"return", "else", "do"},
                                                  File.text(Last->Range));
}

/// Whether two offsets are in different branches of one `#if`, with no other
/// directive between them.
bool areAlternatives(const SourceText &File, uint32_t One, uint32_t Other) {
  ArrayRef<RawToken> Between =
      File.tokensIn({std::min(One, Other), std::max(One, Other)});
  bool IsParted = false;
  for (size_t I = 1; I < Between.size(); ++I) {
    if (Between[I - 1].Kind != tok::hash)
      continue;
    if (!File.text(Between[I].Range).starts_with("el"))
      return false;
    IsParted = true;
  }
  return IsParted;
}

bool hasSameArguments(const SourceText &File, const RawCall &One,
                      const RawCall &Other) {
  for (const RawCall *C : {&One, &Other}) {
    if (C->Args.size() < 3)
      return false;
    for (Span Parameter : ArrayRef(C->Args).drop_front().drop_back(2))
      if (!llvm::is_contained<ArrayRef<StringRef>>(
              {"0", "NULL", "nullptr"}, File.withoutSpaces(Parameter)))
        return false;
  }
  auto Same = [&](Span A, Span B) {
    return File.withoutSpaces(A) == File.withoutSpaces(B);
  };
  return Same(One.Args.front(), Other.Args.front()) &&
         Same(One.Args.end()[-2], Other.Args.end()[-2]) &&
         Same(One.Args.back(), Other.Args.back());
}

/// Records whether \p Inactive is the equivalent of \p Active for another
/// toolkit version.
void matchAlternative(const SourceText &File, const RawCall &Inactive,
                      const Call &Active, UncompiledCall &U) {
  if (Active.Is < Call::Form::Expression || !Active.Api.Prefix.empty() ||
      !StringRef(Active.Api.CalleeName).contains("CtxCreate"))
    return;
  std::optional<RawCall> Original =
      readCall(File.tokensFrom(Active.Range.Begin));
  const RawToken *Last = File.tokenBefore(Inactive.Range.Begin);
  if (!Original || !hasSameArguments(File, *Original, Inactive) ||
      !areAlternatives(File, Active.Range.Begin, Inactive.Range.Begin) ||
      Last->Kind == tok::arrow || Last->Kind == tok::period)
    return;
  U.AlternativeOf = Active.Range.Begin;
  U.Range = Inactive.Range;
  StringRef Front = File.all().take_front(Inactive.Range.Begin);
  U.HasSameStatement =
      Active.Is != Call::Form::Expression && !Active.FullStmt.IsBody &&
      Front.consume_back(Active.Before) && File.startsLine(Front.size()) &&
      File.tokenBefore(Front.size())->InDirective &&
      File.all().substr(Inactive.Range.End).starts_with(Active.After);
}

} // namespace

std::vector<UncompiledCall> findUncompiledCalls(const SourceText &File,
                                                ArrayRef<const Call *> Seen) {
  std::vector<UncompiledCall> Result;
  if (!File.all().contains("CtxCreate") && !File.all().contains("CtxDestroy"))
    return Result;
  llvm::DenseSet<uint32_t> Captured;
  for (const Call *C : Seen) {
    Captured.insert(C->Loc.Offset);
    for (const RawToken &T : File.tokensIn(C->Range))
      Captured.insert(T.Range.Begin);
  }
  for (ArrayRef<RawToken> Rest = File.tokens(); Rest.size() > 1;
       Rest = Rest.drop_front()) {
    const RawToken &Token = Rest.front();
    if (Token.Kind != tok::raw_identifier || Token.InDirective ||
        Rest[1].Kind != tok::l_paren)
      continue;
    StringRef Name = File.text(Token.Range);
    UncompiledCall U;
    U.IsCreate = Name.contains_insensitive("cuCtxCreate");
    if ((!U.IsCreate && !Name.contains_insensitive("cuCtxDestroy")) ||
        isDeclaration(File, Token) || Captured.contains(Token.Range.Begin))
      continue;
    U.Loc = File.location(Token.Range.Begin);
    if (std::optional<RawCall> Inactive = readCall(Rest);
        Inactive && U.IsCreate)
      for (const Call *Active : Seen)
        matchAlternative(File, *Inactive, *Active, U);
    Result.push_back(U);
  }
  return Result;
}

} // namespace cudactx::lower::syntax
