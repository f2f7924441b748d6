// Serialises the results for the cache.

#include "findings/ProgramResults.h"
#include "ir/Archive.h"

namespace cudactx::ir {

static constexpr auto lastOf(Of<Check>) {
  return static_cast<Check>(CheckNames.size() - 1);
}

static constexpr auto lastOf(Of<Applicability>) { return Applicability::Safe; }

static constexpr auto lastOf(Of<runner::MapEntry::Kind>) {
  return runner::MapEntry::StartedByRuntime;
}

static constexpr auto fieldsOf(Of<Place>) {
  return std::tuple(&Place::File, &Place::Offset, &Place::Line, &Place::Column);
}

static constexpr auto fieldsOf(Of<Note>) {
  return std::tuple(&Note::At, &Note::Message);
}

static constexpr auto fieldsOf(Of<RelatedCall>) {
  return std::tuple(&RelatedCall::At, &RelatedCall::Function);
}

static constexpr auto fieldsOf(Of<Edit>) {
  return std::tuple(&Edit::File, &Edit::Offset, &Edit::Length, &Edit::Text);
}

static constexpr auto fieldsOf(Of<Fix>) {
  return std::tuple(&Fix::Is, &Fix::Title, &Fix::Edits, &Fix::Notes);
}

static constexpr auto fieldsOf(Of<Finding>) {
  using T = Finding;
  return std::tuple(&T::Kind, &T::At, &T::Function, &T::Message, &T::Notes,
                    &T::Repair, &T::NeedsFailure, &T::Related, &T::IsAdvisory,
                    &T::Exits);
}

static constexpr auto fieldsOf(Of<rules::Statistics>) {
  using T = rules::Statistics;
  return std::tuple(&T::FunctionsAnalyzed, &T::ContextCalls, &T::EscapedHandles,
                    &T::MissingBodies, &T::GivenUp, &T::LimitsReached,
                    &T::Uncertain, &T::Guessed, &T::FunctionsReused,
                    &T::ForgotValues);
}

static constexpr auto fieldsOf(Of<runner::Result>) {
  return std::tuple(&runner::Result::Shown, &runner::Result::IsError);
}

static constexpr auto fieldsOf(Of<runner::Call>) {
  using T = runner::Call;
  return std::tuple(&T::At, &T::Callee, &T::Caller);
}

static constexpr auto fieldsOf(Of<runner::MapEntry>) {
  using T = runner::MapEntry;
  return std::tuple(&T::Start, &T::Is, &T::Device, &T::Variable, &T::Holders,
                    &T::Libraries, &T::Ends, &T::Escapes, &T::IsIncomplete);
}

static constexpr auto fieldsOf(Of<runner::ProgramResults>) {
  using T = runner::ProgramResults;
  return std::tuple(&T::Results, &T::Contexts, &T::Stats, &T::Explanation,
                    &T::NamesNearCuda, &T::Configurations);
}

} // namespace cudactx::ir

namespace cudactx::runner {

std::string encodeResults(const ProgramResults &O) { return ir::pack(O); }

llvm::Expected<ProgramResults> decodeResults(llvm::StringRef Bytes) {
  return ir::unpack<ProgramResults>(Bytes);
}

} // namespace cudactx::runner
