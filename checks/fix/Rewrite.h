// Rewrites one create as a retain, or one destroy as a release.
//
// Where the user's statement can be repeated for each new call, it is. Where
// its result goes to a variable, the calls are chained through that. Anywhere
// else a helper function makes the calls, and fails as the old call would.

#ifndef CUDACTX_FIX_REWRITE_H
#define CUDACTX_FIX_REWRITE_H

#include "fix/Editor.h"

namespace cudactx::fix {

struct RetainOptions {
  bool Pushes = true;
  /// The variable in which to keep the device, if any.
  std::string KeptDevice;
};

struct ReleaseOptions {
  bool Pops = false;
  /// A destroy of null does nothing, but a release would take a reference.
  bool MayBeNull = false;
  /// If there is none, the context is asked.
  std::optional<std::string> Device;
};

/// The flags of a create that the primary context needs to be given, if any.
std::optional<std::string> flagsOf(const EditableCall &Start);

/// Whether copies of the statement, each with another call, would stop at the
/// first failure if the statement does.
bool isRepeatable(const Program &Prog, const EditableCall &Call);
/// The statement of \p Call, with a call of \p Name in its place.
std::string repeat(const EditableCall &Call, llvm::StringRef Name,
                   const llvm::Twine &Arguments);

/// \p Start is a create, or a retain that lacks its push.
bool rewriteAsRetain(const Program &Prog, Editor &Edits,
                     const EditableCall &Start, const RetainOptions &Opts);
bool rewriteAsRelease(const Program &Prog, Editor &Edits,
                      const EditableCall &End, const ReleaseOptions &Opts);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_REWRITE_H
