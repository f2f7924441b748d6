// Rewrites one create as a retain, or one destroy as a release.
//
// In order of preference: repeat the user's statement for each new call; chain
// the calls through the user's status variable; or add a helper function that
// makes the calls and returns a status like the original call.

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
  /// Destroying null does nothing, but a release would drop a reference.
  bool MayBeNull = false;
  /// If empty, the fix queries the context for its device.
  std::optional<std::string> Device;
};

/// The create's flags that must be set on the primary context, if any.
std::optional<std::string> flagsOf(const EditableCall &Start);

/// Whether the statement can be repeated for each new call and still stop at
/// the first failure, if the original does.
bool isRepeatable(const Program &Prog, const EditableCall &Call);
/// The statement of \p Call, with the call replaced by a call to \p Name.
std::string repeat(const EditableCall &Call, llvm::StringRef Name,
                   const llvm::Twine &Arguments);

/// \p Start is a create, or a retain that lacks its push.
bool rewriteAsRetain(const Program &Prog, Editor &Edits,
                     const EditableCall &Start, const RetainOptions &Opts);
bool rewriteAsRelease(const Program &Prog, Editor &Edits,
                      const EditableCall &End, const ReleaseOptions &Opts);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_REWRITE_H
