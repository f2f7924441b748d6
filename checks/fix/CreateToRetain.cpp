// Switches created contexts to the primary one, at all their sites or at none.

#include "fix/Devices.h"
#include "fix/Preconditions.h"
#include "fix/Rewrite.h"
#include "fix/Stack.h"
#include <set>

using llvm::StringRef;

namespace cudactx::fix {

using rules::ContextLifetime;

static bool endsAt(const ContextLifetime &Life, const Place &At) {
  return llvm::any_of(Life.Ends, [&](const ContextLifetime::End &End) {
    return End.Call.place() == At;
  });
}

static bool shareSite(const ContextLifetime &One,
                      const ContextLifetime &Other) {
  return One.Start.place() == Other.Start.place() ||
         llvm::any_of(One.Ends, [&](const ContextLifetime::End &End) {
           return endsAt(Other, End.Call.place());
         });
}

std::vector<size_t> convertedWith(const rules::Report &Report, size_t Life) {
  std::vector<size_t> Group = {Life};
  for (size_t Next = 0; Next < Group.size(); ++Next)
    for (size_t Other = 0; Other < Report.Contexts.size(); ++Other)
      if (!llvm::is_contained(Group, Other) &&
          shareSite(Report.Contexts[Group[Next]], Report.Contexts[Other]))
        Group.push_back(Other);
  return Group;
}

namespace {

class Converter {
public:
  Converter(const Job &J, llvm::ArrayRef<size_t> Group) : J(J), Edits(J.Edits) {
    for (size_t Life : Group)
      Lives.push_back(&J.Report.Contexts[Life]);
  }

  bool convertCreates() {
    return llvm::all_of(Lives, [&](auto *L) { return canBePrimary(J, *L); }) &&
           findSites() &&
           llvm::all_of(
               Sites.Starts,
               [&](const Written &Start) { return isPlainCreate(Start); }) &&
           areAllEndsKnown() && planEnds() && rewriteStarts() &&
           rewriteEnds() && explain();
  }

  /// For a context that is the primary one already.
  bool convertDestroys() {
    MayKeepDevice = false;
    return findSites() && planEnds() && rewriteEnds();
  }

private:
  bool addSite(std::vector<Written> &To, const Site &At) {
    if (llvm::any_of(To,
                     [&](auto &Old) { return Old.At.place() == At.place(); }))
      return true;
    std::optional<Written> Call = Edits.find(At);
    if (Call)
      To.push_back(*Call);
    return Call.has_value();
  }

  bool findSites() {
    for (const ContextLifetime *Life : Lives)
      if (!addSite(Sites.Starts, Life->Start))
        return false;
    for (const ContextLifetime *Life : Lives)
      for (const ContextLifetime::End &End : Life->Ends) {
        if (!canBeRelease(J, End) || !addSite(Sites.Ends, End.Call))
          return false;
        if (End.TakesOthers && !adopt(End.Call))
          return Edits.refuse(End.Call, "this destroy may also be given a "
                                        "context from somewhere else");
      }
    return true;
  }

  bool isPlainCreate(const Written &Start) {
    const api::Semantics &Api = *Start.At.Op->Api;
    if (Api.Handle != 0 || Api.Device < 0 ||
        StringRef(Start->Api.Written).contains("GLCtx"))
      return Edits.refuse(Start.At, "'" + Start.At.Op->Name +
                                        "' does more than create a context");
    for (int At = Api.Parameters; At >= 0 && At < int(Start->Args.size()); ++At)
      if (At != Api.Flags && At != Api.Device && Start->Args[At].Value != 0)
        return Edits.refuse(Start.At, "the primary context cannot be given the "
                                      "creation parameters '" +
                                          Start->Args[Api.Parameters].Text +
                                          "'");
    return true;
  }

  bool isSite(const Place &At) const {
    return llvm::any_of(Lives, [&](auto *Life) { return endsAt(*Life, At); });
  }

  bool touches(const ir::Unit *Unit) const {
    auto IsIn = [&](const Written &Call) { return Call.At.Unit == Unit; };
    return llvm::any_of(Sites.Starts, IsIn) || llvm::any_of(Sites.Ends, IsIn);
  }

  /// Whether the contexts are beyond the reach of every other function.
  bool staysLocal() const {
    return llvm::all_of(Lives, [](const ContextLifetime *Life) {
      return Life->Holders.empty() && !Life->LeftCurrent &&
             !Life->Ends.empty() &&
             llvm::all_of(Life->Ends, [&](const ContextLifetime::End &End) {
               return End.Call.Function == Life->Start.Function;
             });
    });
  }

  /// Takes in a destroy whose local holds either a context of the starts or
  /// none at all, as after a failed create.
  bool adopt(const Site &Destroy) {
    std::optional<Written> Call = writtenAt(Destroy);
    const Variable *Handle =
        Call ? localFilledBy(Sites.Starts, *Call) : nullptr;
    if (!Handle)
      return false;
    if (Handle->InitializerAt && Cleared.insert(Handle).second)
      Edits.replace(Call->file(),
                    {*Handle->InitializerAt, *Handle->InitializerAt},
                    " = " + Call->body().Null);
    Adopted.insert(Destroy.place());
    return addSite(Sites.Ends, Destroy);
  }

  bool isNeverGivenAway(const Written &Call) {
    const Access *Use = findHandOver(J.Whole, Call);
    return !Use || Edits.refuse(Call.At.placeOf(Use->At),
                                "the context is given away here, and may be "
                                "destroyed by code out of sight");
  }

  /// Whether the destroy names a local that only other creates fill.
  bool isUnrelated(const Site &Destroy) const {
    std::vector<Written> Others;
    for (const Site &Create : J.Whole.callsThat(Effect::Create))
      if (std::optional<Written> Call = writtenAt(Create);
          Call && llvm::none_of(Sites.Starts, [&](const Written &Start) {
            return Start.At.place() == Create.place();
          }))
        Others.push_back(*Call);
    std::optional<Written> Call = writtenAt(Destroy);
    return Call && localFilledBy(Others, *Call);
  }

  bool hasNoStrayDestroy() {
    for (const Site &Destroy : J.Whole.callsThat(Effect::Destroy)) {
      Place At = Destroy.place();
      bool IsClaimed = llvm::any_of(
          J.Report.Contexts, [&](auto &Life) { return endsAt(Life, At); });
      bool IsNear = staysLocal() ? Destroy.Function == Lives[0]->Start.Function
                                 : touches(Destroy.Unit) || Sites.Ends.empty();
      if (!IsClaimed && IsNear && !isUnrelated(Destroy) && !adopt(Destroy))
        return Edits.refuse(Destroy, "this destroy may be given the same "
                                     "context, by a way that is out of sight");
    }
    return true;
  }

  bool hasNoUnseenSite(const Written &Near) {
    for (const Unseen &Other : Near.syntax().Unseen) {
      bool IsInBody = Other.Loc.File == Near->Loc.File &&
                      Near.body().Range.contains(Other.Loc.Offset);
      if (!Other.TwinOf && (IsInBody || !staysLocal()))
        return Edits.refuse(Near.At.placeOf(Other.Loc),
                            llvm::Twine("this ") +
                                (Other.IsCreate ? "create" : "destroy") +
                                " is not compiled here, and may be for the "
                                "same context");
    }
    const Variable *Handle = Near.variable(Near.handle());
    if (Handle && Handle->HasUnseenMethods && J.Whole.units().size() == 1)
      return Edits.refuse(Near.At, "'" + Handle->Name +
                                       "' may be destroyed by a method that is "
                                       "defined in another file");
    return true;
  }

  bool areAllEndsKnown() {
    auto IsClear = [&](const Written &Call) {
      return hasNoUnseenSite(Call) && isNeverGivenAway(Call);
    };
    return hasNoStrayDestroy() && llvm::all_of(Sites.Starts, IsClear) &&
           llvm::all_of(Sites.Ends, IsClear);
  }

  std::optional<bool> pops(const Written &Call) const {
    std::optional<bool> Result;
    for (const ContextLifetime *Life : Lives)
      for (const ContextLifetime::End &End : Life->Ends) {
        if (!(End.Call.place() == Call.At.place()) || isEcho(End.Call))
          continue;
        std::optional<bool> Current = isCurrentAt(J.Whole, *Life, End);
        if (!Current || (Result && Result != Current))
          return std::nullopt;
        Result = Current;
      }
    // The destroy of a primary context pops nothing, so the user may.
    if (Lives[0]->IsPrimary &&
        J.Whole.reaches(Call.At, {Call->Range.End, ~0U}, changesStack))
      return false;
    return Result;
  }

  std::optional<std::string> deviceAt(const Written &End) {
    if (std::optional<std::string> Device = deviceInReach(J.Whole, Sites, End))
      return Device;
    const Variable *Handle =
        MayKeepDevice ? handleToAccompany(J.Whole, Sites, End) : nullptr;
    if (!Handle)
      return std::nullopt;
    if (!Accompanied)
      Edits.declare(Sites.Starts.front().At.placeOf(Handle->Loc).File,
                    *Handle->Beside, Handle->DeviceName);
    Accompanied = Handle;
    return End.handle().Object + Handle->DeviceName;
  }

  bool planEnds() {
    // A helper has to be defined before the first call that shares it.
    llvm::sort(Sites.Ends, [](const Written &A, const Written &B) {
      return A.At.place() < B.At.place();
    });
    for (const Written &End : Sites.Ends) {
      bool IsAdopted = Adopted.count(End.At.place());
      // One that never gets a context has nothing to pop.
      std::optional<bool> Pops = isSite(End.At.place()) ? pops(End) : false;
      if (!Pops)
        return Edits.refuse(End.At,
                            "the context may or may not be current at "
                            "this destroy, which pops it only if it is");
      Plans.push_back(
          {*Pops, IsAdopted || mayBeNull(J.Whole, Sites, End), deviceAt(End)});
    }
    return true;
  }

  bool rewriteEnds() {
    return llvm::all_of(llvm::zip(Sites.Ends, Plans), [&](auto Next) {
      return rewriteEnd(J.Whole, Edits, std::get<0>(Next), std::get<1>(Next));
    });
  }

  /// The pop that is the next statement after \p Start, if it can be dropped.
  std::optional<Written> popAtOnce(const Written &Start) const {
    if (!Start.isStatement() || !Start->Next)
      return std::nullopt;
    for (const Site &At : J.Whole.callsThat(Effect::Pop)) {
      std::optional<Written> Pop =
          At.Function == Start.At.Function ? writtenAt(At) : std::nullopt;
      if (!Pop || !Pop->isStatement() ||
          (*Pop)->Whole.Range.Begin != *Start->Next)
        continue;
      const Operand &Out = Pop->handle();
      bool IsSimple = Out.Value == 0 || StringRef(Out.Text).starts_with("&");
      if (IsSimple && Out.IsPure && Start.handle().IsPure &&
          isRepeatable(J.Whole, *Pop))
        return Pop;
    }
    return std::nullopt;
  }

  /// Keeps what the pop writes, unless nothing reads that.
  void dropPop(const Written &Pop, const Written &Start) {
    const Operand &Out = Pop->Args[0];
    const Variable *Target = Pop.variable(Out);
    bool IsDummy = Target && isOnlyUsedBy(*Target, Pop);
    if (IsDummy)
      Edits.replace(Pop.file(), Target->Declaration, "");
    if (IsDummy || Out.Value == 0 || Out.Target == Start.handle().Target)
      Edits.removeStatement(Pop, Pop->Whole);
    else
      Edits.replaceStatement(
          Pop, Code().line(Out.Target + " = " + Start.handle().Target + ";"));
  }

  bool rewriteStarts() {
    return llvm::all_of(Sites.Starts, [&](const Written &Start) {
      Acquisition How;
      if (Accompanied)
        How.KeptDevice = Start.handle().Object + Accompanied->DeviceName;
      if (std::optional<Written> Pop = popAtOnce(Start)) {
        dropPop(*Pop, Start);
        How.Pushes = false;
      }
      return rewriteStart(J.Whole, Edits, Start, How);
    });
  }

  bool explain() {
    for (const Written &Start : Sites.Starts) {
      const Variable *Handle = Start.variable(Start.handle());
      if (Handle && Handle->Is == Variable::Field) {
        StringRef Class =
            StringRef(Handle->Home)
                .drop_back(std::min<size_t>(2, Handle->Home.size()));
        J.Notes.push_back(
            {Start.At.place(),
             "after the fix, all objects of " +
                 (Class.empty() ? "this type" : "'" + Class.str() + "'") +
                 " on a device will share one context"});
      }
      if (flagsOf(Start))
        J.Notes.push_back({Start.At.place(),
                           "after the fix, these flags apply to every holder "
                           "of the primary context"});
    }
    for (const ContextLifetime *Life : Lives)
      if (Life->EndFreesResources && !Life->Ends.empty()) {
        J.Notes.push_back({Life->Ends.front().Call.place(),
                           "this destroy frees what is still allocated in the "
                           "context, and a release may not; free it first"});
        break;
      }
    return true;
  }

  const Job &J;
  Editor &Edits;
  std::vector<const ContextLifetime *> Lives;
  Lifetime Sites;
  /// What to do at each of the ends.
  std::vector<Relinquishment> Plans;
  std::set<Place> Adopted;
  /// The handles that have been given an initialiser.
  std::set<const Variable *> Cleared;
  bool MayKeepDevice = true;
  /// The handle beside which the device is now kept.
  const Variable *Accompanied = nullptr;
};

} // namespace

bool createToRetain(const Job &J, llvm::ArrayRef<size_t> Lives) {
  return Converter(J, Lives).convertCreates();
}

bool destroyToRelease(const Job &J, const rules::FixPlan &Plan) {
  for (auto [Number, Life] : llvm::enumerate(J.Report.Contexts)) {
    if (!Plan.Cause || !(Life.Start.place() == Plan.Cause.place()) ||
        !endsAt(Life, Plan.At.place()))
      continue;
    std::vector<size_t> Group = convertedWith(J.Report, Number);
    for (size_t Other : Group)
      if (!J.Report.Contexts[Other].IsPrimary)
        return J.Edits.refuse(J.Report.Contexts[Other].Start,
                              "the context that is created here goes to the "
                              "same destroy");
    return Converter(J, Group).convertDestroys();
  }
  return J.Edits.refuse(Plan.At, "the reference may be released elsewhere");
}

} // namespace cudactx::fix
