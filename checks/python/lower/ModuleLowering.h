// What the functions of one module share while they are lowered.

#ifndef CUDACTX_PYTHON_LOWER_MODULELOWERING_H
#define CUDACTX_PYTHON_LOWER_MODULELOWERING_H

#include "ir/Builder.h"
#include "python/Program.h"

namespace cudactx::python {

class ModuleLowering {
public:
  ModuleLowering(Program &P, Module &File, ir::Unit &Out);

  /// \p Scopes are those that are written in the module.
  void run(ArrayRef<Scope *> Scopes);

  ir::Location locate(const Module &In, uint32_t Offset);
  /// Also lists the variable in Unit::Names.
  ir::Symbol mention(Variable &V);

  Program &P;
  Module &File;
  ir::Unit &Out;

private:
  void describeRecord(Scope &Class);
  void describeGlobals(Scope &Owner);

  struct Lines {
    uint32_t File;
    std::vector<uint32_t> Starts;
  };
  llvm::DenseMap<const Module *, Lines> Known;
};

ir::Symbol symbolOf(Variable &V);
/// The variable that says whether a module, or a function whose result is
/// cached, has run.
inline ir::Symbol flagOf(const Scope &Once) {
  return ir::deriveSymbol(Once.Id, "has run");
}
/// The class that all instances among the values have or derive from.
ir::Symbol recordOf(ArrayRef<Value> May);
/// The kind of the first of the values that is a resource.
api::Resource resourceIn(ArrayRef<Value> May);

/// The value of an expression, if that is the same whenever it runs.
std::optional<int64_t> constantOf(const Scope &Frame, const Node &E,
                                  unsigned Depth = 0);
/// The constant that a module or a class gives its variable, if it gives just
/// one value.
std::optional<int64_t> initialValueOf(const Variable &V, unsigned Depth = 0);

/// Where the operations of a call are placed: at the name of what is called,
/// since the calls of a chain all begin at one place.
uint32_t offsetOfCall(const Node &Call);

/// Captures what a fix needs to know of the module's text.
void captureSyntax(ModuleLowering &Unit, ArrayRef<Scope *> Scopes);

} // namespace cudactx::python

#endif // CUDACTX_PYTHON_LOWER_MODULELOWERING_H
