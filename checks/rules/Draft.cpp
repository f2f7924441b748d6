// A finding while it is being worded, and the phrases that rules share.

#include "rules/Draft.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

/// Of a long chain of calls, the notes show only this many.
constexpr unsigned MaxCallerNotes = 4;

static std::string quote(StringRef Name) {
  return Name.empty() ? "" : ("'" + Name + "'").str();
}

EventId Narrator::outermost(EventId Chain) const {
  while (E.Events[Chain].Inner &&
         (E.scenario(E.Events[Chain].In) || !E.Events[Chain].Op->Loc.isValid()))
    Chain = E.Events[Chain].Inner;
  return Chain;
}

EventId Narrator::written(EventId Chain) const {
  return E.Events[Chain].Written;
}

bool Narrator::onlyForwards(ir::FunctionId F) const {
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

EventId Narrator::wrapped(EventId Chain) const {
  EventId Call = outermost(Chain), Last = written(Chain);
  for (EventId Link = Call; Link != Last && E.Events[Link].Inner;) {
    bool IsImplicit = E.Events[Link].Op->has(ir::Op::Destructs);
    Link = E.Events[Link].Inner;
    if (IsImplicit || !onlyForwards(E.Events[Link].In))
      Call = Link;
  }
  return Call;
}

Site Narrator::site(EventId Link) const {
  if (!Link)
    return {};
  ir::Defined<ir::Function> In = E.Program[E.Events[Link].In];
  return {In.In, In.Item, E.Events[Link].Op};
}

std::string Narrator::callName(EventId Chain) const {
  StringRef Name = E.Events.site(Chain)->Name;
  return Name.empty() ? "the call" : quote(Name);
}

std::string Narrator::functionName(ir::FunctionId F) const {
  const ir::Function &Body = *E.Program[F];
  return Body.Is == ir::Function::Role::Lambda ? Body.Name : quote(Body.Name);
}

std::string Narrator::argumentName(EventId Chain,
                                   int8_t api::Semantics::*Which) const {
  const ir::Op &Call = *E.Events.site(Chain);
  const api::Semantics *Api = Call.Api ? &*Call.Api : E.Events[Chain].Api;
  if (!Api || Api->*Which < 0)
    return "";
  size_t Index = Api->*Which + Call.has(ir::Op::HasThis);
  return Index < Call.Args.size() ? quote(Call.Args[Index].Text) : "";
}

std::string Narrator::handleName(EventId Chain) const {
  return argumentName(Chain, &api::Semantics::Handle);
}

std::string Narrator::deviceName(EventId Chain) const {
  return argumentName(Chain, &api::Semantics::Device);
}

std::string Narrator::named(StringRef Noun, EventId Chain) const {
  std::string Name = Chain ? handleName(Chain) : "";
  return (Name.empty() ? "the " + Noun : Noun + " " + Name).str();
}

std::string Narrator::resourceName(TermId Resource) const {
  static constexpr StringLiteral Nouns[] = {"resource", "memory", "stream",
                                            "event",    "module", "function",
                                            "plan",     "handle", "resource"};
  return named(Nouns[E.Terms[Resource].Detail], E.Terms[Resource].Origin);
}

std::string Narrator::whenLeaving(const Sighting &Seen) const {
  if (E.scenario(Seen.In))
    return "after the " + functionName(Seen.In) + " is destroyed";
  return "when " + functionName(Seen.In) +
         (Seen.Route.Thrown ? " throws" : " returns");
}

Draft::Draft(const Engine &E, Check Kind, EventId Shown, const Twine &Message)
    : Narrator(E), Shown(Shown) {
  Site At = site(Shown);
  Result.Shown = {Kind, At.place(), At.Function->Name, Message.str()};
}

Draft &Draft::note(ir::FunctionId In, const ir::Location &At,
                   const Twine &Message) {
  if (At.isValid() && !E.scenario(In))
    Result.Shown.Notes.push_back(
        {Site{E.Program[In].In}.placeOf(At), Message.str()});
  return *this;
}

Draft &Draft::note(EventId Link, const Twine &Message) {
  return Link ? note(E.Events[Link].In, E.Events[Link].Op->Loc, Message)
              : *this;
}

Draft &Draft::noteCallers(EventId Chain, EventId Until) {
  unsigned Count = 0;
  for (EventId Link = outermost(Chain);
       Link != Until && E.Events[Link].Inner && Count++ < MaxCallerNotes;
       Link = E.Events[Link].Inner) {
    std::string Callee = functionName(E.Events[E.Events[Link].Inner].In);
    note(Link, E.Events[Link].Op->has(ir::Op::Destructs)
                   ? Callee + " runs here"
                   : "through this call to " + Callee);
  }
  return *this;
}

Draft &Draft::noteCall(EventId Chain, const Twine &Message) {
  if (!Chain)
    return *this;
  return noteCallers(Chain, written(Chain)).note(written(Chain), Message);
}

Draft &Draft::dependsOn(EventId Failure) {
  if (!Failure)
    return *this;
  Result.Shown.NeedsFailure = true;
  bool IsAllocation = E.Events.site(Failure)->Is == ir::Op::Allocate;
  std::string Name = IsAllocation ? "an allocation" : callName(Failure);
  Result.Shown.Message += ", if " + Name + " fails";
  return note(written(Failure), "assuming " + Name + " fails");
}

Draft &Draft::notePath(const Sighting &Seen) {
  const Trail &Route = Seen.Route;
  dependsOn(Route.Failure);
  if (Route.Branch && !Route.Thrown &&
      (!Route.Failure ||
       Route.Branch->Loc.Line != E.Events.site(Route.Failure)->Loc.Line))
    note(Seen.In, Route.Branch->Loc, "taking this branch");
  if (Route.Jump)
    note(Seen.In, Route.Jump->Loc,
         Route.Jump->Is == ir::Terminator::Catch ? "an exception is caught here"
                                                 : "jumping from here");
  return *this;
}

Draft &Draft::noteExit(const Sighting &Seen, const Twine &Without) {
  if (Seen.Route.Thrown)
    return note(outermost(Seen.Route.Thrown),
                "an exception leaves here " + Without);
  if (Seen.Route.Return)
    return note(Seen.In, Seen.Route.Return->Loc, "returning here " + Without);
  return *this;
}

Draft &Draft::cure(Remedy::Kind Is, EventId At, EventId Cause) {
  Result.Cure.Is = Is;
  Result.Cure.At = site(At);
  Result.Cure.Cause = site(Cause);
  return *this;
}

Draft &Draft::yieldsTo(Check Other, EventId Link) {
  if (Link)
    Rivals.emplace_back(Other, site(Link).place());
  return *this;
}

} // namespace cudactx::rules
