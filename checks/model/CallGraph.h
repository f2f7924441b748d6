// Which functions reach CUDA, which others they need, and in what order.

#ifndef CUDACTX_MODEL_CALLGRAPH_H
#define CUDACTX_MODEL_CALLGRAPH_H

#include "ir/Hash.h"
#include "ir/Program.h"
#include "model/Limits.h"
#include "llvm/ADT/DenseSet.h"

namespace cudactx::model {

/// Whether a CUDA call has anything to do with contexts; cuGetErrorString has
/// not.
bool involvesContext(const api::Semantics &Api);

/// Whether the call returns zero in a new process.
bool isFork(const ir::Op &Call);

class CallGraph {
public:
  CallGraph(const ir::Program &Program, const Limits &Limit);

  /// Callees come before their callers, except in recursion.
  llvm::ArrayRef<ir::FunctionId> order() const { return Order; }
  bool reachesCuda(ir::FunctionId F) const {
    return F >= Nodes.size() || Nodes[F].ReachesCuda;
  }
  /// Whether the call is, or may lead to, a CUDA call.
  bool reachesCuda(const ir::Unit *In, const ir::Op &Call) const;
  bool isCalledDirectly(ir::FunctionId F) const {
    return Nodes[F].IsCalledDirectly;
  }
  bool isSpawned(ir::FunctionId F) const { return Nodes[F].IsSpawned; }
  /// Whether it is stored in a table, or passed on as a pointer.
  bool isAddressTaken(ir::FunctionId F) const {
    return Nodes[F].IsAddressTaken;
  }
  llvm::ArrayRef<ir::FunctionId> callees(ir::FunctionId F) const {
    return Nodes[F].Callees;
  }
  /// Whether any function in order() may read the field, or names the global.
  bool isRead(ir::Symbol Id) const { return Read.contains(Id); }

  bool isContextField(ir::Symbol Id) const {
    return ContextFields.contains(Id);
  }

  // A program that does none of these does not pay for their checks.
  bool selectsDevice() const { return SelectsDevice; }
  bool addsCallback() const { return AddsCallback; }
  bool forks() const { return Forks; }
  bool createsOrResets() const { return CreatesOrResets; }
  /// Whether the program has memory that both the host and a device can read.
  bool sharesMemoryWithHost() const { return SharesMemoryWithHost; }
  /// Whether some call frees a resource of the kind.
  bool frees(api::Resource Kind) const {
    return FreedKinds >> static_cast<unsigned>(Kind) & 1;
  }
  /// Changes if any of the answers above does.
  uint64_t hashFeatures() const {
    return ir::Hasher()
        .add(SelectsDevice, AddsCallback, Forks, CreatesOrResets,
             SharesMemoryWithHost, FreedKinds)
        .result();
  }

  /// The bindings that a call through the slot is followed to: all of them, or
  /// none if there are more than the limit.
  llvm::ArrayRef<ir::Defined<ir::Binding>> targets(ir::Symbol Slot) const;

private:
  struct Node {
    std::vector<ir::FunctionId> Callees;
    bool ReachesCuda = false;
    bool IsNeeded = false;
    bool IsCalledDirectly = false;
    bool IsSpawned = false;
    bool IsAddressTaken = false;
  };

  void addEdges(ir::FunctionId F);
  void addEdges(ir::FunctionId F, const ir::Op &Call);
  void findAddressesTaken();
  void propagateReachability();
  void selectFunctions();
  void sort();
  void noteReads(ir::FunctionId F);

  const ir::Program &Program;
  const size_t MaxTargets;
  std::vector<Node> Nodes;
  std::vector<ir::FunctionId> Order;
  llvm::DenseSet<ir::Symbol> ContextFields;
  llvm::DenseSet<ir::Symbol> Read;
  bool SelectsDevice = false;
  bool AddsCallback = false;
  bool Forks = false;
  bool CreatesOrResets = false;
  bool SharesMemoryWithHost = false;
  uint32_t FreedKinds = 0;
};

size_t countOperations(const ir::Function &F);

} // namespace cudactx::model

#endif // CUDACTX_MODEL_CALLGRAPH_H
