// Deserialises the units one at a time, so that duplicate functions never
// accumulate.

#include "findings/Program.h"
#include <set>

using namespace llvm;

namespace cudactx::runner {

/// A symbol, the hash of a path, and an offset.
using Definition = std::tuple<ir::Symbol, uint64_t, uint32_t>;

static Error wronglyLowered(const Unit &U, Error Why) {
  return createStringError(
      "'" + U.Path + "' was lowered wrongly: " + toString(std::move(Why)) +
      "; this is a bug in cudactx");
}

static Expected<Program>
read(ArrayRef<Unit *> Units,
     function_ref<bool(Program &, const FunctionStamp &)> Keeps) {
  Program P;
  for (const Unit *U : Units) {
    if (!U->Parsed || U->Parsed->Lowered.empty())
      continue;
    Expected<ir::Unit> Lowered =
        U->Parsed->load([&](const FunctionStamp &F) { return Keeps(P, F); });
    if (!Lowered)
      return wronglyLowered(*U, Lowered.takeError());
    Lowered->Targets = U->Targets;
    P.Units.push_back(U);
    P.Lowered.push_back(std::move(*Lowered));
  }
  return P;
}

Expected<Program> readProgram(ArrayRef<Unit *> Units, unsigned Configuration) {
  struct Copies {
    SmallVector<uint64_t, 1> Bodies;
    /// The unit whose copy is kept.
    size_t Keeper = 0;
  };
  DenseMap<Definition, Copies> Seen;
  return read(Units, [&](Program &P, const FunctionStamp &F) {
    if (F.IsBroken)
      return true;
    Definition Where(F.Id, F.File, F.Offset);
    Copies &Known = Seen[Where];
    // Each `main` marks its unit as part of an executable.
    if (is_contained(Known.Bodies, F.BodyHash))
      return F.IsMain;
    Known.Bodies.push_back(F.BodyHash);
    if (Known.Bodies.size() > 1) {
      P.BodyCounts[F.Id] = Known.Bodies.size();
      if (Known.Bodies.size() != Configuration + 1)
        return F.IsMain;
      if (Known.Keeper < P.Lowered.size()) {
        ir::Unit &Old = P.Lowered[Known.Keeper];
        erase_if(Old.Functions, [&](const ir::Function &Other) {
          return Where ==
                 Definition(Other.Id,
                            ir::hashContents(Old.Files[Other.Loc.File].Path),
                            Other.Loc.Offset);
        });
      }
    }
    Known.Keeper = P.Lowered.size();
    return true;
  });
}

Error Program::loadSpelling(size_t Index) {
  ir::Unit &Into = Lowered[Index];
  if (Error Damaged = runner::loadSpelling(Units[Index]->spelling(), Into))
    return wronglyLowered(*Units[Index], std::move(Damaged));
  if (Into.IsPython)
    return Error::success();
  // The text of a copy that was dropped is of no use.
  std::set<std::pair<uint32_t, uint32_t>> Kept;
  for (const ir::Function &F : Into.Functions)
    for (const ir::Block &B : F.Blocks) {
      Kept.emplace(B.End.Loc.File, B.End.Loc.Offset);
      for (const ir::Op &Op : B.Ops)
        Kept.emplace(Op.Loc.File, Op.Loc.Offset);
    }
  auto IsDropped = [&](const ir::syntax::Body &Text) {
    auto Inside = Kept.lower_bound({Text.File, Text.Range.Begin});
    return Inside == Kept.end() ||
           *Inside > std::pair(Text.File, Text.Range.End);
  };
  ir::Syntax &Spelling = Into.Spelling;
  erase_if(Spelling.Calls, [&](const ir::syntax::Call &C) {
    return C.Is != ir::syntax::Call::Form::Address &&
           IsDropped(Spelling.Bodies[C.Body]);
  });
  // Without exceptions, libstdc++'s shrink_to_fit() does nothing.
  Spelling.Calls = std::vector(Spelling.Calls);
  for (ir::syntax::Body &Text : make_filter_range(Spelling.Bodies, IsDropped))
    Text.Outline = std::vector<ir::syntax::Node>();
  return Error::success();
}

Expected<Program> readWholeProgram(ArrayRef<Unit *> Units) {
  Expected<Program> P =
      read(Units, [](Program &, const FunctionStamp &) { return true; });
  for (size_t I = 0; P && I < P->Units.size(); ++I)
    if (Error Damaged = loadSpelling(P->Units[I]->spelling(), P->Lowered[I]))
      return wronglyLowered(*P->Units[I], std::move(Damaged));
  return P;
}

} // namespace cudactx::runner
