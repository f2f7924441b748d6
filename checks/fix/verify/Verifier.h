// Verifies a plan by analysing the part of the program that it bears on, with
// the plan applied and every check on.

#ifndef CUDACTX_FIX_VERIFY_VERIFIER_H
#define CUDACTX_FIX_VERIFY_VERIFIER_H

#include "fix/Fix.h"
#include "fix/Plan.h"
#include "llvm/ADT/SetVector.h"

namespace cudactx::fix {

/// A plan, and the diagnostic that it is for.
struct Attempt {
  const FixPlan *Plan;
  size_t Target;
};

class Verifier {
public:
  Verifier(const Program &Prog, const rules::Report &Report,
           const rules::Settings &Options, VerdictCache &Known);

  /// Verifies the plans together.
  const Verdict &verify(llvm::ArrayRef<Attempt> Together);
  /// Whether either plan changes a function that the other bears on.
  bool interact(const Attempt &A, const Attempt &B);

private:
  using Slice = llvm::SetVector<ir::FunctionId>;

  void addRelatives(Slice &Functions) const;
  Slice sliceFor(llvm::ArrayRef<Attempt> Together) const;
  const rules::Report &analyzeUnfixed(const ir::Program::Subset &Functions);
  Verdict compare(const ir::Program::Subset &Old, const rules::Report &After,
                  llvm::ArrayRef<Attempt> Together);
  std::optional<Note> findGuessedQuery(const FixPlan &Plan,
                                       ir::Program::Subset Old,
                                       ir::Program::Subset New);

  const Program &Prog;
  const rules::Report &Report;
  rules::Settings Options;
  VerdictCache &Known;
  llvm::DenseMap<const ir::Function *, ir::FunctionId> Ids;
  std::vector<std::vector<ir::FunctionId>> Callers;
  /// The reports of slices with no fix, by their functions.
  std::map<std::vector<ir::FunctionId>, rules::Report> UnfixedReports;
  /// How many more operations may be analysed.
  size_t Budget;
};

} // namespace cudactx::fix

#endif // CUDACTX_FIX_VERIFY_VERIFIER_H
