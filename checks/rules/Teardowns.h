// Finds the destructors, deleters and C free functions that end a context.

#ifndef CUDACTX_RULES_TEARDOWNS_H
#define CUDACTX_RULES_TEARDOWNS_H

#include "rules/DiagnosticNames.h"
#include "rules/Exemption.h"
#include "rules/Relations.h"

namespace cudactx::rules {

/// A destroy or a reset that is reached from the teardown of an object.
struct Teardown {
  ir::FunctionId Function = ir::NoFunction;
  ir::Symbol Record = ir::NoSymbol;
  CallerEffect Effect;
  /// Where the destroyed handle can come from.
  Sources From;
  /// Why the object is entitled to end the context, if it is.
  Exemption MayEnd;
  /// What shows that the object is a user of the context: a field that holds a
  /// resource, or runtime work by one of its methods.
  const ir::Field *Resource = nullptr;
  ChainId Work = NoChain;

  bool isReset() const { return Effect.Is == CallerEffect::Reset; }
};

std::vector<Teardown> findTeardowns(const DiagnosticNames &Names,
                                    const Relations &Related);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_TEARDOWNS_H
