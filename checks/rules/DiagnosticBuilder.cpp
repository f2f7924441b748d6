// Adds the notes that tell how a path came to a fault.

#include "rules/DiagnosticBuilder.h"

using namespace llvm;

namespace cudactx::rules {

/// Of a long chain of calls, the notes show only this many.
constexpr unsigned MaxCallerNotes = 4;

/// Stands in for the cure in Checks.def, which names C's functions.
static StringRef cureForPyCuda(Check Kind) {
  switch (Kind) {
  case Check::RuntimeMixing:
  case Check::RequiresPrimary:
    return "import 'pycuda.autoprimaryctx', or call 'retain_primary_context' "
           "and 'push' in place of making a context";
  case Check::PushPop:
    return "match each 'make_context' and each 'push' with one 'pop' on the "
           "same thread, in a 'finally' clause";
  case Check::NoCurrentContext:
    return "call the context's 'push' before the work and 'pop' after it";
  default:
    return "";
  }
}

DiagnosticBuilder::DiagnosticBuilder(const Engine &E, Check Kind,
                                     const Witness &Path, ChainId At,
                                     const Twine &Message)
    : DiagnosticNames(E), Path(Path), At(At) {
  assert(At && "a diagnostic is about a call");
  Site Call = site(At);
  Result.Shown = {Kind, Call.place(), Call.Function->Name, Message.str()};
  if (E.Chains.isOfPyCuda(At))
    Result.Cure = cureForPyCuda(Kind);
  else if (Kind == Check::PushPop && Call.Unit->IsPython)
    Result.Cure =
        "match each push with one 'cuCtxPopCurrent' in a 'finally' clause";
  if (!E.scenario(Path.In))
    Result.FoundIn = E.Program[Path.In].Item;
  for (ChainId Link = At; Link; Link = E.Chains[Link].Inner)
    relate(Link);
}

void DiagnosticBuilder::relate(ChainId Link) {
  if (Site Call = site(Link); Call.Op->Loc.isValid())
    Result.Shown.Related.push_back({Call.place(), Call.Function->Name});
}

DiagnosticBuilder &DiagnosticBuilder::note(const Place &Where,
                                           const Twine &Message) {
  if (Where.Line)
    Result.Shown.Notes.push_back({Where, Message.str()});
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::note(ChainId Link, const Twine &Message) {
  if (!Link)
    return *this;
  relate(Link);
  return note(site(Link).place(), Message);
}

DiagnosticBuilder &DiagnosticBuilder::note(const ir::Terminator &End,
                                           const Twine &Message) {
  return note(place(Path.In, End.Loc), Message);
}

DiagnosticBuilder &DiagnosticBuilder::noteFunction(ir::FunctionId F,
                                                   const Twine &Message) {
  return note(place(F, E.Program[F]->Loc), Message);
}

DiagnosticBuilder &DiagnosticBuilder::noteCallers(ChainId Chain,
                                                  ChainId Until) {
  unsigned Count = 0;
  for (ChainId Link = outermost(Chain);
       Link != Until && E.Chains[Link].Inner && Count++ < MaxCallerNotes;
       Link = E.Chains[Link].Inner) {
    std::string Callee = functionName(firstCallee(Link));
    const ir::Op &Op = *E.Chains[Link].Op;
    bool IsOfStatic =
        E.Chains[Link].In != Path.In &&
        E.Program[E.Chains[Link].In]->Is == ir::Function::Role::StaticFinalizer;
    if (Op.Is == ir::Op::AtExit)
      note(Link, Callee + " is registered here, and runs at exit");
    else if (Op.Is == ir::Op::Spawn && isPython(E.Chains[Link].In))
      note(Link, "a new thread runs " + Callee);
    else if (E.Program[firstCallee(Link)]->IsModuleBody)
      note(Link, "through this import");
    else if (IsOfStatic)
      note(Link, Callee + " runs here, at exit");
    else if (Op.has(ir::Op::Destructs))
      note(Link, Callee + " runs here");
    else
      note(Link, "through this call to " + Callee);
  }
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::noteCall(ChainId Chain,
                                               const Twine &Message) {
  if (!Chain)
    return *this;
  return noteCallers(Chain, written(Chain)).note(written(Chain), Message);
}

DiagnosticBuilder &DiagnosticBuilder::noteWayTo(ChainId Chain) {
  noteCallers(Chain, At);
  ChainId Call = written(Chain);
  return Call == At ? *this : note(Call, callName(Call) + " is called here");
}

DiagnosticBuilder &DiagnosticBuilder::noteFailure() {
  ChainId Failure = Path.Trace.Failure;
  if (!Failure)
    return *this;
  assert(!Result.Shown.NeedsFailure && "the message says so already");
  Result.Shown.NeedsFailure = true;
  bool IsAllocation = E.Chains.site(Failure)->Is == ir::Op::Allocate;
  std::string Name = IsAllocation ? "an allocation" : callName(Failure);
  Result.Shown.Message += ", if " + Name + " fails";
  return note(site(written(Failure)).place(), "assuming " + Name + " fails");
}

DiagnosticBuilder &DiagnosticBuilder::notePath() {
  const PathTrace &Trace = Path.Trace;
  noteFailure();
  if (Trace.Branch && !Trace.Thrown &&
      (!Trace.Failure ||
       Trace.Branch->Loc.Line != E.Chains.site(Trace.Failure)->Loc.Line))
    note(*Trace.Branch, "taking this branch");
  if (Trace.Jump)
    note(*Trace.Jump, Trace.Jump->Is == ir::Terminator::Catch
                          ? "an exception is caught here"
                          : "jumping from here");
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::noteExit(const Twine &Without) {
  if (Path.Trace.Thrown)
    return note(site(outermost(Path.Trace.Thrown)).place(),
                (exitsProcess(Path.Trace.Thrown)
                     ? "exiting here "
                     : "an exception leaves here ") +
                    Without);
  if (Path.Trace.Return)
    return note(*Path.Trace.Return,
                (E.Program[Path.In]->IsModuleBody ? "ending here "
                                                  : "returning here ") +
                    Without);
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::yieldsTo(Check Other, const Site &Call) {
  if (Call)
    Rivals.emplace_back(Other, Call.place());
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::yieldsToCallee() {
  for (ChainId Link = E.Chains[At].Inner; Link; Link = E.Chains[Link].Inner)
    if (!(site(Link).place() == Result.Shown.At))
      yieldsTo(check(), Link);
  return *this;
}

} // namespace cudactx::rules
