// Updates a report's locations after an edit that only moved code.
//
// Most keystrokes are such edits: they are in a comment, in a function that has
// nothing to do with CUDA, or in one that is still half typed.

#ifndef CUDACTX_TIDY_LOCATIONREMAP_H
#define CUDACTX_TIDY_LOCATIONREMAP_H

#include "fix/Fix.h"

namespace cudactx {

/// If \p Edited differs from \p Own only in main-file locations, updates the
/// locations in \p Own and \p Report to match. Otherwise returns false, and
/// both must be discarded.
bool remapLocations(ir::Unit &Own, rules::Report &Report,
                    fix::VerdictCache &Verdicts, const ir::Unit &Edited);

} // namespace cudactx

#endif // CUDACTX_TIDY_LOCATIONREMAP_H
