// Merges the results of one function into those of the program.

#include "engine/Schema.h"

namespace cudactx::engine {

/// Of two values for one key, the earlier stays.
template <typename Container>
static void mergeField(Container &Into, Container &Later) {
  for (auto &Entry : Later)
    Into.insert(std::move(Entry));
}

static void mergeField(ForEachIssueKind<IssueList> &Into,
                       ForEachIssueKind<IssueList> &Later) {
  auto Append = [&](auto &List) {
    llvm::append_range(std::get<std::decay_t<decltype(List)>>(Into), List);
  };
  std::apply([&](auto &...Lists) { (Append(Lists), ...); }, Later);
}

static void mergeField(llvm::MapVector<ir::Symbol, Origins> &Into,
                       llvm::MapVector<ir::Symbol, Origins> &Later) {
  for (const auto &[Holder, New] : Later) {
    Origins &Known = Into[Holder];
    for (TermId Handle : New.Handles)
      addUnique(Known.Handles, Handle);
    for (ir::Symbol Source : New.CopiedFrom)
      addUnique(Known.CopiedFrom, Source);
    for (ir::FunctionId Setter : New.GivenTo)
      addUnique(Known.GivenTo, Setter);
    Known.Unknown |= New.Unknown;
    Known.IsOutOfOrder |= New.IsOutOfOrder;
  }
}

void AnalysisResults::merge(AnalysisResults &&Later) {
  // A caller that runs the body in place knows more than the callee did.
  for (const auto &[Spawn, Current] : Later.CurrentAtSpawn)
    CurrentAtSpawn[Spawn] = Current;
  ir::detail::forEachField<AnalysisResults>([&](auto Field) {
    mergeField(this->*Field.Member, Later.*Field.Member);
  });
}

} // namespace cudactx::engine
