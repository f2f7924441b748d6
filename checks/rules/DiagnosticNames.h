// Finds the places and names by which a diagnostic refers to calls.

#ifndef CUDACTX_RULES_DIAGNOSTICNAMES_H
#define CUDACTX_RULES_DIAGNOSTICNAMES_H

#include "engine/Engine.h"
#include "rules/Report.h"

namespace cudactx::rules {

using namespace engine;

class DiagnosticNames {
public:
  explicit DiagnosticNames(const Engine &E) : E(E) {}

  /// The outermost link of the chain that is in the source.
  ChainId outermost(ChainId Chain) const;
  /// The CUDA call as the user wrote it.
  ChainId written(ChainId Chain) const { return E.Chains[Chain].Written; }
  /// The same, or the call of a wrapper that does nothing else.
  ChainId wrapped(ChainId Chain) const;
  /// The link that starts a thread, if any does.
  ChainId spawn(ChainId Chain) const {
    while (Chain && E.Chains[Chain].Op->Is != ir::Op::Spawn)
      Chain = E.Chains[Chain].Inner;
    return Chain;
  }
  /// The function that the first link of the chain calls.
  ir::FunctionId firstCallee(ChainId Chain) const {
    return E.Chains[E.Chains[Chain].Inner].In;
  }
  bool isPython(ir::FunctionId F) const { return E.Program[F].In->IsPython; }
  /// Whether the exception is that of Python's `sys.exit`.
  bool exitsProcess(ChainId Thrown) const {
    return E.Chains.leaf(Thrown).Name == "SystemExit";
  }

  Site site(ChainId Link) const;
  Place place(ir::FunctionId In, const ir::Location &At) const {
    return Site{E.Program[In].In}.placeOf(At);
  }

  /// Each of these is quoted: "'cuCtxCreate'", "'upload'".
  std::string callName(ChainId Chain) const;
  std::string functionName(ir::FunctionId F) const;
  /// The variable that holds the call's handle; empty if it has none.
  std::string handleName(ChainId Chain) const;
  std::string deviceName(ChainId Chain) const;
  /// "context 'ctx'", or "the context".
  std::string named(llvm::StringRef Noun, ChainId Chain) const;
  /// "plan 'plan'", "memory 'buffer'".
  std::string resourceName(TermId Resource) const;
  /// "when 'upload' throws", "when 'upload' returns".
  std::string whenLeaving(const Witness &Path) const;

  const Engine &E;

private:
  std::string argumentName(ChainId Chain, int8_t api::Semantics::*Which) const;
  bool onlyForwards(ir::FunctionId F) const;
};

} // namespace cudactx::rules

#endif // CUDACTX_RULES_DIAGNOSTICNAMES_H
