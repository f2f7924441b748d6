// Finds the primary contexts that the runtime starts by itself, for the map.

#include "rules/RuntimeStarts.h"

using namespace llvm;

namespace cudactx::rules {

using api::Effect;

namespace {
/// A call that starts the primary context of the device unless it is running.
struct DeviceCall {
  ChainId Call;
  TermId Device;
};
} // namespace

static std::vector<DeviceCall> findCalls(const Engine &E) {
  std::vector<DeviceCall> Calls;
  auto Add = [&](ir::FunctionId In, ChainId Call, TermId Context) {
    const Term &T = E.Terms[Context];
    // Where the callers decide the context, those in sight have it as well.
    if (!E.scenario(In) && (!E.Terms.isInput(Context) || E.Entries.isRoot(In)))
      Calls.push_back({Call, T.Is == Term::Primary ? T.Left
                             : Context == NullTerm ? NullTerm
                                                   : UnknownTerm});
  };
  for (const Issue<Activation> &Made : E.Results.issues<Activation>())
    if (!Made.Restores && E.Chains.does(Made.Call, Effect::SetDevice))
      Add(Made.In, Made.Call, Made.Context);
  for (const Issue<RuntimeWork> &Work : E.Results.issues<RuntimeWork>()) {
    // A context that is read from a variable has been retained or created.
    TermId Context = E.Terms.unbound(Work.Context);
    bool IsRuntimes = E.Terms[Context].Is == Term::Primary ||
                      E.Terms[Context].Is == Term::EntryStack ||
                      Context == NullTerm;
    if (IsRuntimes && !Work.Start &&
        !E.Chains.does(Work.Call, Effect::SetDevice))
      Add(Work.In, Work.Call, Work.Context);
  }
  // Chains are numbered as they run, and what main runs is known to run.
  auto Order = [&](DeviceCall C) {
    return std::pair(!E.Entries.isMain(E.Chains[C.Call].In), C.Call);
  };
  llvm::sort(Calls,
             [&](DeviceCall A, DeviceCall B) { return Order(A) < Order(B); });
  return Calls;
}

std::vector<RuntimeStart> findRuntimeStarts(const DiagnosticNames &Names) {
  const Engine &E = Names.E;
  std::vector<DeviceCall> Calls = findCalls(E);

  // A device that is not a constant, or is one only in the first rounds of a
  // loop, goes by the argument that selects it.
  DenseSet<const ir::Op *> InLoops;
  for (DeviceCall C : Calls)
    if (E.Chains[C.Call].Round)
      InLoops.insert(E.Chains[C.Call].Op);
  DenseMap<TermId, std::string> DeviceNames = {{UnknownTerm, "the caller's"}};
  for (auto [Call, Device] : Calls)
    if (E.Terms[Device].Is == Term::Constant &&
        !(E.Chains.does(Call, Effect::SetDevice) &&
          InLoops.contains(E.Chains[Call].Op)))
      DeviceNames.try_emplace(Device, std::to_string(E.Terms[Device].Number));
    else if (E.Terms[Device].Is == Term::DefaultDevice)
      DeviceNames.try_emplace(Device, "0");
    else if (E.Chains.does(Call, Effect::SetDevice))
      DeviceNames.try_emplace(Device, Names.deviceName(Call));

  std::vector<RuntimeStart> Starts;
  for (auto [Call, Device] : Calls) {
    auto Name = DeviceNames.find(Device);
    if (Name == DeviceNames.end())
      continue;
    auto It = find_if(Starts, [&](const RuntimeStart &Known) {
      return Known.Device == Name->second;
    });
    RuntimeStart &Start =
        It != Starts.end()
            ? *It
            : Starts.emplace_back(
                  RuntimeStart{Names.site(Names.written(Call)), Name->second});
    if (!E.Chains.does(Call, Effect::SetDevice))
      addUnique(Start.Libraries,
                api::libraryName(E.Chains[Call].Api->Library).str());
  }
  return Starts;
}

} // namespace cudactx::rules
