// What the rules conclude about a program.

#ifndef CUDACTX_RULES_REPORT_H
#define CUDACTX_RULES_REPORT_H

#include "ir/Program.h"
#include "model/Limits.h"
#include "support/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <bitset>

namespace cudactx::engine {
class SummaryCache;
} // namespace cudactx::engine

namespace cudactx::rules {

struct SourceLine {
  std::string File;
  unsigned Number = 0;

  bool contains(const Place &At) const {
    return At.Line == Number && At.File == File;
  }
  /// Whether the finding is about a call on this line.
  bool isPartOf(const Finding &F) const {
    return llvm::any_of(
        F.Related, [&](const RelatedCall &Call) { return contains(Call.At); });
  }
};

/// The options that the analysis depends on.
struct Settings {
  bool FlagEveryCreate = false;
  bool RequireRestore = false;
  bool RequireDeviceRestore = false;
  model::Limits Max;
  std::optional<SourceLine> Explain;
  /// Fill in Report::RuntimeStarts.
  bool WantsMap = false;
  /// Where to keep the analysis of each function for a later run, if anywhere.
  engine::SummaryCache *Cache = nullptr;
};

/// The options that only hide diagnostics. The analysis and the fixes never see
/// them.
struct Filter {
  using CheckSet = std::bitset<CheckNames.size()>;
  /// Both are indexed by Check.
  CheckSet Enabled = CheckSet().set();
  CheckSet IgnoreErrorPaths;
  bool OnlyHazards = false;
};

struct Options : Settings, Filter {};

/// An operation in the units that were analysed.
struct Site {
  const ir::Unit *Unit = nullptr;
  const ir::Function *Function = nullptr;
  const ir::Op *Op = nullptr;

  explicit operator bool() const { return Op; }
  Place place() const { return placeOf(Op->Loc); }
  /// \p Loc belongs to the same unit as the operation.
  Place placeOf(const ir::Location &Loc) const {
    return {Unit->Files[Loc.File].Path, Loc.Offset, Loc.Line, Loc.Column};
  }
};

/// The lifetime of the contexts that one call in the source creates or retains.
struct ContextLifetime {
  /// A call that destroys or releases it.
  struct End {
    /// Where the context is on the stack at the call.
    enum Position : uint8_t { Unknown, Current, NotCurrent };

    Site Call;
    Position Where = Unknown;
    /// If it is NotCurrent: the calls that lead here while it is current, and
    /// are the exceptions.
    std::vector<Site> CurrentAt;
    /// It may be current because a call has set it, and not pushed it.
    bool FollowsSet = false;
    bool MayBeNull = false;
    /// The call is the only one to wait for some work.
    bool Waits = false;
    /// On some path the context has been destroyed before.
    bool SeenDestroyed = false;
    /// For a release: it may be given another device than was retained.
    bool IsInexact = false;
    /// The call may also be given a context from somewhere else, other than
    /// those whose ContextLifetime lists it too.
    bool TakesOthers = false;
    /// Only the function that acquires gets here, and only after a failure.
    bool OnlyBacksOut = true;
  };

  Site Start;
  bool IsPrimary = false;
  /// A number, or the argument in quotes; empty if it has no plain spelling.
  std::string Device;
  std::vector<End> Ends;
  /// The fields and globals that hold it: "Plan::Context".
  std::vector<std::string> Holders;
  /// The runtime libraries that run under it.
  std::vector<std::string> Libraries;
  /// Where the handle reaches code that is out of sight, on a path with no
  /// destroy in sight.
  std::optional<Place> Escape;
  /// The function of Start returns with it still current on some path.
  bool LeftCurrent = false;
  /// It is kept in an array, at the index of its device.
  bool IsIndexedByDevice = false;
  /// Some path on which it is alive was given up on.
  bool Incomplete = false;

  // The rest are about a created context that is to become the primary one.

  /// Why it cannot.
  std::optional<Note> Obstacle;
  /// Where sharing could show, each as what the user must confirm.
  std::vector<Note> Risks;
  /// Where a callee gets the object that holds it, and so might end it.
  std::optional<Place> HolderLent;
  /// The kernel launches under it, if the create can run again.
  std::vector<Site> RepeatedLaunches;
};

/// A primary context that the runtime starts by itself.
struct RuntimeStart {
  /// The first call that needs it.
  Site Call;
  /// As in ContextLifetime, or "the caller's".
  std::string Device;
  std::vector<std::string> Libraries;
};

/// The kind of change that would fix a diagnostic, with what the engine knows
/// about it. The sites are calls in the function to change, unless noted.
struct FixRequest {
  enum Kind : uint8_t {
    None,
    CreateToRetain,   ///< For Report::Contexts[Lifetime].
    DestroyToRelease, ///< The same; At is the destroy.
    PushAfterRetain,  ///< At is the retain.
    UndoAtExits,      ///< Some Exits skip the undoing of At.
    UndoAfterWork,    ///< Nothing undoes At.
    UndoInTeardown,   ///< The function of Cause is to undo At.
    UndoOnlyIfDone,   ///< At undoes Cause, which has not always run.
    Activate,         ///< At lacks what the Models make current.
    NameGuard,        ///< At constructs the temporary.
    RemoveCall,       ///< At is one call too many.
    EndAfterUse,      ///< At ends a context before Cause is done with it.
  };
  /// A return, a throw or a jump at which At has not been undone.
  struct Exit {
    const ir::Location *At;
    /// That holds on every path, and not only on some.
    bool IsAlways;
    bool IsFaulty;
    /// The context that At has pushed or created may still be on the stack.
    bool IsOnStack = false;
  };
  /// A call in another function, and what undoes it there.
  struct Model {
    Site Call;
    api::Effect Does;
    Site Undo;
    /// Its function puts back what the caller had current.
    bool Restores;
  };

  Kind Is = None;
  Site At;
  Site Cause;
  size_t Lifetime = 0;
  /// The calls from At down to the CUDA call, and what that does.
  std::vector<Site> Path;
  api::Effect Does = api::Effect::None;
  /// The pop of a create is missing, and not its destroy.
  bool IsOfStack = false;
  std::vector<Exit> Exits;
  /// The calls that undo At on other paths.
  std::vector<Site> Undos;
  /// Some exit is right to leave At's undoing to the caller.
  bool IsHandedOn = false;
  /// An exception from a callee skips the undoing.
  bool IsSkippedByException = false;
  std::vector<Model> Models;
  /// At's function is the entry of a thread.
  bool StartsThread = false;
  /// At is the only call to wait for some work.
  bool Waits = false;
  /// What the user must confirm.
  std::vector<Note> Risks;
  /// For None: why there is no fix, if the check's usual reason does not apply.
  std::string WhyNone;
};

struct Diagnostic {
  Finding Shown;
  FixRequest Request;
  /// The function in whose analysis it was found, unless that is a scenario.
  const ir::Function *FoundIn = nullptr;
  /// The diagnostics of other checks that report this fault in its place,
  /// unless they are filtered out. These are indices into Report::Diagnostics.
  std::vector<size_t> SupersededBy;
  /// Another diagnostic whose fix is also that of this one.
  std::optional<size_t> FixedWith;

  /// What to write by hand, if the check's usual words do not fit.
  llvm::StringRef Cure;

  bool isSuperseded() const { return !SupersededBy.empty(); }
};

struct Statistics {
  unsigned FunctionsAnalyzed = 0;
  /// Calls that create, end, retain, release, push, pop or set a context.
  unsigned ContextCalls = 0;
  /// Contexts whose handle went out of sight.
  unsigned EscapedHandles = 0;
  /// Calls, in functions that reach CUDA, of the user's functions that have no
  /// body in sight.
  unsigned MissingBodies = 0;
  /// Functions with a parse error or over a limit. Each note is at the function
  /// and names it and the reason.
  std::vector<Note> GivenUp;
  /// One note for each limit that a function has reached.
  std::vector<Note> LimitsReached;
  /// Calls that are not reported because something is unknown.
  unsigned Uncertain = 0;
  /// Calls that are not reported because of a heuristic.
  unsigned Guessed = 0;
  /// Those of FunctionsAnalyzed that an earlier run has analysed.
  unsigned FunctionsReused = 0;
  /// A path had too many values, and which it forgot can depend on the cache.
  bool ForgotValues = false;
};

struct Report {
  /// Those of every check, in the order of their places.
  std::vector<Diagnostic> Diagnostics;
  /// Those that are not reported because something is unknown.
  std::vector<std::pair<Check, Place>> Withheld;
  /// What a function does with what its caller has current or holds.
  struct Reliance {
    /// The most pops, releases and destroys on one path.
    unsigned Takes = 0;
    /// The calls that run in the caller's context.
    unsigned Needs = 0;
    /// The destroys that get null on some path.
    unsigned NullEnds = 0;
  };
  llvm::DenseMap<ir::Symbol, Reliance> OnCaller{};
  /// See engine::AnalysisResults::PoppedOutOfOrder.
  std::vector<Site> PoppedOutOfOrder;
  std::vector<ContextLifetime> Contexts;
  std::vector<RuntimeStart> RuntimeStarts;
  Statistics Stats;
  /// What became of the calls at Settings::Explain, other than Diagnostics.
  std::vector<Note> Explanation;
};

/// Links the units and runs the engine and every check over them. The report
/// points into the units.
Report analyze(llvm::ArrayRef<const ir::Unit *> Units, const Settings &Options,
               const ir::Program::Subset *Only = nullptr);

/// Why the filter hides the diagnostic; empty if it does not.
std::string whyHidden(const Report &R, const Diagnostic &D,
                      const Filter &Wanted);

/// An editor offers a fix on each finding that it cures, but a tool that
/// applies all fixes must get it once.
enum class SharedFixes : uint8_t { Once, OnEach };

/// The findings that pass the filter and, if it is given, \p IsInScope.
std::vector<Finding>
findingsOf(const Report &R, const Filter &Wanted, SharedFixes Shared,
           llvm::function_ref<bool(const Finding &)> IsInScope = {});

/// Drops the functions that the analysis of these units would never look at,
/// and returns the symbols of the functions and slots that reach CUDA.
std::vector<ir::Symbol> prune(llvm::MutableArrayRef<ir::Unit> Units);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_REPORT_H
