// Merges and applies edits.

#include "findings/Patch.h"
#include "base/Paths.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::runner {

static bool conflict(const Edit &A, const Edit &B) {
  bool IsSame =
      A.Offset == B.Offset && A.Length == B.Length && A.Text == B.Text;
  return IsSame ||
         (A.Offset < B.Offset + B.Length && B.Offset < A.Offset + A.Length);
}

bool Patch::add(const Fix &F) {
  for (const Edit &New : F.Edits)
    if (auto Old = Edits.find(realPath(New.File)); Old != Edits.end())
      if (any_of(Old->second, [&](const Edit &E) { return conflict(E, New); }))
        return false;
  for (const Edit &New : F.Edits) {
    std::vector<Edit> &InFile = Edits[realPath(New.File)];
    auto Precedes = [](const Edit &A, const Edit &B) {
      return std::tie(A.Offset, A.Length) < std::tie(B.Offset, B.Length);
    };
    InFile.insert(upper_bound(InFile, New, Precedes), New);
  }
  ++FixCount;
  return true;
}

std::string applyEdits(StringRef Text, ArrayRef<Edit> Edits, size_t Start) {
  std::string Result;
  size_t Copied = 0;
  for (const Edit &E : Edits) {
    Result += Text.slice(Copied, E.Offset - Start);
    Result += E.Text;
    Copied = E.Offset - Start + E.Length;
  }
  return Result += Text.substr(Copied);
}

} // namespace cudactx::runner
