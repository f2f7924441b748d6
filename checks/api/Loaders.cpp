// Finds the name of a CUDA function inside a loader's name for it.

#include "api/Loaders.h"
#include "api/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringLiteral;
using llvm::StringRef;

namespace cudactx::api {
namespace {

/// Affixes that mark another vendor's API, a test double or a tracing hook.
constexpr StringLiteral ForeignWords[] = {
    "hip", "rocm", "musa",  "test",   "mock",  "fake", "stub",
    "on",  "log",  "trace", "before", "after", "pre",  "post"};

/// Prefixes that may replace `cu`. Any other prefix means a different API.
constexpr StringLiteral PlainPrefixes[] = {
    "", "p", "m", "f", "fp", "fn", "pf", "pfn", "cu", "cuda", "drv", "driver"};

/// Suffixes that may follow the name without an underscore.
constexpr StringLiteral JoinedSuffixes[] = {"",     "Fn", "Func", "Ptr",
                                            "Proc", "V2", "V3",   "V4"};

struct Spelling {
  ArrayRef<Row> Forms;
  bool LacksCu = false;
};

bool isOneOf(StringRef Word, ArrayRef<StringLiteral> Words) {
  return llvm::any_of(
      Words, [&](StringRef Other) { return Word.equals_insensitive(Other); });
}

bool isForeign(StringRef Affix) {
  return llvm::any_of(llvm::split(Affix, '_'), [](StringRef Word) {
    return isOneOf(Word, ForeignWords);
  });
}

bool isVersion(StringRef Word) {
  return Word == "ptsz" || Word == "ptds" ||
         (Word.consume_front("v") && llvm::all_of(Word, llvm::isDigit));
}

/// Allows version tags and at most one other word, so `cuCtxCreate_or_retain`
/// does not match.
bool isLoaderSuffix(StringRef Suffix) {
  return !isForeign(Suffix) &&
         llvm::count_if(llvm::split(Suffix, '_'), [](StringRef Word) {
           return !Word.empty() && !isVersion(Word);
         }) <= 1;
}

/// Looks up \p Start followed by \p Rest, ignoring a loader suffix on \p Rest.
ArrayRef<Row> findWithSuffix(StringRef Start, StringRef Rest) {
  auto [Stem, Suffix] = Rest.split('_');
  for (StringRef Joined : JoinedSuffixes) {
    if (!Stem.ends_with(Joined))
      continue;
    llvm::SmallString<64> Name{Start, Stem.drop_back(Joined.size())};
    if (ArrayRef<Row> Forms = findRows(Name); !Forms.empty())
      return isLoaderSuffix(Suffix) ? Forms : ArrayRef<Row>();
  }
  return {};
}

/// Matches `p_cuCtxCreate_v2` and `CuCtxCreate`. \p At is the index of `cu`.
ArrayRef<Row> findWithCu(StringRef Name, size_t At) {
  ArrayRef<Row> Forms = findWithSuffix("cu", Name.drop_front(At + 2));
  return Forms.empty() || isForeign(Name.take_front(At)) ? ArrayRef<Row>()
                                                         : Forms;
}

/// Matches `CtxPushCurrent` and `devicePrimaryCtxRetain`. \p At is the index of
/// `ctx`.
ArrayRef<Row> findWithoutCu(StringRef Name, size_t At) {
  StringRef Prefix = Name.take_front(At);
  bool IsPrimary = Prefix.consume_back_insensitive("Primary");
  if (IsPrimary)
    Prefix.consume_back_insensitive("Device");
  if (!isOneOf(Prefix.trim('_'), PlainPrefixes))
    return {};
  return findWithSuffix(IsPrimary ? "cuDevicePrimaryCtx" : "cuCtx",
                        Name.drop_front(At + 3));
}

/// Runs on every identifier in a translation unit, so it scans the name only
/// once.
Spelling findSpelling(StringRef Name) {
  constexpr size_t ShortestName = StringLiteral("cuInit").size();
  const char *Text = Name.data();
  for (size_t At = 0; At + ShortestName <= Name.size(); ++At) {
    // These letters are rarer than the `c`, so they are tested first.
    bool LacksCu = Text[At + 2] == 'x' && Text[At + 1] == 't';
    if ((!LacksCu && Text[At + 1] != 'u') || llvm::toLower(Text[At]) != 'c')
      continue;
    ArrayRef<Row> Forms =
        LacksCu ? findWithoutCu(Name, At) : findWithCu(Name, At);
    if (!Forms.empty())
      return {Forms, LacksCu};
  }
  return {};
}

bool returnsDriverStatus(const Callee &C) {
  return C.ResultTypeName.contains_insensitive("CUresult") ||
         C.ResultTypeName.starts_with("cudaError");
}

/// Any API may have a `CtxDestroy`, so a name without `cu` needs more evidence.
bool isDistinctive(const Row &R, const Callee &C) {
  if (returnsDriverStatus(C))
    return true;
  if (C.Result == Shape::Void)
    return false;
  return C.IsIndirect || R.Name.ends_with("Current") ||
         R.Name.contains("Primary");
}

/// Tells `push(Loader *, CUcontext)` from `push(CUcontext, const char *)`.
bool startsWithLoader(const Callee &C) {
  if (C.Parameters.empty() || C.Parameters.front() != Shape::Pointer)
    return false;
  ArrayRef<std::string> Types = C.ParameterTypes;
  return Types.size() != 2 || (!StringRef(Types[0]).contains("CUctx_st") &&
                               !StringRef(Types[1]).contains("char"));
}

} // namespace

bool isLoaderSpelling(StringRef Name) {
  return !findSpelling(Name).Forms.empty();
}

Success successOf(const Callee &C) {
  if (C.Result == Shape::Bool || C.ResultTypeName.contains_insensitive("bool"))
    return Success::NonZero;
  if (C.Result != Shape::Integer)
    return Success::Always;
  // A function pointer calls the driver directly, so zero means success
  // whatever the result type is named.
  return C.IsIndirect || returnsDriverStatus(C) ? Success::Zero
                                                : Success::Unknown;
}

std::optional<Semantics> recognizeLoader(StringRef Name, const Callee &C) {
  if (C.Result != Shape::Void && C.Result != Shape::Bool &&
      C.Result != Shape::Integer)
    return std::nullopt;
  auto [Forms, LacksCu] = findSpelling(Name);
  for (const Row &R : Forms) {
    if (LacksCu && !isDistinctive(R, C))
      continue;
    bool HasExtra = !R.fits(C.Parameters);
    if (HasExtra && !(startsWithLoader(C) && R.fits(C.Parameters.drop_front())))
      continue;
    Semantics S = R.semantics(HasExtra ? 1 : 0);
    // `cudaFree_all` is the user's own function, not a loader's.
    if (S.Library != Driver && S.Library != Nvdec && !C.IsIndirect)
      continue;
    S.SucceedsOn = successOf(C);
    S.IsGuess = true;
    return S;
  }
  return std::nullopt;
}

} // namespace cudactx::api
