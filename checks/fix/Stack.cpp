// Decides whether a destroy pops its context.

#include "fix/Stack.h"
#include "llvm/ADT/STLExtras.h"

namespace cudactx::fix {

using Role = ir::Function::Role;

bool changesStack(const ir::Op &Op) {
  return does(Op, Effect::Push) || does(Op, Effect::Pop) ||
         does(Op, Effect::SetCurrent);
}

static bool calls(const Program &Prog, const ir::Function &Function,
                  Effect Does) {
  auto Wanted = [&](const ir::Op &Op) { return does(Op, Does); };
  return llvm::any_of(Function.Blocks, [&](const ir::Block &Block) {
    return llvm::any_of(Block.Ops, [&](const ir::Op &Op) {
      return Wanted(Op) || Prog.calleeReaches(Op, Wanted);
    });
  });
}

static bool clearsTop(const Site &Call) {
  if (!does(*Call.Op, Effect::SetCurrent) || Call.Op->Args.empty())
    return false;
  return Call.Function->Exprs[Call.Op->Args.back().Expr].Is ==
         ir::Expr::Constant;
}

/// Whether an unknown caller could pop the context (if it is \p Current) or
/// push it (if not) between the create and the destroy.
static bool mayBeSwitched(const Program &Prog,
                          const rules::ContextLifetime &Lifetime,
                          const Site &End, bool Current, bool IsLinked) {
  std::vector<Site> Switches =
      Prog.callsThat(Current ? Effect::Pop : Effect::Push);
  for (const Site &Call : Prog.callsThat(Effect::SetCurrent))
    if (clearsTop(Call) == Current)
      Switches.push_back(Call);
  return llvm::any_of(Switches, [&](const Site &Call) {
    const ir::Function &In = *Call.Function;
    bool IsGuard = In.isConstructor() || In.Is == Role::Destructor;
    if (IsGuard || In.Id == Lifetime.Start.Function->Id ||
        In.Id == End.Function->Id)
      return false;
    return !calls(Prog, In, Current ? Effect::Push : Effect::Pop) &&
           (!IsLinked || Prog.callersOf(In).empty());
  });
}

/// If the block's last call is a push, the successor taken when it fails.
static ir::BlockId afterFailedPush(const ir::Function &In,
                                   const ir::Block &Block) {
  auto Last = llvm::find_if(llvm::reverse(Block.Ops), [](const ir::Op &Op) {
    return Op.Is == ir::Op::Call;
  });
  if (Last == Block.Ops.rend() || !does(*Last, Effect::Push) ||
      Last->Dest == ir::NoExpr || Block.End.Is != ir::Terminator::Branch)
    return ir::NoBlock;
  const ir::Expr &Test = In.Exprs[Block.End.Value];
  bool TestsSuccess =
      Test.Is == ir::Expr::Binary && Test.Op == ir::Operator::Equal;
  return TestsSuccess ? Block.End.Other : Block.End.Next;
}

/// Whether \p End is reached only where a push has failed.
static bool followsFailedPush(const Site &End) {
  const std::vector<ir::Block> &Blocks = End.Function->Blocks;
  std::vector<bool> IsReachedOtherwise(Blocks.size());
  IsReachedOtherwise[0] = true;
  for (auto [Number, Block] : llvm::enumerate(Blocks)) {
    if (!IsReachedOtherwise[Number])
      continue;
    for (const ir::Op &Op : Block.Ops) {
      if (&Op == End.Op)
        return false;
      if (Op.Unwind != ir::NoBlock)
        IsReachedOtherwise[Op.Unwind] = true;
    }
    for (ir::BlockId Next : {Block.End.Next, Block.End.Other})
      if (Next != ir::NoBlock && Next != afterFailedPush(*End.Function, Block))
        IsReachedOtherwise[Next] = true;
  }
  return true;
}

/// The net number of pushes from the function's entry to \p End, if it is the
/// same on all paths.
static std::optional<int> depthAt(const Program &Prog, const Site &End) {
  const std::vector<ir::Block> &Blocks = End.Function->Blocks;
  constexpr int Unreached = INT_MIN, Varies = INT_MAX;
  std::vector<int> Depths(Blocks.size(), Unreached);
  Depths[0] = 0;
  // Ignore back edges: a loop that changes the depth is reported separately.
  for (size_t Number = 0; Number < Blocks.size(); ++Number) {
    int Depth = Depths[Number];
    if (Depth == Unreached)
      continue;
    for (const ir::Op &Op : Blocks[Number].Ops) {
      if (&Op == End.Op)
        return Depth == Varies ? std::nullopt : std::optional(Depth);
      if (does(Op, Effect::SetCurrent) || Prog.calleeReaches(Op, changesStack))
        Depth = Varies;
      if (Depth != Varies)
        Depth += does(Op, Effect::Push) - does(Op, Effect::Pop);
    }
    for (ir::BlockId Next : {Blocks[Number].End.Next, Blocks[Number].End.Other})
      if (Next != ir::NoBlock && Next > Number)
        Depths[Next] =
            Depths[Next] == Unreached || Depths[Next] == Depth ? Depth : Varies;
  }
  return std::nullopt;
}

std::optional<bool> isCurrentAt(const Program &Prog,
                                const rules::ContextLifetime &Lifetime,
                                const rules::ContextLifetime::End &End) {
  if (End.SeenCurrent && End.SeenNotCurrent)
    return std::nullopt;
  bool IsLinked = End.SeenCurrent || End.SeenNotCurrent;
  bool Current = End.SeenCurrent;
  if (!IsLinked) {
    std::optional<int> Depth = depthAt(Prog, End.Call);
    if (!Depth || *Depth < -1 || *Depth > 1 || followsFailedPush(End.Call))
      return std::nullopt;
    // The create may have left the context current on a different thread.
    if (*Depth == 0 && Lifetime.LeftCurrent &&
        !(Prog.threadsOf(End.Call).empty() &&
          Prog.threadsOf(Lifetime.Start).empty()))
      return std::nullopt;
    Current = *Depth == 0 ? Lifetime.LeftCurrent : *Depth > 0;
  }
  bool SawAllCallers = Lifetime.Start.Function->Id == End.Call.Function->Id
                           ? IsLinked || Lifetime.Holders.empty()
                           : IsLinked && Prog.hasMain();
  // Stack changes in the destroy's own function come last, so they override the
  // callers'.
  bool EndDecides =
      Prog.reaches(End.Call, {0, End.Call.Op->Loc.Offset}, changesStack) &&
      depthAt(Prog, End.Call) != 0;
  if (!SawAllCallers && !EndDecides &&
      mayBeSwitched(Prog, Lifetime, End.Call, Current, IsLinked))
    return std::nullopt;
  return Current;
}

} // namespace cudactx::fix
