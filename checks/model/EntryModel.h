// How each function is entered: by whom, how often, and on what stack.

#ifndef CUDACTX_MODEL_ENTRYMODEL_H
#define CUDACTX_MODEL_ENTRYMODEL_H

#include "model/CallGraph.h"
#include "model/Uncertainty.h"

namespace cudactx::model {

enum class Frequency : uint8_t {
  /// Some of its callers are out of sight.
  Unknown,
  /// Only main, or code that runs once, calls it, and not from a loop.
  OncePerProcess,
  /// Only thread entries call it, and not from a loop.
  OncePerThread,
  /// All of its callers are in sight up to main, and one of them loops.
  Repeatedly,
};

class EntryModel {
public:
  struct Call {
    ir::FunctionId Caller;
    const ir::Op *Op;
    bool IsInLoop;
  };

  EntryModel(const ir::Program &Program, const CallGraph &Graph)
      : Program(Program), Graph(Graph), Nodes(Program.size()) {}

  // These follow from the IR alone.

  bool isMain(ir::FunctionId F) const {
    return Program[F]->Is == ir::Function::Role::Main;
  }
  bool hasMain() const;
  /// Whether its stack is known to be empty on entry, whoever runs it. That of
  /// a thread entry is checked where the thread starts.
  bool startsWithEmptyStack(ir::FunctionId F) const { return isMain(F); }
  /// Something starts a thread with it, and nothing calls it.
  bool isThreadEntry(ir::FunctionId F) const;
  /// The same, or else Heuristic::ThreadEntryType applies.
  bool mayBeThreadEntry(ir::FunctionId F) const;
  /// Whether code out of sight can call it: its address escapes, or it is
  /// exported by a library.
  bool isEntry(ir::FunctionId F) const;

  // The engine tells which calls it has followed, and then calls solve().

  void addCall(ir::FunctionId Callee, Call C);
  /// Some calls of \p F were not followed.
  void addUnknownCaller(ir::FunctionId F, const Uncertainty *Why);
  /// Main has run \p F again, after the reference from its last run was lost.
  void addRepetition(ir::FunctionId F) { Nodes[F].AcquiresAgain = true; }
  void solve();

  llvm::ArrayRef<Call> callers(ir::FunctionId F) const {
    return node(F).Callers;
  }
  bool acquiresAgain(ir::FunctionId F) const { return node(F).AcquiresAgain; }
  /// No other function in sight calls it.
  bool isRoot(ir::FunctionId F) const;
  /// Whether it is known that no process runs it twice. Unlike frequency(),
  /// this counts the calls.
  bool runsAtMostOnce(ir::FunctionId F) const;
  /// The function, and those in sight that call it at any depth.
  std::vector<ir::FunctionId> withCallers(ir::FunctionId F) const;
  /// Whether something starts a thread with one of withCallers().
  bool mayRunOnNewThread(ir::FunctionId F) const;
  /// Whether code out of sight can call the method on any object.
  bool isPublicMethod(ir::FunctionId F) const;
  /// Why a caller in sight, direct or not, may have been missed; or null.
  const Uncertainty *unknownCaller(ir::FunctionId F) const {
    assert(IsSolved && "the engine has not finished");
    return node(F).UnknownCaller;
  }
  Frequency frequency(ir::FunctionId F) const {
    assert(IsSolved && "the engine has not finished");
    return node(F).Runs;
  }
  bool runsOncePerProcess(ir::FunctionId F) const {
    return frequency(F) == Frequency::OncePerProcess;
  }

private:
  struct Node {
    std::vector<Call> Callers;
    const Uncertainty *UnknownCaller = nullptr;
    Frequency Runs = Frequency::Unknown;
    bool AcquiresAgain = false;
  };

  /// A function that the engine made up has no node, and no callers.
  const Node &node(ir::FunctionId F) const {
    return F < Nodes.size() ? Nodes[F] : Synthesized;
  }
  void propagateUnknownCallers();
  void findFrequencies();
  Frequency frequencyFromCallers(ir::FunctionId F) const;

  const ir::Program &Program;
  const CallGraph &Graph;
  std::vector<Node> Nodes;
  const Node Synthesized{};
  llvm::DenseSet<std::pair<ir::FunctionId, const ir::Op *>> KnownCalls;
  bool IsSolved = false;
};

} // namespace cudactx::model

#endif // CUDACTX_MODEL_ENTRYMODEL_H
