// A finding while it is being worded, and the phrases that rules share.

#include "rules/DiagnosticBuilder.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

/// Of a long chain of calls, the notes show only this many.
constexpr unsigned MaxCallerNotes = 4;

static std::string quote(StringRef Name) {
  return Name.empty() ? "" : ("'" + Name + "'").str();
}

ChainId DiagnosticNames::outermost(ChainId Chain) const {
  while (E.Chains[Chain].Inner &&
         (E.scenario(E.Chains[Chain].In) || !E.Chains[Chain].Op->Loc.isValid()))
    Chain = E.Chains[Chain].Inner;
  return Chain;
}

ChainId DiagnosticNames::written(ChainId Chain) const {
  return E.Chains[Chain].Written;
}

bool DiagnosticNames::onlyForwards(ir::FunctionId F) const {
  ir::Defined<ir::Function> Body = E.Program[F];
  if (Body->Is != ir::Function::Role::Free &&
      Body->Is != ir::Function::Role::Method)
    return false;
  size_t Calls = 0;
  for (const ir::Block &B : Body->Blocks)
    Calls += count_if(B.Ops, [&](const ir::Op &Op) {
      return E.Graph.reachesCuda(Body.In, Op);
    });
  return Calls == 1;
}

ChainId DiagnosticNames::wrapped(ChainId Chain) const {
  ChainId Call = outermost(Chain), Last = written(Chain);
  for (ChainId Link = Call; Link != Last && E.Chains[Link].Inner;) {
    bool IsImplicit = E.Chains[Link].Op->has(ir::Op::Destructs);
    Link = E.Chains[Link].Inner;
    if (IsImplicit || !onlyForwards(E.Chains[Link].In))
      Call = Link;
  }
  return Call;
}

Site DiagnosticNames::site(ChainId Link) const {
  if (!Link)
    return {};
  ir::Defined<ir::Function> In = E.Program[E.Chains[Link].In];
  return {In.In, In.Item, E.Chains[Link].Op};
}

std::string DiagnosticNames::callName(ChainId Chain) const {
  StringRef Name = E.Chains.site(Chain)->Name;
  return Name.empty() ? "the call" : quote(Name);
}

std::string DiagnosticNames::functionName(ir::FunctionId F) const {
  const ir::Function &Body = *E.Program[F];
  return Body.Is == ir::Function::Role::Lambda ? Body.Name : quote(Body.Name);
}

std::string DiagnosticNames::argumentName(ChainId Chain,
                                          int8_t api::Semantics::*Which) const {
  const ir::Op &Call = *E.Chains.site(Chain);
  const api::Semantics *Api = Call.Api ? &*Call.Api : E.Chains[Chain].Api;
  if (!Api || Api->*Which < 0)
    return "";
  size_t Index = Api->*Which + Call.has(ir::Op::HasThis);
  return Index < Call.Args.size() ? quote(Call.Args[Index].Text) : "";
}

std::string DiagnosticNames::handleName(ChainId Chain) const {
  return argumentName(Chain, &api::Semantics::Handle);
}

std::string DiagnosticNames::deviceName(ChainId Chain) const {
  return argumentName(Chain, &api::Semantics::Device);
}

std::string DiagnosticNames::named(StringRef Noun, ChainId Chain) const {
  std::string Name = Chain ? handleName(Chain) : "";
  return (Name.empty() ? "the " + Noun : Noun + " " + Name).str();
}

std::string DiagnosticNames::resourceName(TermId Resource) const {
  static constexpr StringLiteral Nouns[] = {"resource", "memory", "stream",
                                            "event",    "module", "function",
                                            "plan",     "handle", "resource"};
  return named(Nouns[E.Terms[Resource].Detail], E.Terms[Resource].Origin);
}

std::string DiagnosticNames::whenLeaving(const Issue &Seen) const {
  if (E.scenario(Seen.In))
    return "after the " + functionName(Seen.In) + " is destroyed";
  return "when " + functionName(Seen.In) +
         (Seen.Trace.Thrown ? " throws" : " returns");
}

DiagnosticBuilder::DiagnosticBuilder(const Engine &E, Check Kind, ChainId Shown,
                                     const Twine &Message)
    : DiagnosticNames(E), Shown(Shown) {
  Site At = site(Shown);
  Result.Shown = {Kind, At.place(), At.Function->Name, Message.str()};
}

DiagnosticBuilder &DiagnosticBuilder::note(ir::FunctionId In,
                                           const ir::Location &At,
                                           const Twine &Message) {
  if (At.isValid() && !E.scenario(In))
    Result.Shown.Notes.push_back(
        {Site{E.Program[In].In}.placeOf(At), Message.str()});
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::note(ChainId Link, const Twine &Message) {
  return Link ? note(E.Chains[Link].In, E.Chains[Link].Op->Loc, Message)
              : *this;
}

DiagnosticBuilder &DiagnosticBuilder::noteCallers(ChainId Chain,
                                                  ChainId Until) {
  unsigned Count = 0;
  for (ChainId Link = outermost(Chain);
       Link != Until && E.Chains[Link].Inner && Count++ < MaxCallerNotes;
       Link = E.Chains[Link].Inner) {
    std::string Callee = functionName(E.Chains[E.Chains[Link].Inner].In);
    note(Link, E.Chains[Link].Op->has(ir::Op::Destructs)
                   ? Callee + " runs here"
                   : "through this call to " + Callee);
  }
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::noteCall(ChainId Chain,
                                               const Twine &Message) {
  if (!Chain)
    return *this;
  return noteCallers(Chain, written(Chain)).note(written(Chain), Message);
}

DiagnosticBuilder &DiagnosticBuilder::dependsOn(ChainId Failure) {
  if (!Failure)
    return *this;
  Result.Shown.NeedsFailure = true;
  bool IsAllocation = E.Chains.site(Failure)->Is == ir::Op::Allocate;
  std::string Name = IsAllocation ? "an allocation" : callName(Failure);
  Result.Shown.Message += ", if " + Name + " fails";
  return note(written(Failure), "assuming " + Name + " fails");
}

DiagnosticBuilder &DiagnosticBuilder::notePath(const Issue &Seen) {
  const PathTrace &Trace = Seen.Trace;
  dependsOn(Trace.Failure);
  if (Trace.Branch && !Trace.Thrown &&
      (!Trace.Failure ||
       Trace.Branch->Loc.Line != E.Chains.site(Trace.Failure)->Loc.Line))
    note(Seen.In, Trace.Branch->Loc, "taking this branch");
  if (Trace.Jump)
    note(Seen.In, Trace.Jump->Loc,
         Trace.Jump->Is == ir::Terminator::Catch ? "an exception is caught here"
                                                 : "jumping from here");
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::noteExit(const Issue &Seen,
                                               const Twine &Without) {
  if (Seen.Trace.Thrown)
    return note(outermost(Seen.Trace.Thrown),
                "an exception leaves here " + Without);
  if (Seen.Trace.Return)
    return note(Seen.In, Seen.Trace.Return->Loc, "returning here " + Without);
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::fixWith(FixPlan::Kind Is, ChainId At,
                                              ChainId Cause) {
  Result.Plan.Is = Is;
  Result.Plan.At = site(At);
  Result.Plan.Cause = site(Cause);
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::yieldsTo(Check Other, ChainId Link) {
  if (Link)
    Rivals.emplace_back(Other, site(Link).place());
  return *this;
}

} // namespace cudactx::rules
