// Deserialises the units one at a time, so that duplicate functions never
// accumulate.

#include "findings/Program.h"
#include "ir/Serialize.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

using namespace llvm;

namespace cudactx::runner {

/// A symbol, the hash of a path, and an offset.
using Definition = std::tuple<ir::Symbol, uint64_t, uint32_t>;

/// Leaves out what depends on the rest of the unit, such as a file's number or
/// the symbol of a static.
static uint64_t hashBody(const ir::Unit &In, const ir::Function &F) {
  hash_code Hash = hash_value(F.Blocks.size());
  for (const ir::Expr &E : F.Exprs) {
    Hash = hash_combine(Hash, E.Is, E.Op, E.Left, E.Right);
    if (E.Is == ir::Expr::Constant || E.Is == ir::Expr::Local)
      Hash = hash_combine(Hash, E.Value);
    else if (auto Name = In.Names.find(E.Value); Name != In.Names.end())
      Hash = hash_combine(Hash, Name->second);
  }
  for (const ir::Block &B : F.Blocks) {
    for (const ir::Op &Op : B.Ops) {
      Hash =
          hash_combine(Hash, Op.Is, Op.Name, Op.Loc.Offset, Op.Dest, Op.Value);
      for (const ir::Argument &Arg : Op.Args)
        Hash = hash_combine(Hash, Arg.Expr);
    }
    Hash = hash_combine(Hash, B.End.Is, B.End.Next, B.End.Other);
  }
  return Hash;
}

static Error wronglyLowered(const Unit &U, Error Why) {
  return createStringError(
      "'" + U.Path + "' was lowered wrongly: " + toString(std::move(Why)) +
      "; this is a bug in cudactx");
}

static Expected<Program> read(ArrayRef<Unit *> Units,
                              function_ref<void(Program &)> Added) {
  Program P;
  for (const Unit *U : Units) {
    if (!U->Parsed || U->Parsed->Lowered.empty())
      continue;
    Expected<ir::Unit> Lowered = U->Parsed->load();
    if (!Lowered)
      return wronglyLowered(*U, Lowered.takeError());
    Lowered->Targets = U->Targets;
    P.Units.push_back(U);
    P.Lowered.push_back(std::move(*Lowered));
    Added(P);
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
  return read(Units, [&](Program &P) {
    ir::Unit &New = P.Lowered.back();
    auto DefinitionOf = [](const ir::Unit &In, const ir::Function &F) {
      return Definition(F.Id, ir::hashContents(In.Files[F.Loc.File].Path),
                        F.Loc.Offset);
    };
    erase_if(New.Functions, [&](const ir::Function &F) {
      if (F.IsBroken)
        return false;
      Copies &Known = Seen[DefinitionOf(New, F)];
      // Each `main` marks its unit as part of an executable.
      bool IsMain = F.Is == ir::Function::Role::Main;
      uint64_t Body = hashBody(New, F);
      if (is_contained(Known.Bodies, Body))
        return !IsMain;
      Known.Bodies.push_back(Body);
      if (Known.Bodies.size() > 1) {
        P.BodyCounts[F.Id] = Known.Bodies.size();
        if (Known.Bodies.size() != Configuration + 1)
          return !IsMain;
        ir::Unit &Old = P.Lowered[Known.Keeper];
        if (&Old != &New)
          erase_if(Old.Functions, [&](const ir::Function &Other) {
            return DefinitionOf(Old, Other) == DefinitionOf(New, F);
          });
      }
      Known.Keeper = P.Lowered.size() - 1;
      return false;
    });
    New.Functions.shrink_to_fit();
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
  Spelling.Calls.shrink_to_fit();
  for (ir::syntax::Body &Text : make_filter_range(Spelling.Bodies, IsDropped))
    Text.Outline = std::vector<ir::syntax::Node>();
  return Error::success();
}

Expected<Program> readWholeProgram(ArrayRef<Unit *> Units) {
  Expected<Program> P = read(Units, [](Program &) {});
  for (size_t I = 0; P && I < P->Units.size(); ++I)
    if (Error Damaged = loadSpelling(P->Units[I]->spelling(), P->Lowered[I]))
      return wronglyLowered(*P->Units[I], std::move(Damaged));
  return P;
}

} // namespace cudactx::runner
