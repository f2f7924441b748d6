// The fields of all that the analysis of a function yields, for the cache. A
// field that is left out here does not compile. Only the build that wrote an
// entry reads it, so these may change freely.

#ifndef CUDACTX_ENGINE_SCHEMA_H
#define CUDACTX_ENGINE_SCHEMA_H

#include "engine/AnalysisResults.h"
#include "engine/Summary.h"
#include "ir/Archive.h"

namespace cudactx::engine {

/// What the 32-bit integers in a field stand for, which their type does not
/// tell. A map takes a std::pair of these.
struct AsTerm {};
struct AsChain {};
struct AsFunction {};
struct AsNumber {};
/// The field has no such integer, except in a struct that is listed here.
struct Plain {};

template <typename Tag, typename Pointer> struct Tagged {
  Pointer Member;
};

/// Stands for the fields of a base class.
template <typename T> struct Base {};

template <typename Tag = Plain, typename Pointer>
constexpr Tagged<Tag, Pointer> field(Pointer Member) {
  return {Member};
}
template <typename P> constexpr auto term(P M) { return field<AsTerm>(M); }
template <typename P> constexpr auto chain(P M) { return field<AsChain>(M); }
template <typename P> constexpr auto number(P M) { return field<AsNumber>(M); }
template <typename P> constexpr auto function(P M) {
  return field<AsFunction>(M);
}

// States and summaries.

constexpr auto fieldsOf(ir::Of<Range>) {
  using T = Range;
  return std::tuple(field(&T::Low), field(&T::High), field(&T::NonZero));
}

constexpr auto fieldsOf(ir::Of<Fact>) {
  return std::tuple(term(&Fact::Subject), field(&Fact::Values));
}

constexpr auto fieldsOf(ir::Of<Facts>) {
  return std::tuple(field(&Facts::List));
}

constexpr auto fieldsOf(ir::Of<Cell>) {
  return std::tuple(term(&Cell::Address), term(&Cell::Value));
}

constexpr auto fieldsOf(ir::Of<Memory>) {
  return std::tuple(field(&Memory::Cells));
}

constexpr auto fieldsOf(ir::Of<Obligation>) {
  using T = Obligation;
  return std::tuple(term(&T::Handle), chain(&T::Call), chain(&T::Blame),
                    chain(&T::Suspect), field(&T::Worked), field(&T::Unsure));
}

constexpr auto fieldsOf(ir::Of<StackEntry>) {
  using T = StackEntry;
  return std::tuple(Base<Obligation>(), chain(&T::CoveredBy),
                    chain(&T::CoveredBySuspect), field(&T::WasPushedAgain));
}

constexpr auto fieldsOf(ir::Of<OwnedRef>) {
  using T = OwnedRef;
  return std::tuple(Base<Obligation>(), term(&T::Companion),
                    chain(&T::Overwritten), field(&T::Escaped),
                    field(&T::WasCurrent), field(&T::Repeated),
                    field(&T::Once));
}

constexpr auto fieldsOf(ir::Of<CallerEffect>) {
  using T = CallerEffect;
  return std::tuple(
      field(&T::Is), term(&T::Subject), chain(&T::Call), field(&T::Where),
      term(&T::Previous), chain(&T::ConsumingCall), chain(&T::Failed),
      field(&T::Unsure), field(&T::OpaqueBefore), field(&T::HasContextToPop),
      field(&T::MayPopSet), field(&T::AfterOwn), field(&T::AfterWork),
      field(&T::Restores), field(&T::Disputed), field(&T::IsBusy),
      field(&T::HasWaited));
}

constexpr auto fieldsOf(ir::Of<OwnershipState>) {
  using T = OwnershipState;
  return std::tuple(field(&T::Stack), term(&T::Base), field(&T::Held),
                    field(&T::CallerEffects));
}

constexpr auto fieldsOf(ir::Of<Invalidation>) {
  using T = Invalidation;
  return std::tuple(term(&T::Victim), chain(&T::Cause), term(&T::UnlessHeld));
}

constexpr auto fieldsOf(ir::Of<UncheckedResult>) {
  return std::tuple(chain(&UncheckedResult::Call),
                    field(&UncheckedResult::Failed));
}

constexpr auto fieldsOf(ir::Of<PathTrace>) {
  using T = PathTrace;
  return std::tuple(chain(&T::Failure), number(&T::FailureCount),
                    field(&T::Recovered), chain(&T::FailedCleanup),
                    chain(&T::FailedToSet), chain(&T::DriverGone),
                    chain(&T::FailedProbe), field(&T::Branch),
                    field(&T::BranchTaken), field(&T::Jump), field(&T::Return),
                    chain(&T::Thrown), chain(&T::Exception));
}

constexpr auto fieldsOf(ir::Of<History>) {
  using T = History;
  return std::tuple(
      field(&T::Unknown), field(&T::DidWork), field(&T::RuntimeHoldsPrimary),
      field(&T::PrimaryIsActive), field(&T::PoppedOwn), field(&T::ReleasedOwn),
      field(&T::PushedNull), chain(&T::SymbolAccess), chain(&T::KernelLaunch),
      chain(&T::LastSet), field(&T::WorkedSinceSet), chain(&T::Restored),
      chain(&T::RestoredBy), chain(&T::PinnedEarly));
}

constexpr auto fieldsOf(ir::Of<DeviceUse>) {
  using T = DeviceUse;
  return std::tuple(chain(&T::Call), term(&T::OfHandle), term(&T::OfCall));
}

constexpr auto fieldsOf(ir::Of<DeviceQuery>) {
  return std::tuple(chain(&DeviceQuery::Call), term(&DeviceQuery::Device));
}

constexpr auto fieldsOf(ir::Of<ProcessState>) {
  using T = ProcessState;
  return std::tuple(chain(&T::Init), chain(&T::Fork),
                    chain(&T::InitBeforeFork));
}

constexpr auto fieldsOf(ir::Of<ExitHandler>) {
  using T = ExitHandler;
  return std::tuple(function(&T::Function), chain(&T::Call),
                    field(&T::Variable), field(&T::IsThreadLocal),
                    field(&T::IsInTime), field(&T::MayBeInTime),
                    field(&T::IsPartial));
}

constexpr auto fieldsOf(ir::Of<ExitHandlers>) {
  using T = ExitHandlers;
  return std::tuple(field(&T::List), field(&T::DriverStarted),
                    field(&T::DriverMayHaveStarted));
}

constexpr auto fieldsOf(ir::Of<ContextSwap>) {
  using T = ContextSwap;
  return std::tuple(chain(&T::By), field(&T::Height), field(&T::ResetsCaller));
}

constexpr auto fieldsOf(ir::Of<Leftovers>) {
  using T = Leftovers;
  return std::tuple(term(&T::Allocated), term(&T::BusyStream),
                    term(&T::BusyContext), field(&T::HasWaited),
                    chain(&T::LastEnd));
}

constexpr auto fieldsOf(ir::Of<State>) {
  using T = State;
  return std::tuple(
      field(&T::Store), field(&T::Known), field(&T::Owned),
      field(&T::Invalidated), term(&T::Freed), field(&T::Unchecked),
      field(&T::Guesses), field(&T::Undone), field(&T::EscapedInputs),
      field(&T::DeviceUses), field(&T::Asked), field(&T::Process),
      field(&T::AtExit), field(&T::Swap), field(&T::Left), field(&T::Past),
      field(&T::Trace), term(&T::FailedStatus), chain(&T::Fatal),
      chain(&T::Broke), chain(&T::ResetUnderHolder), chain(&T::ConsumingCall),
      term(&T::RelayedVerdict), field(&T::Leaves), field(&T::LooksFailed));
}

constexpr auto fieldsOf(ir::Of<Requirement>) {
  using T = Requirement;
  return std::tuple(
      field(&T::Is), chain(&T::Call), term(&T::Subject), term(&T::Other),
      chain(&T::Cause), chain(&T::Failure), field(&T::MayHaveContext),
      field(&T::BringsContext), field(&T::AfterRetain), chain(&T::SwappedBy),
      field(&T::Conditions), field(&T::After), field(&T::Unknown));
}

constexpr auto fieldsOf(ir::Of<Summary>) {
  using T = Summary;
  return std::tuple(
      field(&T::Is), field(&T::WhyGivenUp), chain(&T::StackFault),
      field(&T::Outcomes), term(&T::ResultCell), field(&T::CutLoop),
      term(&T::Imprecise), term(&T::DroppedStores), field(&T::Requirements),
      term(&T::DroppedRequirements), field(&T::MissesDeviceWork),
      term(&T::Escapes), term(&T::Callbacks), term(&T::Frees),
      term(&T::CopyTargets), field(&T::IsProductive), number(&T::FreedKinds));
}

// Issues.

constexpr auto fieldsOf(ir::Of<Witness>) {
  using T = Witness;
  return std::tuple(function(&T::In), field(&T::Trace), field(&T::Unknown));
}

template <typename Kind> constexpr auto fieldsOf(ir::Of<Issue<Kind>>) {
  return std::tuple(Base<Kind>(), Base<Witness>());
}

constexpr auto fieldsOf(ir::Of<RuntimeWork>) {
  using T = RuntimeWork;
  return std::tuple(chain(&T::Call), term(&T::Context), chain(&T::Start),
                    chain(&T::LostState));
}

constexpr auto fieldsOf(ir::Of<SwappedContext>) {
  using T = SwappedContext;
  return std::tuple(chain(&T::Destroy), chain(&T::Call), term(&T::Context));
}

constexpr auto fieldsOf(ir::Of<UseAfterEnd>) {
  using T = UseAfterEnd;
  return std::tuple(chain(&T::Use), chain(&T::End), term(&T::Victim));
}

constexpr auto fieldsOf(ir::Of<EmptyStack>) {
  using T = EmptyStack;
  return std::tuple(chain(&T::Call), chain(&T::Retain), field(&T::AfterPop));
}

constexpr auto fieldsOf(ir::Of<UnusedRetain>) {
  return std::tuple(chain(&UnusedRetain::Call), chain(&UnusedRetain::Retain));
}

constexpr auto fieldsOf(ir::Of<WrongContext>) {
  using T = WrongContext;
  return std::tuple(chain(&T::Call), term(&T::Resource), term(&T::Context));
}

constexpr auto fieldsOf(ir::Of<ContextEnd>) {
  using T = ContextEnd;
  return std::tuple(chain(&T::Call), term(&T::Handle), chain(&T::Start),
                    field(&T::Where), field(&T::WasDestroyedBefore),
                    field(&T::WasReplaced), field(&T::WasSetEarlier),
                    field(&T::IsTested), field(&T::IsExact));
}

constexpr auto fieldsOf(ir::Of<NullEnd>) {
  return std::tuple(chain(&NullEnd::Call));
}

constexpr auto fieldsOf(ir::Of<Cleanup>) {
  return std::tuple(chain(&Cleanup::End), term(&Cleanup::Resource));
}

constexpr auto fieldsOf(ir::Of<StateChange>) {
  return std::tuple(chain(&StateChange::Call), term(&StateChange::Context));
}

constexpr auto fieldsOf(ir::Of<IdentityUse>) {
  using T = IdentityUse;
  return std::tuple(function(&T::Function), field(&T::At), term(&T::Handle));
}

constexpr auto fieldsOf(ir::Of<AliveTogether>) {
  return std::tuple(chain(&AliveTogether::Create),
                    chain(&AliveTogether::Earlier));
}

constexpr auto fieldsOf(ir::Of<NeedsCreated>) {
  using T = NeedsCreated;
  return std::tuple(chain(&T::Call), chain(&T::Create),
                    field(&T::SwapsForOwnPrimary));
}

constexpr auto fieldsOf(ir::Of<HandleEscape>) {
  using T = HandleEscape;
  return std::tuple(chain(&T::Start), field(&T::IsLent), field(&T::Where));
}

constexpr auto fieldsOf(ir::Of<ResetUnderHolder>) {
  using T = ResetUnderHolder;
  return std::tuple(chain(&T::Reset), chain(&T::Retain), chain(&T::Work));
}

constexpr auto fieldsOf(ir::Of<WrongRelease>) {
  using T = WrongRelease;
  return std::tuple(chain(&T::Release), chain(&T::Retain),
                    term(&T::RetainedDevice), field(&T::RuntimeHolds));
}

constexpr auto fieldsOf(ir::Of<WrongDevice>) {
  using T = WrongDevice;
  return std::tuple(chain(&T::Call), term(&T::Resource), chain(&T::Selection),
                    field(&T::InSomeRound));
}

constexpr auto fieldsOf(ir::Of<Activation>) {
  using T = Activation;
  return std::tuple(chain(&T::Call), term(&T::Context), field(&T::Restores),
                    field(&T::IsInLoop));
}

constexpr auto fieldsOf(ir::Of<CoveredWork>) {
  return std::tuple(chain(&CoveredWork::Call));
}

constexpr auto fieldsOf(ir::Of<PinBeforeSelection>) {
  return std::tuple(chain(&PinBeforeSelection::Pin),
                    chain(&PinBeforeSelection::Selection));
}

constexpr auto fieldsOf(ir::Of<QueryOfOtherDevice>) {
  return std::tuple(chain(&QueryOfOtherDevice::Call),
                    field(&QueryOfOtherDevice::Earlier));
}

constexpr auto fieldsOf(ir::Of<NextSelection>) {
  return std::tuple(chain(&NextSelection::Call),
                    field(&NextSelection::AfterWork));
}

constexpr auto fieldsOf(ir::Of<CallAfterFork>) {
  using T = CallAfterFork;
  return std::tuple(chain(&T::Call), chain(&T::Fork), chain(&T::Init));
}

constexpr auto fieldsOf(ir::Of<HostCallback>) {
  return std::tuple(chain(&HostCallback::Call),
                    function(&HostCallback::Function));
}

constexpr auto fieldsOf(ir::Of<MissingRestore>) {
  return std::tuple(chain(&MissingRestore::Set),
                    chain(&MissingRestore::Restore));
}

constexpr auto fieldsOf(ir::Of<Leak>) {
  using T = Leak;
  return std::tuple(chain(&T::Start), term(&T::Handle), chain(&T::Undo),
                    field(&T::IsCovered), field(&T::IsLatent));
}

constexpr auto fieldsOf(ir::Of<MissingPop>) {
  using T = MissingPop;
  return std::tuple(Base<Leak>(), chain(&T::CoveredBy),
                    field(&T::HandleIsKept));
}

constexpr auto fieldsOf(ir::Of<LostRef>) {
  using T = LostRef;
  return std::tuple(Base<Leak>(), chain(&T::Overwrite), field(&T::IsRepeated));
}

constexpr auto fieldsOf(ir::Of<LeftPushed>) {
  using T = LeftPushed;
  return std::tuple(Base<Leak>(), field(&T::Worked), field(&T::OwnsContext),
                    field(&T::HandleIsKept), field(&T::ContextIsDestroyed),
                    chain(&T::SecondPush));
}

constexpr auto fieldsOf(ir::Of<LeftHeld>) {
  using T = LeftHeld;
  return std::tuple(Base<Leak>(), field(&T::Worked), field(&T::HandleIsKept),
                    field(&T::IsCurrent), field(&T::ResourcesAreKept),
                    field(&T::IsRepeated), field(&T::RunsOnce),
                    term(&T::FreedCompanion));
}

constexpr auto fieldsOf(ir::Of<Unmatched>) {
  using T = Unmatched;
  return std::tuple(chain(&T::Call), chain(&T::Meant), chain(&T::ConsumingCall),
                    field(&T::AfterOwn), field(&T::AfterWork),
                    field(&T::Disputed), field(&T::HasNoCaller));
}

constexpr auto fieldsOf(ir::Of<UnmatchedPop>) {
  return std::tuple(Base<Unmatched>());
}

constexpr auto fieldsOf(ir::Of<UnmatchedRelease>) {
  using T = UnmatchedRelease;
  return std::tuple(Base<Unmatched>(), term(&T::Device),
                    field(&T::RuntimeHolds));
}

// The other results.

constexpr auto fieldsOf(ir::Of<Origins>) {
  using T = Origins;
  return std::tuple(term(&T::Handles), field(&T::CopiedFrom),
                    function(&T::GivenTo), field(&T::Unknown),
                    field(&T::IsOutOfOrder));
}

constexpr auto fieldsOf(ir::Of<Debt::Exit>) {
  using T = Debt::Exit;
  return std::tuple(field(&T::At), field(&T::IsAlways), field(&T::IsFaulty));
}

constexpr auto fieldsOf(ir::Of<Debt>) {
  using T = Debt;
  return std::tuple(field(&T::Exits), field(&T::Undos), field(&T::IsHandedOn),
                    field(&T::IsSkippedByException));
}

constexpr auto fieldsOf(ir::Of<AnalysisResults>) {
  using T = AnalysisResults;
  return std::tuple(
      field(&T::Issues), field(&T::Holders),
      field<std::pair<Plain, AsChain>>(&T::Partners), field(&T::PairedByCaller),
      field(&T::ReliedOn), field(&T::KeptInGlobal),
      field<std::pair<AsFunction, Plain>>(&T::KeptInGlobalBy),
      field<std::pair<Plain, AsChain>>(&T::StackFaults),
      field<std::pair<Plain, AsChain>>(&T::PoppedOutOfOrder),
      function(&T::PassedUnderContext),
      field<std::pair<AsChain, Plain>>(&T::MadeOnUnknownDevice),
      field<std::pair<AsChain, AsChain>>(&T::MadeUnder),
      field(&T::UsesOwnMemory),
      field<std::pair<Plain, AsChain>>(&T::CurrentAtSpawn), field(&T::Debts),
      field(&T::WorkFollows), field(&T::FreedSites), field(&T::FreedTooLate),
      field<std::pair<Plain, AsTerm>>(&T::ResourceHolders),
      field(&T::FreedHolders),
      field<std::pair<Plain, AsTerm>>(&T::FreedAfterLoop),
      field(&T::FreedInLoop), field(&T::CreatesInLoop),
      field<std::pair<std::pair<AsFunction, AsNumber>, Plain>>(
          &T::LimitsReached),
      field<std::pair<std::pair<AsFunction, AsNumber>, Plain>>(
          &T::Assumptions));
}

constexpr auto fieldsOf(ir::Of<FunctionResults>) {
  using T = FunctionResults;
  return std::tuple(Base<AnalysisResults>(),
                    field<std::pair<std::pair<AsFunction, Plain>,
                                    std::pair<AsFunction, Plain>>>(&T::Calls),
                    field<std::pair<AsFunction, Plain>>(&T::MissedCallees),
                    function(&T::Repeated));
}

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_SCHEMA_H
