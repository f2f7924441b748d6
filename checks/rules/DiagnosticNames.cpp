// Finds the places and names by which a diagnostic refers to calls.

#include "rules/DiagnosticNames.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace cudactx::rules {

static std::string quote(StringRef Name) {
  return Name.empty() ? "" : ("'" + Name + "'").str();
}

ChainId DiagnosticNames::outermost(ChainId Chain) const {
  while (E.Chains[Chain].Inner &&
         (E.scenario(E.Chains[Chain].In) || !E.Chains[Chain].Op->Loc.isValid()))
    Chain = E.Chains[Chain].Inner;
  return Chain;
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
  if (Body.IsModuleBody)
    return Body.Is == ir::Function::Role::Main ? "the script" : "the module";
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
  if (E.Chains.isImport(Chain))
    return "the context of " + callName(Chain);
  std::string Name = Chain ? handleName(Chain) : "";
  return (Name.empty() ? "the " + Noun : Noun + " " + Name).str();
}

std::string DiagnosticNames::resourceName(TermId Resource) const {
  static constexpr StringLiteral Nouns[] = {"resource", "memory", "stream",
                                            "event",    "module", "function",
                                            "plan",     "handle", "resource"};
  return named(Nouns[E.Terms[Resource].Detail], E.Terms[Resource].Origin);
}

std::string DiagnosticNames::whenLeaving(const Witness &Path) const {
  if (E.scenario(Path.In))
    return "after the " + functionName(Path.In) + " is destroyed";
  const char *Leaves = Path.Trace.Thrown ? " throws" : " returns";
  if (Path.Trace.Thrown && isPython(Path.In))
    Leaves = exitsProcess(Path.Trace.Thrown) ? " exits" : " raises";
  else if (E.Program[Path.In]->IsModuleBody)
    Leaves = " ends";
  return "when " + functionName(Path.In) + Leaves;
}

} // namespace cudactx::rules
