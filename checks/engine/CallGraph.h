// Which functions reach CUDA, which others they need, and in what order.

#ifndef CUDACTX_ENGINE_CALLGRAPH_H
#define CUDACTX_ENGINE_CALLGRAPH_H

#include "ir/Program.h"
#include "llvm/ADT/DenseSet.h"

namespace cudactx::engine {

/// Whether a CUDA call has anything to do with contexts; cuGetErrorString has
/// not.
bool involvesContext(const api::Semantics &Api);

class CallGraph {
public:
  explicit CallGraph(const ir::Program &Program);

  /// Callees come before their callers, but for recursion.
  llvm::ArrayRef<ir::FunctionId> order() const { return Order; }
  bool reachesCuda(ir::FunctionId F) const {
    return F >= Nodes.size() || Nodes[F].ReachesCuda;
  }
  /// Whether the call is, or may lead to, a CUDA call.
  bool reachesCuda(const ir::Unit *In, const ir::Op &Call) const;
  bool isCalledDirectly(ir::FunctionId F) const {
    return Nodes[F].IsCalledDirectly;
  }
  bool isThreadEntry(ir::FunctionId F) const;
  /// Whether it is a thread entry and nothing else.
  bool startsWithEmptyStack(ir::FunctionId F) const;
  llvm::ArrayRef<ir::FunctionId> callees(ir::FunctionId F) const {
    return Nodes[F].Callees;
  }
  /// Whether any function in order() may read the field, or names the global.
  bool isRead(ir::Symbol Id) const { return Read.contains(Id); }

  /// The bindings that a call through the slot is followed to: all or none.
  llvm::ArrayRef<ir::Defined<ir::Binding>> targets(ir::Symbol Slot) const;

private:
  struct Node {
    std::vector<ir::FunctionId> Callees;
    bool ReachesCuda = false;
    bool Wanted = false;
    bool IsCalledDirectly = false;
    bool IsSpawned = false;
  };

  void addEdges(ir::FunctionId F);
  void addEdges(ir::FunctionId F, const ir::Op &Call);
  void findReachers();
  void findHelpers();
  void sort();
  void noteReads(ir::FunctionId F);

  const ir::Program &Program;
  std::vector<Node> Nodes;
  std::vector<ir::FunctionId> Order;
  llvm::DenseSet<ir::Symbol> ContextFields;
  llvm::DenseSet<ir::Symbol> Read;
};

size_t countOperations(const ir::Function &F);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_CALLGRAPH_H
