// What the rules conclude about a program.

#ifndef CUDACTX_RULES_REPORT_H
#define CUDACTX_RULES_REPORT_H

#include "ir/Unit.h"
#include "model/Limits.h"
#include "support/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <bitset>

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
    Site Call;
    /// Whether the context is current there on some path, and whether on some
    /// path it is not. With neither, no path links the two calls: they only
    /// share a field or a global.
    bool SeenCurrent = false;
    bool SeenNotCurrent = false;
    /// It counts as current, though cudaSetDevice has put the primary context
    /// of its device in its place.
    bool SeenReplaced = false;
    /// On some path the context has been destroyed before.
    bool SeenDestroyed = false;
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
  /// The handle reaches code that is out of sight and may destroy it: a callee
  /// with no body, a container, or unknown callers, when Ends is empty or the
  /// handle does not stay in a field or global that one of Ends reads.
  bool Escapes = false;
  /// The function of Start returns with it still current on some path.
  bool LeftCurrent = false;
  /// It is alive together with another created context, or with another of its
  /// own kind, on what may be the same device.
  Site AliveWith;
  /// Memory or another resource is still allocated in it at one of its Ends.
  bool EndFreesResources = false;
  /// It is given to cuCtxAttach or cuCtxDetach, cudaSetDevice selects another
  /// device, or a device is reset, none of which would do the same to a
  /// primary.
  std::vector<Site> Obstacles;
  /// A push or pop that is out of balance while it lives, so that it is not
  /// known what is current at its Ends.
  Site StackFault;
  /// Some path on which it is alive was given up on.
  bool Incomplete = false;
};

/// A primary context that the runtime starts by itself.
struct RuntimeStart {
  /// The first call that needs it.
  Site Call;
  /// As in ContextLifetime, or "the caller's".
  std::string Device;
  std::vector<std::string> Libraries;
};

/// The kind of change that would fix a diagnostic.
struct FixPlan {
  enum Kind : uint8_t {
    None,
    CreateToRetain,     ///< For Report::Contexts[Lifetime].
    DestroyToRelease,   ///< The destroy At ends what Cause retained.
    PushAfterRetain,    ///< At is the retain.
    PopBeforeExits,     ///< At pushes, Cause pops on other paths.
    ReleaseBeforeExits, ///< At retains, Cause releases on other paths.
    NameGuard,          ///< At constructs the temporary.
    RemoveCall,         ///< At destroys a borrowed context, or resets.
  };
  Kind Is = None;
  size_t Lifetime = 0;
  Site At;
  Site Cause;
  /// Every return or throw of At's function that lacks the call. All paths
  /// through each of them lack it.
  std::vector<ir::Location> Exits;
};

struct Diagnostic {
  Finding Shown;
  FixPlan Plan;
  /// Nothing is known to break.
  bool IsAdvisory = false;
  /// The diagnostics of other checks that report this fault in its place,
  /// unless they are filtered out. These are indices into Report::Diagnostics.
  std::vector<size_t> SupersededBy;
  /// Another diagnostic whose fix is also that of this one.
  std::optional<size_t> FixedWith;
  /// What to know about the fix, or why there is none.
  std::vector<Note> FixNotes;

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
};

struct Report {
  /// Those of every check, in the order of their places.
  std::vector<Diagnostic> Diagnostics;
  std::vector<ContextLifetime> Contexts;
  std::vector<RuntimeStart> RuntimeStarts;
  Statistics Stats;
  /// What became of the calls at Settings::Explain, other than Diagnostics.
  std::vector<Note> Explanation;
};

/// Links the units and runs the engine and every check over them. The report
/// points into the units.
Report analyze(llvm::ArrayRef<const ir::Unit *> Units, const Settings &Options);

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
