// Runs all the paths of a function body together, block by block.

#ifndef CUDACTX_ENGINE_INTERPRETER_H
#define CUDACTX_ENGINE_INTERPRETER_H

#include "engine/Call.h"

namespace cudactx::engine {

class Interpreter {
public:
  /// \p Caller and \p CalledAt are set when the body runs in place of a call.
  Interpreter(FunctionAnalysis &R, ir::FunctionId F,
              const Interpreter *Caller = nullptr, ChainId CalledAt = NoChain);

  /// Returns the states in which the function ends. Each has its result in
  /// resultCell().
  States run(States Entry);
  TermId resultCell() const { return Terms.local(Id, Body->LocalCount); }

private:
  struct Loop {
    ir::BlockId Header;
    unsigned Round = 0;
    /// This round only looks for the way out.
    bool IsLast = false;
    /// Something in the body changed a ledger.
    bool ChangesOwnership = false;
    States Again;
  };

  // Control flow, in Interpreter.cpp.
  ir::BlockId advance(ir::BlockId Done);
  void runBlock(ir::BlockId B);
  void terminate(const ir::Terminator &End, State &&S);
  void branch(const ir::Terminator &End, State &&S);
  void skipRemainingRounds(const ir::Terminator &Test, State &S);
  bool assumeVerdict(const ir::Terminator &End, TermId Condition, bool Taken,
                     State &S);
  void dispatchException(const ir::Terminator &End, State &&S);
  void flowTo(ir::BlockId Target, State &&S);
  void exit(State &&S);
  bool isActive(ir::FunctionId F) const;

  // Operations, in Operations.cpp.
  TermId evaluate(ir::ExprId Id, const State &S);
  ChainId chain(const ir::Op &Op, const api::Semantics *Api = nullptr);
  void execute(const ir::Op &Op, States &Paths);
  void executeSimple(const ir::Op &Op, State &S);
  void dropIgnoredFailures(const ir::Op &Op, States &Paths);
  void call(const ir::Op &Op, State &&S, States &Out);
  bool callThroughTable(Call &C, State &S, States &Out);
  void callFunction(Call C, ir::FunctionId Callee, State &&S, States &Out);
  void callInPlace(const Call &C, ir::FunctionId Callee, State &&S,
                   States &Out);

  FunctionAnalysis &R;
  TermTable &Terms;
  const ir::FunctionId Id;
  const ir::Defined<ir::Function> Body;
  const Flow &Shape;
  const Interpreter *const Caller;
  const ChainId CalledAt;
  const unsigned Depth;

  ir::BlockId Current = 0;
  /// The states that wait at the start of each block.
  std::vector<States> Waiting;
  llvm::SmallVector<Loop, 2> Loops;
  States Exits;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_INTERPRETER_H
