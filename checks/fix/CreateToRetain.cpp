// Converts created contexts to the primary context, at all call sites or none.

#include "fix/Devices.h"
#include "fix/Preconditions.h"
#include "fix/Rewrite.h"
#include "fix/Stack.h"
#include <cassert>
#include <set>

using llvm::StringRef;

namespace cudactx::fix {

using rules::ContextLifetime;

static bool endsAt(const ContextLifetime &Lifetime, const Place &At) {
  return llvm::any_of(Lifetime.Ends, [&](const ContextLifetime::End &End) {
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

std::vector<size_t> convertedWith(const rules::Report &Report,
                                  size_t Lifetime) {
  assert(Lifetime < Report.Contexts.size() && "invalid context index");
  std::vector<size_t> Group = {Lifetime};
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
  Converter(const FixContext &Ctx, llvm::ArrayRef<size_t> Group)
      : Ctx(Ctx), Edits(Ctx.Edits) {
    assert(!Group.empty() && "nothing to convert");
    for (size_t Lifetime : Group)
      Lifetimes.push_back(&Ctx.Report.Contexts[Lifetime]);
  }

  bool convertCreates() {
    return llvm::all_of(Lifetimes,
                        [&](auto *L) { return canBePrimary(Ctx, *L); }) &&
           findSites() &&
           llvm::all_of(Sites.Starts,
                        [&](const EditableCall &Start) {
                          return isPlainCreate(Start);
                        }) &&
           areAllEndsKnown() && planEnds() && rewriteStarts() &&
           rewriteEnds() && addNotes();
  }

  /// Converts only the destroys, for a context that is already the primary one.
  bool convertDestroys() {
    MayKeepDevice = false;
    return findSites() && planEnds() && rewriteEnds();
  }

private:
  bool addSite(std::vector<EditableCall> &To, const Site &At) {
    if (llvm::any_of(To,
                     [&](auto &Old) { return Old.At.place() == At.place(); }))
      return true;
    std::optional<EditableCall> Call = Edits.find(At);
    if (Call)
      To.push_back(*Call);
    return Call.has_value();
  }

  bool findSites() {
    for (const ContextLifetime *Lifetime : Lifetimes)
      if (!addSite(Sites.Starts, Lifetime->Start))
        return false;
    for (const ContextLifetime *Lifetime : Lifetimes)
      for (const ContextLifetime::End &End : Lifetime->Ends) {
        if (!canBeRelease(Ctx, End) || !addSite(Sites.Ends, End.Call))
          return false;
        if (End.TakesOthers && !adopt(End.Call))
          return Edits.refuse(End.Call, "this destroy may also be given a "
                                        "context from somewhere else");
      }
    return true;
  }

  bool isPlainCreate(const EditableCall &Start) {
    const api::Semantics &Api = *Start.At.Op->Api;
    if (Api.Handle != 0 || Api.Device < 0 ||
        StringRef(Start->Api.CalleeName).contains("GLCtx"))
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
    return llvm::any_of(Lifetimes,
                        [&](auto *Lifetime) { return endsAt(*Lifetime, At); });
  }

  bool touches(const ir::Unit *Unit) const {
    auto IsIn = [&](const EditableCall &Call) { return Call.At.Unit == Unit; };
    return llvm::any_of(Sites.Starts, IsIn) || llvm::any_of(Sites.Ends, IsIn);
  }

  /// Whether no other function can access the contexts.
  bool staysLocal() const {
    return llvm::all_of(Lifetimes, [](const ContextLifetime *Lifetime) {
      return Lifetime->Holders.empty() && !Lifetime->LeftCurrent &&
             !Lifetime->Ends.empty() &&
             llvm::all_of(Lifetime->Ends, [&](const ContextLifetime::End &End) {
               return End.Call.Function == Lifetime->Start.Function;
             });
    });
  }

  /// Adds a destroy that the engine did not link to any create, if its argument
  /// is a local that holds either one of these contexts or nothing, as after a
  /// failed create.
  bool adopt(const Site &Destroy) {
    std::optional<EditableCall> Call = editableCallAt(Destroy);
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

  bool isNeverTransferred(const EditableCall &Call) {
    const Access *Use = findOwnershipTransfer(Ctx.Prog, Call);
    return !Use || Edits.refuse(Call.At.placeOf(Use->At),
                                "the context is given away here, and may be "
                                "destroyed by code out of sight");
  }

  /// Whether the destroy's argument is a local that only other creates write.
  bool isUnrelated(const Site &Destroy) const {
    std::vector<EditableCall> Others;
    for (const Site &Create : Ctx.Prog.callsThat(Effect::Create))
      if (std::optional<EditableCall> Call = editableCallAt(Create);
          Call && llvm::none_of(Sites.Starts, [&](const EditableCall &Start) {
            return Start.At.place() == Create.place();
          }))
        Others.push_back(*Call);
    std::optional<EditableCall> Call = editableCallAt(Destroy);
    return Call && localFilledBy(Others, *Call);
  }

  bool hasNoStrayDestroy() {
    for (const Site &Destroy : Ctx.Prog.callsThat(Effect::Destroy)) {
      Place At = Destroy.place();
      bool IsClaimed = llvm::any_of(Ctx.Report.Contexts, [&](auto &Lifetime) {
        return endsAt(Lifetime, At);
      });
      bool IsNear = staysLocal()
                        ? Destroy.Function == Lifetimes[0]->Start.Function
                        : touches(Destroy.Unit) || Sites.Ends.empty();
      if (!IsClaimed && IsNear && !isUnrelated(Destroy) && !adopt(Destroy))
        return Edits.refuse(Destroy, "this destroy may be given the same "
                                     "context, by a way that is out of sight");
    }
    return true;
  }

  bool hasNoUnanalyzedSite(const EditableCall &Near) {
    for (const UncompiledCall &Other : Near.syntax().UncompiledCalls) {
      bool IsInBody = Other.Loc.File == Near->Loc.File &&
                      Near.body().Range.contains(Other.Loc.Offset);
      if (!Other.AlternativeOf && (IsInBody || !staysLocal()))
        return Edits.refuse(Near.At.placeOf(Other.Loc),
                            llvm::Twine("this ") +
                                (Other.IsCreate ? "create" : "destroy") +
                                " is not compiled here, and may be for the "
                                "same context");
    }
    const Variable *Handle = Near.variable(Near.handle());
    if (Handle && Handle->HasExternalMethods && Ctx.Prog.units().size() == 1)
      return Edits.refuse(Near.At, "'" + Handle->Name +
                                       "' may be destroyed by a method that is "
                                       "defined in another file");
    return true;
  }

  bool areAllEndsKnown() {
    auto IsClear = [&](const EditableCall &Call) {
      return hasNoUnanalyzedSite(Call) && isNeverTransferred(Call);
    };
    return hasNoStrayDestroy() && llvm::all_of(Sites.Starts, IsClear) &&
           llvm::all_of(Sites.Ends, IsClear);
  }

  std::optional<bool> pops(const EditableCall &Call) const {
    std::optional<bool> Result;
    for (const ContextLifetime *Lifetime : Lifetimes)
      for (const ContextLifetime::End &End : Lifetime->Ends) {
        if (!(End.Call.place() == Call.At.place()) ||
            isMacroDuplicate(End.Call))
          continue;
        std::optional<bool> Current = isCurrentAt(Ctx.Prog, *Lifetime, End);
        if (!Current || (Result && Result != Current))
          return std::nullopt;
        Result = Current;
      }
    // Destroying a primary context does not pop it, so the user may already pop
    // it afterwards.
    if (Lifetimes[0]->IsPrimary &&
        Ctx.Prog.reaches(Call.At, {Call->Range.End, ~0U}, changesStack))
      return false;
    return Result;
  }

  std::optional<std::string> deviceAt(const EditableCall &End) {
    if (std::optional<std::string> Device =
            findDeviceExpression(Ctx.Prog, Sites, End))
      return Device;
    const Variable *Handle =
        MayKeepDevice ? handleForDeviceVariable(Ctx.Prog, Sites, End) : nullptr;
    if (!Handle)
      return std::nullopt;
    if (!HandleWithDevice)
      Edits.declare(Sites.Starts.front().At.placeOf(Handle->Loc).File,
                    *Handle->DeviceInsertion, Handle->DeviceName);
    HandleWithDevice = Handle;
    return End.handle().Object + Handle->DeviceName;
  }

  bool planEnds() {
    // A helper has to be defined before the first call that shares it.
    llvm::sort(Sites.Ends, [](const EditableCall &A, const EditableCall &B) {
      return A.At.place() < B.At.place();
    });
    for (const EditableCall &End : Sites.Ends) {
      bool IsAdopted = Adopted.count(End.At.place());
      // A destroy that never receives a context has nothing to pop.
      std::optional<bool> Pops = isSite(End.At.place()) ? pops(End) : false;
      if (!Pops)
        return Edits.refuse(End.At,
                            "the context may or may not be current at "
                            "this destroy, which pops it only if it is");
      Plans.push_back(
          {*Pops, IsAdopted || mayBeNull(Ctx.Prog, Sites, End), deviceAt(End)});
    }
    return true;
  }

  bool rewriteEnds() {
    assert(Plans.size() == Sites.Ends.size() &&
           "planEnds() must succeed first");
    return llvm::all_of(llvm::zip(Sites.Ends, Plans), [&](auto Next) {
      return rewriteAsRelease(Ctx.Prog, Edits, std::get<0>(Next),
                              std::get<1>(Next));
    });
  }

  /// The pop immediately after \p Start, if it can be removed.
  std::optional<EditableCall> immediatePop(const EditableCall &Start) const {
    if (!Start.isStatement() || !Start->Next)
      return std::nullopt;
    for (const Site &At : Ctx.Prog.callsThat(Effect::Pop)) {
      std::optional<EditableCall> Pop =
          At.Function == Start.At.Function ? editableCallAt(At) : std::nullopt;
      if (!Pop || !Pop->isStatement() ||
          (*Pop)->FullStmt.Range.Begin != *Start->Next)
        continue;
      const Operand &Out = Pop->handle();
      bool IsSimple = Out.Value == 0 || StringRef(Out.Text).starts_with("&");
      if (IsSimple && Out.IsPure && Start.handle().IsPure &&
          isRepeatable(Ctx.Prog, *Pop))
        return Pop;
    }
    return std::nullopt;
  }

  /// Removes the pop, but keeps its store to the output argument if anything
  /// reads that.
  void dropPop(const EditableCall &Pop, const EditableCall &Start) {
    const Operand &Out = Pop->Args[0];
    const Variable *Target = Pop.variable(Out);
    bool IsDummy = Target && isOnlyUsedBy(*Target, Pop);
    if (IsDummy)
      Edits.replace(Pop.file(), Target->Declaration, "");
    if (IsDummy || Out.Value == 0 || Out.Target == Start.handle().Target)
      Edits.removeStatement(Pop, Pop->FullStmt);
    else
      Edits.replaceStatement(
          Pop, Code().line(Out.Target + " = " + Start.handle().Target + ";"));
  }

  bool rewriteStarts() {
    return llvm::all_of(Sites.Starts, [&](const EditableCall &Start) {
      RetainOptions Opts;
      if (HandleWithDevice)
        Opts.KeptDevice = Start.handle().Object + HandleWithDevice->DeviceName;
      if (std::optional<EditableCall> Pop = immediatePop(Start)) {
        dropPop(*Pop, Start);
        Opts.Pushes = false;
      }
      return rewriteAsRetain(Ctx.Prog, Edits, Start, Opts);
    });
  }

  bool addNotes() {
    for (const EditableCall &Start : Sites.Starts) {
      const Variable *Handle = Start.variable(Start.handle());
      if (Handle && Handle->Is == Variable::Field) {
        StringRef Class =
            StringRef(Handle->Qualifier)
                .drop_back(std::min<size_t>(2, Handle->Qualifier.size()));
        Ctx.Notes.push_back(
            {Start.At.place(),
             "after the fix, all objects of " +
                 (Class.empty() ? "this type" : "'" + Class.str() + "'") +
                 " on a device will share one context"});
      }
      if (flagsOf(Start))
        Ctx.Notes.push_back({Start.At.place(),
                             "after the fix, these flags apply to every holder "
                             "of the primary context"});
    }
    for (const ContextLifetime *Lifetime : Lifetimes)
      if (Lifetime->EndFreesResources && !Lifetime->Ends.empty()) {
        Ctx.Notes.push_back(
            {Lifetime->Ends.front().Call.place(),
             "this destroy frees what is still allocated in the "
             "context, and a release may not; free it first"});
        break;
      }
    return true;
  }

  const FixContext &Ctx;
  Editor &Edits;
  std::vector<const ContextLifetime *> Lifetimes;
  LifetimeSites Sites;
  /// How to rewrite each of Sites.Ends.
  std::vector<ReleaseOptions> Plans;
  std::set<Place> Adopted;
  /// The handles that have been given an initialiser.
  std::set<const Variable *> Cleared;
  bool MayKeepDevice = true;
  /// The handle next to which the fix declares a device variable.
  const Variable *HandleWithDevice = nullptr;
};

} // namespace

bool createToRetain(const FixContext &Ctx, llvm::ArrayRef<size_t> Lifetimes) {
  return Converter(Ctx, Lifetimes).convertCreates();
}

bool destroyToRelease(const FixContext &Ctx, const rules::FixPlan &Plan) {
  for (auto [Number, Lifetime] : llvm::enumerate(Ctx.Report.Contexts)) {
    if (!Plan.Cause || !(Lifetime.Start.place() == Plan.Cause.place()) ||
        !endsAt(Lifetime, Plan.At.place()))
      continue;
    std::vector<size_t> Group = convertedWith(Ctx.Report, Number);
    for (size_t Other : Group)
      if (!Ctx.Report.Contexts[Other].IsPrimary)
        return Ctx.Edits.refuse(Ctx.Report.Contexts[Other].Start,
                                "the context that is created here goes to the "
                                "same destroy");
    return Converter(Ctx, Group).convertDestroys();
  }
  return Ctx.Edits.refuse(Plan.At, "the reference may be released elsewhere");
}

} // namespace cudactx::fix
