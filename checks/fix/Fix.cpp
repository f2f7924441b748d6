// Turns the remedy of each fault into edits, or into a note that says why not.

#include "fix/Fix.h"

namespace cudactx::fix {

void attachFixes(rules::Report &, llvm::ArrayRef<const ir::Unit *>) {}

} // namespace cudactx::fix
