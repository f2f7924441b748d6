// The effect of each call on the model driver's state.

#include "Driver.h"

namespace oracle {

Handle Driver::create() {
  Contexts.push_back({Origin::Created, true, Now});
  const Handle Ctx = Contexts.size() - 1;
  push(Ctx);
  return Ctx;
}

Status Driver::destroy(Handle Ctx) {
  if (!Ctx)
    return Status::InvalidValue;
  if (Contexts[Ctx].From == Origin::Primary || !Contexts[Ctx].Alive)
    return Status::InvalidContext;
  Contexts[Ctx].Alive = false;
  if (current() == Ctx)
    pop();
  return Status::Success;
}

void Driver::activate(Handle Primary) {
  if (Contexts[Primary].Alive)
    return;
  Contexts[Primary].Alive = true;
  Contexts[Primary].Since = Now;
  Contexts[Primary].State = {};
}

Handle Driver::retain(int Device) {
  activate(primaryOf(Device));
  ++Contexts[primaryOf(Device)].Retains;
  return primaryOf(Device);
}

Status Driver::release(int Device) {
  Context &Primary = Contexts[primaryOf(Device)];
  if (Primary.Retains)
    --Primary.Retains;
  else if (Primary.RuntimeHolds)
    Primary.RuntimeHolds = false;
  else
    return Status::InvalidContext;
  if (!Primary.Retains && !Primary.RuntimeHolds)
    Primary.Alive = false;
  return Status::Success;
}

Status Driver::push(Handle Ctx) {
  if (!Ctx)
    return Status::InvalidValue;
  Entries.push_back({Ctx, Now});
  return Status::Success;
}

Status Driver::pop() {
  if (Entries.empty())
    return Status::InvalidContext;
  Entries.pop_back();
  return Status::Success;
}

void Driver::setCurrent(Handle Ctx) {
  if (!Ctx)
    pop();
  else if (Entries.empty())
    push(Ctx);
  else
    Entries.back().Current = Ctx;
}

Status Driver::synchronize() const {
  if (!current())
    return Status::InvalidContext;
  return Contexts[current()].Alive ? Status::Success
                                   : Status::ContextIsDestroyed;
}

void Driver::setDevice(int Device) {
  setCurrent(primaryOf(Device));
  enterRuntime();
}

void Driver::enterRuntime() {
  if (Entries.empty())
    push(primaryOf(0));
  if (Contexts[current()].From != Origin::Primary)
    return;
  activate(current());
  Contexts[current()].RuntimeHolds = true;
}

/// cuFFT takes no reference to a current context. With none it starts the
/// primary, and leaves the stack empty.
void Driver::enterFft() {
  if (!Entries.empty())
    return;
  enterRuntime();
  pop();
}

void Driver::enterLibraryOf(ResourceKind Kind) {
  if (Kind == ResourceKind::Plan)
    enterFft();
  else if (isRuntime(Kind))
    enterRuntime();
}

Status Driver::enablePeerAccess() {
  enterRuntime();
  return isUnderCreated() ? Status::IncompatibleContext : Status::Success;
}

void Driver::resetDevice() {
  if (isUnderCreated())
    return;
  Contexts[primaryOf(device())].Alive = false;
  Contexts[primaryOf(device())].RuntimeHolds = false;
}

Status Driver::launch(Handle On) {
  enterRuntime();
  if (isOrphan(On))
    return Status::MayCrash;
  return isOnOtherDevice(On) ? Status::InvalidHandle : synchronize();
}

Status Driver::make(ResourceKind Kind, Handle &Made) {
  enterLibraryOf(Kind);
  const Handle Home = isRuntime(Kind) ? runtimeContext() : current();
  if (!Contexts[Home].Alive)
    return synchronize();
  Resources.push_back({Kind, Home, Now});
  Made = Resources.size() - 1;
  return Status::Success;
}

Status Driver::use(Handle Used) {
  if (!Used)
    return Status::InvalidValue;
  const Resource &It = Resources[Used];
  enterLibraryOf(It.Kind);
  if (It.Kind == ResourceKind::Plan)
    return isOrphan(Used) || It.Home != current() ? Status::ExecutionFailed
                                                  : Status::Success;
  if (It.Kind == ResourceKind::Stream || It.Kind == ResourceKind::RuntimeStream)
    return isOrphan(Used) ? Status::MayCrash : Status::Success;
  if (synchronize() != Status::Success)
    return synchronize();
  return isOrphan(Used) ? Status::InvalidValue : Status::Success;
}

Status Driver::free(Handle Freed) {
  if (!Freed)
    return Status::InvalidValue;
  Resource &It = Resources[Freed];
  enterLibraryOf(It.Kind);
  It.Freed = true;
  const bool IsMemory =
      It.Kind == ResourceKind::Memory || It.Kind == ResourceKind::RuntimeMemory;
  if (!isOrphan(Freed)) {
    // Freeing memory waits for the work of its context.
    Contexts[It.Home].State.IsBusy &= !IsMemory;
    return Status::Success;
  }
  return IsMemory ? Status::InvalidValue : Status::MayCrash;
}

Status Driver::record(Handle Event, Handle Stream) {
  enterLibraryOf(Resources[Event].Kind);
  if (isOrphan(Event) || isOrphan(Stream))
    return Status::MayCrash;
  return Resources[Event].Home == Resources[Stream].Home
             ? Status::Success
             : Status::InvalidHandle;
}

ContextState Driver::totalState() const {
  ContextState Total;
  for (const Context &Next : Contexts)
    if (Next.Alive) {
      Total.Limit += Next.State.Limit;
      Total.LostBlocks += Next.State.LostBlocks;
      Total.HasRegistration |= Next.State.HasRegistration;
      Total.IsBusy |= Next.State.IsBusy;
    }
  return Total;
}

bool Driver::isOrphan(Handle Made) const {
  const Context &Home = Contexts[Resources[Made].Home];
  return Made && (!Home.Alive || Home.Since > Resources[Made].Since);
}

bool Driver::hasLiveResources(Handle Ctx) const {
  for (Handle Made = 1; Made < Resources.size(); ++Made) {
    const Resource &It = Resources[Made];
    if (It.Home == Ctx && !It.Freed && !isOrphan(Made))
      return true;
  }
  return false;
}

} // namespace oracle
