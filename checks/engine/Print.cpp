// Writes terms, states and summaries as text, for tests and debugging.

#include "engine/Print.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudactx::engine {

namespace {
class Printer {
public:
  Printer(const Engine &E, raw_ostream &OS) : E(E), OS(OS) {}
  void print(ir::FunctionId F);

private:
  std::string name(ir::Symbol Id) const;
  std::string chain(ChainId Chain) const;
  std::string term(TermId Id) const;
  std::string conditions(ArrayRef<Fact> Known) const;
  void print(const State &Outcome, TermId ResultCell);

  const Engine &E;
  raw_ostream &OS;
};
} // namespace

std::string Printer::name(ir::Symbol Id) const {
  for (const ir::Unit *U : E.Program.units())
    if (auto It = U->Names.find(Id); It != U->Names.end())
      return It->second;
  return Id < ir::FirstHashedSymbol ? "#" + std::to_string(Id) : "?";
}

/// The lines of the calls, from the outside in.
std::string Printer::chain(ChainId Chain) const {
  std::string Text;
  for (; Chain; Chain = E.Chains[Chain].Inner)
    Text += "@" + std::to_string(E.Chains[Chain].Op->Loc.Line);
  return Text;
}

std::string Printer::term(TermId Id) const {
  static constexpr StringRef Kinds[] = {
      "unknown",  "",         "default-device",
      "function", "local",    "",
      "heap",     "",         "",
      "param",    "",         "entry-device",
      "entry",    "",         "applied",
      "opaque",   "result",   "status",
      "verdict",  "active",   "saved-device",
      "child",    "created",  "green",
      "primary",  "bound",    "home",
      "retained", "attached", "borrowed",
      "resource"};
  const Term &T = E.Terms[Id];
  switch (T.Is) {
  case Term::Constant:
    return std::to_string(T.Number);
  case Term::Global:
    return name(T.Number);
  case Term::Field:
    return term(T.Left) + "." + name(T.Number);
  case Term::Element:
    return term(T.Left) + "[" + term(T.Right) + "]";
  case Term::Initial:
    return "*(" + term(T.Left) + ")";
  case Term::Binary:
    return "(" + term(T.Left) + " " +
           ir::operatorName(static_cast<ir::Operator>(T.Detail)).str() + " " +
           term(T.Right) + ")";
  case Term::Parameter:
  case Term::EntryStack:
  case Term::Opaque:
    return Kinds[T.Is].str() + std::to_string(T.Number) + chain(T.Origin);
  default:
    return Kinds[T.Is].str() + chain(T.Origin) +
           (T.Left ? "(" + term(T.Left) + ")" : "");
  }
}

std::string Printer::conditions(ArrayRef<Fact> Known) const {
  std::string Text;
  for (auto [Subject, Values] : Known) {
    Text += (Text.empty() ? " if " : ", ") + term(Subject);
    if (Values.Low == Values.High) {
      Text += " == " + std::to_string(Values.Low);
      continue;
    }
    if (Values.Low != INT64_MIN)
      Text += " >= " + std::to_string(Values.Low);
    if (Values.High != INT64_MAX)
      Text += " <= " + std::to_string(Values.High);
    if (Values.NonZero && Values.Low < 0 && Values.High > 0)
      Text += " != 0";
  }
  return Text;
}

void Printer::print(const State &Outcome, TermId ResultCell) {
  static constexpr StringRef Exits[] = {"returns", "throws", "ends"};
  static constexpr StringRef Effects[] = {
      "pops", "sets", "binds", "destroys", "detaches", "releases", "resets"};
  OS << "  " << Exits[static_cast<size_t>(Outcome.Leaves)];
  if (TermId Result = Outcome.Store.find(ResultCell))
    OS << ' ' << term(Result);
  if (Outcome.Trace.Failure)
    OS << " after failure" << chain(Outcome.Trace.Failure);
  OS << conditions(Outcome.Known.List) << '\n';
  for (const OwnedRef &H : Outcome.Owned.Held)
    OS << "    holds " << term(H.Handle) << '\n';
  for (const CallerEffect &Effect : Outcome.Owned.CallerEffects)
    OS << "    " << Effects[Effect.Is] << chain(Effect.Call)
       << (Effect.Subject ? " " + term(Effect.Subject) : "") << '\n';
  for (const StackEntry &Entry : Outcome.Owned.Stack)
    OS << "    pushes" << chain(Entry.Call) << ' ' << term(Entry.Handle)
       << '\n';
  for (auto [Address, Value] : Outcome.Store.Cells)
    if (Address != ResultCell)
      OS << "    stores " << term(Value) << " at " << term(Address) << '\n';
}

void Printer::print(ir::FunctionId F) {
  static constexpr StringRef Verbs[] = {"runs in",
                                        "uses",
                                        "places",
                                        "uses released",
                                        "needs the device of",
                                        "works on",
                                        "calls CUDA",
                                        "queues"};
  const Summary &S = E.summary(F);
  OS << (E.scenario(F) ? "scenario " : "summary ") << E.Program[F]->Name
     << (S.Is == Summary::GivenUp ? " (given up)\n" : "\n");
  for (const State &Outcome : S.Outcomes)
    print(Outcome, S.ResultCell);
  for (const Requirement &Required : S.Requirements)
    OS << "  call" << chain(Required.Call) << ' ' << Verbs[Required.Is] << ' '
       << term(Required.Subject) << conditions(Required.Conditions) << '\n';
}

void printSummaries(const Engine &E, raw_ostream &OS) {
  for (ir::FunctionId F = 0; F < E.Program.size(); ++F)
    if (E.Graph.reachesCuda(F))
      Printer(E, OS).print(F);
}

} // namespace cudactx::engine
