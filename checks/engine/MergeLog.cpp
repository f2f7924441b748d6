// Finds the merges that may have invented a path which matters.

#include "engine/MergeLog.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::engine {

static void unite(MergeLog::Sources &Into, ArrayRef<TermId> More) {
  if (More.empty())
    return;
  if (Into.empty())
    return Into.assign(More.begin(), More.end());
  MergeLog::Sources Both;
  std::set_union(Into.begin(), Into.end(), More.begin(), More.end(),
                 std::back_inserter(Both));
  Into = std::move(Both);
}

MergeLog::Sources MergeLog::sourcesOf(TermId T) const {
  Sources Found;
  if (!Imprecise.empty())
    addSources(T, Found);
  return Found;
}

void MergeLog::addSources(TermId T, Sources &Found) const {
  if (auto It = Imprecise.find(T); It != Imprecise.end())
    unite(Found, It->second);
  if (Terms[T].Is == Term::Binary)
    for (TermId Operand : {Terms[T].Left, Terms[T].Right})
      addSources(Operand, Found);
}

void MergeLog::addFact(Entry &Merge, TermId Subject) {
  Sources From = sourcesOf(Subject);
  if (From.empty())
    Imprecise[Subject] = From = {Subject};
  for (TermId Source : From)
    addUnique(Merge.Lost, Source);
}

void MergeLog::addCell(Entry &Merge, TermId Address, TermId Merged, TermId A,
                       TermId B) {
  Sources From = Imprecise.lookup(Merged);
  unite(From, Address);
  for (TermId Value : {A, B})
    addSources(Value, From);
  Imprecise[Merged] = std::move(From);
  addUnique(Merge.Lost, Address);
}

void MergeLog::commit(Entry Merge) {
  if (Merge.Lost.size() > (Merge.IsInexact ? 0 : 1))
    Entries.push_back(std::move(Merge));
}

bool MergeLog::noteTest(TermId T) {
  Sources From = sourcesOf(T);
  Tested.insert(From.begin(), From.end());
  return !From.empty();
}

void MergeLog::noteDecisive(TermId T) {
  Sources From = sourcesOf(T);
  Decisive.insert(From.begin(), From.end());
}

void MergeLog::findInputs(std::vector<TermId> &Found) const {
  for (const Entry &Merge : Entries)
    for (TermId Source : Merge.Lost)
      if (Terms.isInput(Source) && !Terms[Source].isPart())
        addUnique(Found, Source);
}

bool MergeLog::refine(Refinement &Next) const {
  if (Decisive.empty())
    return false;
  bool Mattered = false;
  DenseSet<TermId> Protect;
  for (const Entry &Merge : Entries) {
    auto IsTested = [&](TermId Source) { return Tested.contains(Source); };
    if (count_if(Merge.Lost, IsTested) < (Merge.IsInexact ? 1 : 2))
      continue;
    for (TermId Source : Merge.Lost) {
      if (!Decisive.contains(Source))
        continue;
      Mattered = true;
      if (Merge.Callee != ir::NoFunction)
        Next.Inlined.insert(Merge.Callee);
      else
        Protect.insert(Source);
    }
  }
  // The sign is tried first, since it keeps fewer paths apart.
  for (TermId Source : Protect) {
    Refinement::Precision &Kept = Next.Protected[Source];
    Kept = Kept == Refinement::Any ? Refinement::Sign : Refinement::Exact;
  }
  return Mattered;
}

} // namespace cudactx::engine
