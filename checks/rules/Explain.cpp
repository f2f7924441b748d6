// Gathers, for --explain, what the engine and the checks made of a line.

#include "rules/Explain.h"

using namespace llvm;

namespace cudactx::rules {

namespace {
class Explainer {
public:
  Explainer(const CheckContext &C, const SourceLine &Line) : C(C), Line(Line) {}

  void explainCall(ir::FunctionId In, const ir::Op &Call);
  void explainFunction(ir::FunctionId F);
  void explainChecks(const Selection &Chosen);

  std::vector<Note> Notes;

private:
  void add(const Place &At, const Twine &Message);
  void add(const Twine &Prefix, const Uncertainty &Why) {
    add(C.place(Why.In, *Why.At), Prefix + describe(Why.Why));
  }
  std::optional<Place> findOnLine(ChainId Chain) const;

  const CheckContext &C;
  const SourceLine &Line;
};
} // namespace

void Explainer::add(const Place &At, const Twine &Message) {
  Note New{At, Message.str()};
  if (none_of(Notes, [&](const Note &Old) {
        return Old.At == At && Old.Message == New.Message;
      }))
    Notes.push_back(std::move(New));
}

std::optional<Place> Explainer::findOnLine(ChainId Chain) const {
  for (ChainId Link = C.outermost(Chain); Link; Link = C.Chains[Link].Inner)
    if (Place At = C.site(Link).place(); Line.contains(At))
      return At;
  return std::nullopt;
}

void Explainer::explainCall(ir::FunctionId In, const ir::Op &Call) {
  std::string Name = Call.Name.empty() ? "this call" : "'" + Call.Name + "'";
  add(C.place(In, Call.Loc),
      Name + " in " + C.functionName(In) +
          (Call.Api ? " is a CUDA call" : " leads to CUDA calls"));
  if (ChainId Partner = C.E.Results.Partners.lookup(&Call))
    add(C.site(C.outermost(Partner)).place(),
        "on at least one path it is paired with this " + C.callName(Partner));
}

void Explainer::explainFunction(ir::FunctionId F) {
  std::string Name = C.functionName(F);
  if (const Uncertainty *Why = C.E.summary(F).WhyGivenUp)
    return add("nothing in " + Name + " is reported, as it was given up on: ",
               *Why);
  for (const auto &[Key, Reached] : C.E.Results.LimitsReached)
    if (Key.first == F)
      add("the analysis of " + Name + " reached the ", *Reached);
  for (const auto &[Key, Assumed] : C.E.Results.Assumptions)
    if (Key.first == F)
      add("the paths of " + Name + " were chosen by the ", *Assumed);
}

void Explainer::explainChecks(const Selection &Chosen) {
  for (const auto &[D, Why] : Chosen.Withheld) {
    const Finding &F = D->Result.Shown;
    if (!Line.isPartOf(F))
      continue;
    add(F.At, "not reported, as it is uncertain: " + F.Message + " [" +
                  checkName(F.Kind) + "]");
    add("", *Why);
  }
  for (const Dismissal &Passed : C.Dismissals) {
    std::optional<Place> At = findOnLine(Passed.Call);
    // One path can be exempt while another is reported.
    if (At && none_of(Chosen.Diagnostics, [&](const Diagnostic &D) {
          return D.Shown.Kind == Passed.By && D.Shown.At == *At;
        }))
      add(*At, "not reported by " + checkName(Passed.By) + ": " +
                   Passed.Why.describe());
  }
}

std::vector<Note> explain(const CheckContext &C, const Selection &Chosen,
                          const SourceLine &Line) {
  Explainer Out(C, Line);
  SmallVector<ir::FunctionId> Functions;
  for (ir::FunctionId F : C.E.Graph.order()) {
    ir::Defined<ir::Function> Body = C.E.Program[F];
    for (const ir::Block &B : Body->Blocks)
      for (const ir::Op &Op : B.Ops)
        if (Op.Loc.Line == Line.Number && Line.contains(C.place(F, Op.Loc)) &&
            C.E.Graph.reachesCuda(Body.In, Op)) {
          Out.explainCall(F, Op);
          addUnique(Functions, F);
        }
  }
  if (Functions.empty())
    return {};
  Out.explainChecks(Chosen);
  for (ir::FunctionId F : Functions)
    Out.explainFunction(F);
  return std::move(Out.Notes);
}

} // namespace cudactx::rules
