// Follows a unit through an edit that only moved its code.
//
// Most keystrokes are such edits: they are in a comment, in a function that has
// nothing to do with CUDA, or in one that is still half typed.

#ifndef CUDACTX_TIDY_LOCATIONREMAP_H
#define CUDACTX_TIDY_LOCATIONREMAP_H

#include "rules/Report.h"

namespace cudactx {

/// If \p Edited differs from \p Own only in where the code of its main file is,
/// moves the places in \p Own and in its \p Report there. Otherwise it returns
/// false, and both are of no further use.
bool remapLocations(ir::Unit &Own, rules::Report &Report,
                    const ir::Unit &Edited);

} // namespace cudactx

#endif // CUDACTX_TIDY_LOCATIONREMAP_H
