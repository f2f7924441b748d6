// Deserialises the units one at a time, so that duplicate functions never
// accumulate.

#include "findings/Program.h"
#include "ir/Serialize.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace cudactx::runner {

/// A symbol, the hash of a path, and an offset.
using Definition = std::tuple<ir::Symbol, uint64_t, uint32_t>;

/// Copies that call CUDA are kept, because fixes look for those calls in each
/// unit.
static bool callsCuda(const ir::Function &F) {
  return any_of(F.Blocks, [](const ir::Block &B) {
    return any_of(B.Ops, [](const ir::Op &Op) { return Op.Api.has_value(); });
  });
}

static void dropCopies(ir::Unit &Lowered, DenseSet<Definition> &Seen) {
  erase_if(Lowered.Functions, [&](const ir::Function &F) {
    uint64_t File = ir::hashContents(Lowered.Files[F.Loc.File].Path);
    return !F.IsBroken && !Seen.insert({F.Id, File, F.Loc.Offset}).second &&
           !callsCuda(F);
  });
  Lowered.Functions.shrink_to_fit();
}

Expected<Program> readProgram(ArrayRef<Unit *> Units, Copies Repeated) {
  Program P;
  DenseSet<Definition> Seen;
  for (const Unit *U : Units) {
    if (!U->Parsed || U->Parsed->Lowered.empty())
      continue;
    Expected<ir::Unit> Lowered = ir::deserialize(U->Parsed->Lowered);
    if (!Lowered)
      return createStringError("'" + U->Path + "' was lowered wrongly: " +
                               toString(Lowered.takeError()) +
                               "; this is a bug in cudactx");
    Lowered->Targets = U->Targets;
    if (Repeated == Copies::Drop)
      dropCopies(*Lowered, Seen);
    P.Units.push_back(U);
    P.Lowered.push_back(std::move(*Lowered));
  }
  return P;
}

} // namespace cudactx::runner
