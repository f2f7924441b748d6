// Runs the whole analysis on one parsed unit.

#ifndef CUDACTX_UNITANALYSIS_H
#define CUDACTX_UNITANALYSIS_H

#include "Configuration.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace cudactx {

/// With summaries, some of the findings may be in other units. It fails if the
/// summaries file is there but cannot be read.
llvm::Expected<std::vector<Finding>> analyzeUnit(clang::ASTContext &Context,
                                                 const Configuration &Config);

} // namespace cudactx

#endif // CUDACTX_UNITANALYSIS_H
