// Sets of uncertainties, and their descriptions.

#include "model/Uncertainty.h"
#include "llvm/ADT/bit.h"

using namespace llvm;

namespace cudactx::model {

static std::string describe(Cause C) {
  switch (C) {
  case Cause::OpaqueCall:
    return "this function has no body in sight, and may acquire a context or "
           "make one current";
  case Cause::OpaqueDestructor:
    return "this destructor has no body in sight, and may pop or release";
  case Cause::IndirectCall:
    return "the target of this call is unknown, and may push, pop or release";
  case Cause::StaticInitializer:
    return "this initializer makes CUDA calls before 'main'";
  case Cause::BrokenFunction:
    return "this function has an error, or code that cannot be followed";
  case Cause::Escape:
    return "the handle goes out of sight here";
  case Cause::UnknownHandle:
    return "it is unknown which context this call is given";
  case Cause::LongLoop:
    return "this loop runs more often than it was followed";
  case Cause::LossyMerge:
    return "paths were merged here that keep the handle in different places";
  case Cause::FailedCleanup:
    return "this clean-up has failed, after which nothing counts as a leak";
  case Cause::DriverGone:
    return "this call shows that the driver has shut down, so nothing is left "
           "to undo";
  case Cause::Fork:
    return "a forked child must not give back what its parent holds";
  case Cause::NullStore:
    return "the path stores through a null pointer here";
  case Cause::AsksCurrent:
    return "this call asks what is current, so the function may be meant to "
           "work with whatever its caller has";
  case Cause::OtherFault:
    return "this call was meant to undo it, and is at fault itself";
  }
  llvm_unreachable("unknown cause");
}

std::string describe(Uncertainty::Reason Why) {
  return std::visit([](auto Reason) { return describe(Reason); }, Why);
}

/// The position of the lowest aspect in the set.
static unsigned firstOf(Aspect Some) {
  assert(Some != Aspect::None && "the set is empty");
  return countr_zero(to_underlying(Some));
}

static Aspect withoutFirst(Aspect Some) {
  return Some & ~static_cast<Aspect>(1U << firstOf(Some));
}

void UncertaintySet::add(const Uncertainty *U, Aspect As) {
  if (!U)
    return;
  for (Aspect New = As & ~Affected; New != Aspect::None;
       New = withoutFirst(New))
    First[firstOf(New)] = U;
  Affected |= As;
}

void UncertaintySet::join(const UncertaintySet &Other, Aspect Except) {
  Aspect Added = Other.Affected & ~Except;
  for (Aspect New = Added & ~Affected; New != Aspect::None;
       New = withoutFirst(New))
    First[firstOf(New)] = Other.First[firstOf(New)];
  Affected |= Added;
}

const Uncertainty *UncertaintySet::find(Aspect Premises) const {
  Aspect Both = Affected & Premises;
  return Both == Aspect::None ? nullptr : First[firstOf(Both)];
}

const Uncertainty *UncertaintyTable::get(const Uncertainty &U) {
  assert(U.At && U.Affects != Aspect::None && "it needs a place and an effect");
  uint32_t Reason =
      std::visit([](auto Why) { return static_cast<uint32_t>(Why); }, U.Why);
  uint32_t Kind =
      (U.Why.index() << 24) | (Reason << 16) | static_cast<uint32_t>(U.Affects);
  const Uncertainty *&Known = Index[{U.At, Kind}];
  if (!Known)
    Known = &All.emplace_back(U);
  return Known;
}

} // namespace cudactx::model
