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
  if (One.Args.size() < 3 || Other.Args.size() < 3)
    return false;
  auto Same = [&](Span A, Span B) {
    return File.withoutSpaces(A) == File.withoutSpaces(B);
  };
  return Same(One.Args.front(), Other.Args.front()) &&
         Same(One.Args.end()[-2], Other.Args.end()[-2]) &&
         Same(One.Args.back(), Other.Args.back());
}

/// Whether the creation parameters are null, or the address of a variable that
/// the previous statement declares as zero.
bool asksForNothing(const SourceText &File, const RawCall &C) {
  return llvm::all_of(
      ArrayRef(C.Args).drop_front().drop_back(2), [&](Span Arg) {
        std::string Text = File.withoutSpaces(Arg);
        std::string Earlier =
            File.withoutSpaces({File.branchAt(C.Range.Begin), C.Range.Begin});
        auto Has = [&](StringRef Zero) {
          return StringRef(Earlier).contains(Text.substr(1) + Zero.str());
        };
        return llvm::is_contained<ArrayRef<StringRef>>({"0", "NULL", "nullptr"},
                                                       Text) ||
               (Text[0] == '&' &&
                StringRef(Earlier).count(Text.substr(1)) == 1 &&
                (Has("={};") || Has("{};") || Has("={0};")));
      });
}

/// The lines from `#if` to `#endif`, if there are two branches which have only
/// the two statements, and the declaration of creation parameters.
std::optional<Span> findConditional(const SourceText &File, Span First,
                                    Span Second) {
  if (Second.Begin < First.Begin)
    std::swap(First, Second);
  auto HasOnlyParameters = [&](Span Part) {
    SmallVector<RawToken> Code;
    llvm::copy_if(File.tokensIn(Part), std::back_inserter(Code),
                  [](const RawToken &T) { return !T.InDirective; });
    return Code.empty() ||
           (File.text(Code.front().Range) == "CUctxCreateParams" &&
            llvm::count_if(Code, [](auto &T) { return T.Kind == tok::semi; }) ==
                1);
  };
  uint32_t If = File.branchAt(First.Begin), Else = File.branchAt(Second.Begin);
  ArrayRef<RawToken> Rest = File.tokensFrom(Second.End);
  if (Rest.size() < 2 || File.text(Rest[1].Range) != "endif" ||
      !File.all().substr(If).starts_with("if") ||
      !File.all().substr(Else).starts_with("else") ||
      !HasOnlyParameters({If, First.Begin}) ||
      !HasOnlyParameters({First.End, Second.Begin}))
    return std::nullopt;
  return Span{File.lineStart(If), File.endOfTrailingComments(Rest[1].Range.End)
                                      .value_or(Rest[1].Range.End)};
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
      !asksForNothing(File, Inactive) ||
      !areAlternatives(File, Active.Range.Begin, Inactive.Range.Begin) ||
      Last->Kind == tok::arrow || Last->Kind == tok::period)
    return;
  U.AlternativeOf = Active.Range.Begin;
  U.Range = Inactive.Range;
  StringRef Front = File.all().take_front(Inactive.Range.Begin);
  U.HasSameStatement =
      Active.Is != Call::Form::Expression && !Active.FullStmt.IsBody &&
      Front.consume_back(Active.Before) && File.startsLine(Front.size()) &&
      (File.tokenBefore(Front.size())->InDirective ||
       File.tokenBefore(Front.size())->Kind == tok::semi) &&
      File.all().substr(Inactive.Range.End).starts_with(Active.After);
  if (U.HasSameStatement)
    U.Conditional = findConditional(
        File, Active.FullStmt.Range,
        {static_cast<uint32_t>(Front.size()),
         static_cast<uint32_t>(Inactive.Range.End + Active.After.size())});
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
