// Checks the semantic preconditions for replacing a created context with the
// primary one.

#include "fix/Preconditions.h"

namespace cudactx::fix {

using rules::ContextLifetime;

static bool isInLoop(const Site &Call) {
  const std::vector<ir::Block> &Blocks = Call.Function->Blocks;
  const auto Own = llvm::find_if(Blocks, [&](const ir::Block &Block) {
    return llvm::any_of(Block.Ops, [&](auto &Op) { return &Op == Call.Op; });
  });
  return std::any_of(Own, Blocks.end(), [&](const ir::Block &Later) {
    return std::min(Later.End.Next, Later.End.Other) <= Own - Blocks.begin();
  });
}

/// Finds a create that may run while the context of \p Start is alive on
/// another thread. The engine analyses each thread separately, so it cannot see
/// the overlap.
static Site findConcurrentCreate(const Program &Prog, const Site &Start) {
  if (!Prog.startsThreads())
    return {};
  std::vector<Site> Threads = Prog.threadsOf(Start);
  if (Threads.size() > 1 || llvm::any_of(Threads, isInLoop))
    return Start;
  for (const Site &Other : Prog.callsThat(Effect::Create))
    if (!(Other.place() == Start.place()) &&
        !(Threads.empty() && Prog.threadsOf(Other).empty()))
      return Other;
  return {};
}

/// Whether \p Call is a reset in main() after which nothing uses a context.
static bool isFinalReset(const Program &Prog, const Site &Call) {
  return does(*Call.Op, Effect::Reset) && Prog.hasMain() &&
         Prog.threadsOf(Call).empty() && !isInLoop(Call) &&
         Call.Function->Is == ir::Function::Role::Main &&
         !Prog.follows(Call, [&](const ir::Op &Op) {
           return Prog.mayUseContext(Op) && !does(Op, Effect::Destroy);
         });
}

/// If no destroy was found, an opaque call may destroy a context that is stored
/// in a field or global.
static bool mayBeDestroyedExternally(const Program &Prog,
                                     const ContextLifetime &Lifetime) {
  return Lifetime.Escapes ||
         (Lifetime.Ends.empty() && !Lifetime.Holders.empty() &&
          Prog.follows(Lifetime.Start,
                       [&](const ir::Op &Op) { return Prog.isOpaque(Op); }));
}

static bool leaks(const rules::Report &Report, const Place &Start) {
  return llvm::any_of(Report.Diagnostics, [&](const rules::Diagnostic &F) {
    return F.Shown.Kind == Check::ContextLeak && !F.isSuperseded() &&
           (F.Shown.At == Start ||
            llvm::any_of(F.Shown.Notes,
                         [&](const Note &N) { return N.At == Start; }));
  });
}

const rules::Diagnostic *findUnfixed(const rules::Report &Report, Check Kind,
                                     const Site &Near) {
  for (const rules::Diagnostic &F : Report.Diagnostics)
    if (F.Shown.Kind == Kind && !F.isSuperseded() &&
        F.Plan.Is == rules::FixPlan::None &&
        F.Shown.At.File == Near.place().File)
      return &F;
  return nullptr;
}

bool canBePrimary(const FixContext &Ctx, const ContextLifetime &Lifetime) {
  if (Lifetime.IsPrimary)
    return Ctx.Edits.refuse(Lifetime.Start,
                            "the primary context that is retained "
                            "here goes to the same destroy");
  if (Site Other = Lifetime.AliveWith
                       ? Lifetime.AliveWith
                       : findConcurrentCreate(Ctx.Prog, Lifetime.Start))
    return Ctx.Edits.refuse(
        Other, "two contexts are alive together on what may be one "
               "device, and two retains would make them one");
  for (const Site &Call : Lifetime.Obstacles)
    if (!isFinalReset(Ctx.Prog, Call))
      return Ctx.Edits.refuse(
          Call, "'" + Call.Op->Name +
                    "' would not do the same to the primary context");
  if (mayBeDestroyedExternally(Ctx.Prog, Lifetime))
    return Ctx.Edits.refuse(
        Lifetime.Start, "the context may be destroyed by code out of sight");
  if (leaks(Ctx.Report, Lifetime.Start.place()))
    return Ctx.Edits.refuse(Lifetime.Start,
                            "the context leaks on some path, and so "
                            "would the reference");
  if (const auto *Other =
          findUnfixed(Ctx.Report, Check::RetainRelease, Lifetime.Start))
    return Ctx.Edits.refuse(
        Other->Shown.At, "the references to the primary context do not add up "
                         "here, and the new one would be among them");
  if (Lifetime.StackFault)
    return Ctx.Edits.refuse(Lifetime.StackFault,
                            "the pushes and pops do not add up here, so it is "
                            "not known whether the destroy pops");
  if (Lifetime.Incomplete)
    return Ctx.Edits.refuse(Lifetime.Start,
                            "not every path of the context could be followed");
  return true;
}

bool canBeRelease(const FixContext &Ctx, const ContextLifetime::End &End) {
  if (!does(*End.Call.Op, Effect::Destroy))
    return Ctx.Edits.refuse(End.Call, "the context is also given to '" +
                                          End.Call.Op->Name + "'");
  if (isMacroDuplicate(End.Call))
    return true;
  if (End.SeenDestroyed ||
      llvm::any_of(Ctx.Report.Diagnostics, [&](const rules::Diagnostic &Other) {
        return Other.Shown.Kind == Check::UseAfterDestroy &&
               !Other.isSuperseded() && Other.Shown.At == End.Call.place();
      }))
    return Ctx.Edits.refuse(End.Call,
                            "the context may be destroyed twice, and a second "
                            "release would take another holder's reference");
  if (End.SeenReplaced && Ctx.Prog.follows(End.Call, [](const ir::Op &Op) {
        return Op.Api && Op.Api->Needs == api::Need::Context &&
               Op.Api->Does != Effect::Destroy;
      }))
    return Ctx.Edits.refuse(End.Call, "later calls may need the context that "
                                      "'cudaSetDevice' leaves current");
  return true;
}

} // namespace cudactx::fix
