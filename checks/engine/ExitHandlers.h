// What a path has registered to run when the process ends.

#ifndef CUDACTX_ENGINE_EXITHANDLERS_H
#define CUDACTX_ENGINE_EXITHANDLERS_H

#include "engine/CallChain.h"

namespace cudactx::engine {

class Engine;

/// A function given to atexit, or the destructor of a static or a thread-local.
struct ExitHandler {
  /// NoFunction if it is out of sight.
  ir::FunctionId Function = ir::NoFunction;
  /// The call of atexit, or else the key of the variable.
  ChainId Call = NoChain;
  ir::Symbol Variable = ir::NoSymbol;
  bool IsThreadLocal = false;
  /// The driver had started, so this runs before the driver's own handler.
  bool IsInTime = false;
  /// That holds on some path, or code out of sight may have started it.
  bool MayBeInTime = false;
  /// Only some of the merged paths have registered it.
  bool IsPartial = false;

  bool operator==(const ExitHandler &Other) const {
    return Function == Other.Function;
  }
};

struct ExitHandlers {
  /// In the order of registration.
  llvm::SmallVector<ExitHandler, 0> List;
  bool DriverStarted = false;
  bool DriverMayHaveStarted = false;

  void add(ExitHandler New);
  /// Adds what a callee has registered.
  void append(const ExitHandlers &Callee);
  void merge(const ExitHandlers &Other);
};

/// What the definitions of the globals have registered by the start of main.
ExitHandlers handlersBeforeMain(const Engine &E, ir::FunctionId Main);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_EXITHANDLERS_H
