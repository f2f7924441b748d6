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
  /// Runs what is registered for the end of the process, after run() of main.
  void runExitHandlers();

private:
  /// Full rounds of a loop; one more round only looks for the way out. A loop
  /// that keeps coming to new blocks, as a state machine does, gets more.
  static constexpr unsigned FullRounds = 2;
  static constexpr unsigned MaxRounds = 8;

  struct Loop {
    ir::BlockId Header;
    unsigned Round = 0;
    /// This round only looks for the way out.
    bool IsLast = false;
    /// Something in the body changed what a path owns, or depends on the
    /// device.
    bool NeedsSecondRound = false;
    /// This round has come to a block that no earlier one did.
    bool FoundNewBlock = false;
    /// Set if a limit has cost it its second round.
    const Uncertainty *Shortened = nullptr;
    /// How much each of the paths that entered it owned.
    llvm::SmallVector<size_t, 2> OwnedOnEntry;
    /// The primary contexts of numbered devices that it has made current.
    llvm::SmallVector<TermId, 2> Selected;
    States Again;
    /// The paths that the test WayOut has kept in it, even in the last round.
    States Unfinished;
    const ir::Terminator *WayOut = nullptr;
  };

  // Control flow, in Interpreter.cpp.
  ir::BlockId advance(ir::BlockId Done);
  void startNextRound(Loop &L, ir::BlockId Last);
  void forgetLastDevice(const Loop &L, ir::BlockId Last);
  void runBlock(ir::BlockId B);
  void noteHandledFailures(const ir::Terminator &End, const States &Paths);
  void terminate(const ir::Terminator &End, State &&S);
  void dispatchException(const ir::Terminator &End, State &&S);
  void flowTo(ir::BlockId Target, State &&S);
  void exit(State &&S);
  bool isActive(ir::FunctionId F) const;
  void moveTo(const ir::Location &Loc);

  // Branches, in Branches.cpp.
  void branch(const ir::Terminator &End, State &&S);
  void follow(const ir::Terminator &End, TermId Condition, bool Taken,
              State &&S);
  void doubtFurtherRounds(const Loop &L, bool GoesOn, State &S);
  void finishLoop(Loop &L);
  void forgetLaterElements(const Loop &L, State &S);
  void skipRemainingRounds(const ir::Terminator &Test, State &S);
  bool assumeVerdict(const ir::Terminator &End, TermId Condition, bool Taken,
                     State &S);
  void checkMissingSymbol(TermId Tested, State &S);
  bool assumesThirdValue(TermId Tested, const State &S);

  // Operations, in Operations.cpp.
  TermId evaluate(ir::ExprId Id, const State &S);
  ChainId chain(const ir::Op &Op, const api::Semantics *Api = nullptr);
  void execute(const ir::Op &Op, States &Paths);
  void executeSimple(const ir::Op &Op, State &S);
  void dropIgnoredFailures(const ir::Op &Op, States &Paths);
  void call(const ir::Op &Op, State &&S, States &Out);
  bool callThroughTable(Call &C, State &S, States &Out);
  bool exceedsCallTargets(const Call &C, State &S, States &Out);
  void callFunction(Call C, ir::FunctionId Callee, State &&S, States &Out);
  void callInPlace(const Call &C, ir::FunctionId Callee, State &&S,
                   States &Out);

  // The end of the process, in ExitHandlers.cpp.
  void registerAtExit(const ir::Op &Op, TermId Target, State &S);
  void noteProcessExit(const State &S);
  void runExitHandler(const ExitHandler &Handler, States &Paths);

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
  std::vector<bool> Visited;
  llvm::SmallVector<Loop, 2> Loops;
  States Exits;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_INTERPRETER_H
