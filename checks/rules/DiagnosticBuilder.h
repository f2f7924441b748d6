// A finding while it is being worded, and the phrases that rules share.

#ifndef CUDACTX_RULES_DIAGNOSTICBUILDER_H
#define CUDACTX_RULES_DIAGNOSTICBUILDER_H

#include "engine/Engine.h"
#include "rules/Report.h"
#include "llvm/ADT/Twine.h"

namespace cudactx::rules {

/// Names events for the user.
class DiagnosticNames {
public:
  explicit DiagnosticNames(const engine::Engine &E) : E(E) {}

  /// The outermost link of the event that is in the source.
  engine::ChainId outermost(engine::ChainId Chain) const;
  /// The CUDA call as the user wrote it.
  engine::ChainId written(engine::ChainId Chain) const;
  /// The same, or the call of a wrapper that does nothing else.
  engine::ChainId wrapped(engine::ChainId Chain) const;
  Site site(engine::ChainId Link) const;

  /// Each of these is quoted: "'cuCtxCreate'", "'upload'".
  std::string callName(engine::ChainId Chain) const;
  std::string functionName(ir::FunctionId F) const;
  /// The variable that holds the call's handle; empty if it has none.
  std::string handleName(engine::ChainId Chain) const;
  std::string deviceName(engine::ChainId Chain) const;
  /// "context 'ctx'", or "the context".
  std::string named(llvm::StringRef Noun, engine::ChainId Chain) const;
  /// "plan 'plan'", "memory 'buffer'".
  std::string resourceName(engine::TermId Resource) const;
  /// "when 'upload' throws", "when 'upload' returns".
  std::string whenLeaving(const engine::Issue &Seen) const;

protected:
  const engine::Engine &E;

private:
  std::string argumentName(engine::ChainId Chain,
                           int8_t api::Semantics::*Which) const;
  bool onlyForwards(ir::FunctionId F) const;
};

struct DiagnosticBuilder : DiagnosticNames {
  /// The warning is placed at the link \p Shown, and is about what it leads to.
  DiagnosticBuilder(const engine::Engine &E, Check Kind, engine::ChainId Shown,
                    const llvm::Twine &Message);

  DiagnosticBuilder &note(engine::ChainId Link, const llvm::Twine &Message);
  DiagnosticBuilder &note(ir::FunctionId In, const ir::Location &At,
                          const llvm::Twine &Message);
  /// Notes the calls that lead to the CUDA call, and then that call.
  DiagnosticBuilder &noteCall(engine::ChainId Chain,
                              const llvm::Twine &Message);
  /// Notes the calls in \p Chain that come before the link \p Until.
  DiagnosticBuilder &noteCallers(engine::ChainId Chain, engine::ChainId Until);
  /// Notes the failed call and the branches that the path took, and says in the
  /// message that it takes a failure.
  DiagnosticBuilder &notePath(const engine::Issue &Seen);
  /// Notes where the path leaves the function.
  DiagnosticBuilder &noteExit(const engine::Issue &Seen,
                              const llvm::Twine &Without);
  DiagnosticBuilder &dependsOn(engine::ChainId Failure);
  DiagnosticBuilder &fixWith(FixPlan::Kind Is, engine::ChainId At,
                             engine::ChainId Cause = engine::NoChain);
  /// It is dropped if that check warns at that link.
  DiagnosticBuilder &yieldsTo(Check Other, engine::ChainId Link);

  Diagnostic Result;
  engine::ChainId Shown;
  /// Findings of one check with the same fault, if set, are reported once.
  const void *Root = nullptr;
  /// It is dropped if its check warns about a call further along Shown.
  bool YieldsToCallee = false;
  std::vector<std::pair<Check, Place>> Rivals;
};

} // namespace cudactx::rules

#endif // CUDACTX_RULES_DIAGNOSTICBUILDER_H
