// The reasons why a created context cannot become the primary one, however its
// calls are written.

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

/// A create that may run while the context of \p Start lives on another thread.
/// The engine follows each thread by itself, and so never sees the two meet.
static Site findConcurrentCreate(const Program &Whole, const Site &Start) {
  if (!Whole.startsThreads())
    return {};
  std::vector<Site> Threads = Whole.threadsOf(Start);
  if (Threads.size() > 1 || llvm::any_of(Threads, isInLoop))
    return Start;
  for (const Site &Other : Whole.callsThat(Effect::Create))
    if (!(Other.place() == Start.place()) &&
        !(Threads.empty() && Whole.threadsOf(Other).empty()))
      return Other;
  return {};
}

/// Whether nothing is left for a reset to spoil.
static bool isFinalReset(const Program &Whole, const Site &Call) {
  return does(*Call.Op, Effect::Reset) && Whole.hasMain() &&
         Whole.threadsOf(Call).empty() && !isInLoop(Call) &&
         Call.Function->Is == ir::Function::Role::Main &&
         !Whole.follows(Call, [&](const ir::Op &Op) {
           return Whole.mayUseContext(Op) && !does(Op, Effect::Destroy);
         });
}

/// With no destroy in sight, code with no body may have one for a global.
static bool mayEndUnseen(const Program &Whole, const ContextLifetime &Life) {
  return Life.Escapes || (Life.Ends.empty() && !Life.Holders.empty() &&
                          Whole.follows(Life.Start, [&](const ir::Op &Op) {
                            return Whole.isOpaque(Op);
                          }));
}

static bool leaks(const rules::Report &Report, const Place &Start) {
  return llvm::any_of(Report.Diagnostics, [&](const rules::Diagnostic &F) {
    return F.Shown.Kind == Check::ContextLeak &&
           (F.Shown.At == Start ||
            llvm::any_of(F.Shown.Notes,
                         [&](const Note &N) { return N.At == Start; }));
  });
}

const rules::Diagnostic *findUnfixed(const rules::Report &Report, Check Kind,
                                     const Site &Near) {
  for (const rules::Diagnostic &F : Report.Diagnostics)
    if (F.Shown.Kind == Kind && F.Plan.Is == rules::FixPlan::None &&
        F.Shown.At.File == Near.place().File)
      return &F;
  return nullptr;
}

bool canBePrimary(const Job &J, const ContextLifetime &Life) {
  if (Life.IsPrimary)
    return J.Edits.refuse(Life.Start, "the primary context that is retained "
                                      "here goes to the same destroy");
  if (Site Other = Life.AliveWith ? Life.AliveWith
                                  : findConcurrentCreate(J.Whole, Life.Start))
    return J.Edits.refuse(Other,
                          "two contexts are alive together on what may be one "
                          "device, and two retains would make them one");
  for (const Site &Call : Life.Obstacles)
    if (!isFinalReset(J.Whole, Call))
      return J.Edits.refuse(
          Call, "'" + Call.Op->Name +
                    "' would not do the same to the primary context");
  if (mayEndUnseen(J.Whole, Life))
    return J.Edits.refuse(Life.Start,
                          "the context may be destroyed by code out of sight");
  if (leaks(J.Report, Life.Start.place()))
    return J.Edits.refuse(Life.Start, "the context leaks on some path, and so "
                                      "would the reference");
  if (const auto *Other =
          findUnfixed(J.Report, Check::RetainRelease, Life.Start))
    return J.Edits.refuse(Other->Shown.At,
                          "the references to the primary context do not add up "
                          "here, and the new one would be among them");
  if (Life.Incomplete)
    return J.Edits.refuse(Life.Start,
                          "not every path of the context could be followed");
  return true;
}

bool canBeRelease(const Job &J, const ContextLifetime::End &End) {
  if (!does(*End.Call.Op, Effect::Destroy))
    return J.Edits.refuse(End.Call, "the context is also given to '" +
                                        End.Call.Op->Name + "'");
  if (isEcho(End.Call))
    return true;
  if (End.SeenDestroyed ||
      llvm::any_of(J.Report.Diagnostics, [&](const rules::Diagnostic &Other) {
        return Other.Shown.Kind == Check::UseAfterDestroy &&
               Other.Shown.At == End.Call.place();
      }))
    return J.Edits.refuse(End.Call,
                          "the context may be destroyed twice, and a second "
                          "release would take another holder's reference");
  if (End.SeenReplaced && J.Whole.follows(End.Call, [](const ir::Op &Op) {
        return Op.Api && Op.Api->Needs == api::Need::Context &&
               Op.Api->Does != Effect::Destroy;
      }))
    return J.Edits.refuse(End.Call, "later calls may need the context that "
                                    "'cudaSetDevice' leaves current");
  return true;
}

} // namespace cudactx::fix
