// Lowers one function, or the top-level code of one module.
//
// Only what can bear on contexts is kept. An object is a heap object with its
// attributes as fields, a tuple has elements, and None is null. A variable that
// several functions name is a global. The items of other containers escape.

#ifndef CUDACTX_PYTHON_LOWER_FUNCTIONLOWERING_H
#define CUDACTX_PYTHON_LOWER_FUNCTIONLOWERING_H

#include "python/lower/ModuleLowering.h"
#include <functional>

namespace cudactx::python {

using ir::BlockId;
using ir::ExprId;
using ir::Operator;
using ir::Unknown;

/// A context manager's generator is lowered inside each `with` instead.
inline bool isLowered(const Scope &Function) {
  return Function.Matters && Function.Decoration != Model::ContextManager;
}

class FunctionLowering {
public:
  FunctionLowering(ModuleLowering &Unit, Scope &Frame, ir::Function &Out)
      : Unit(Unit), P(Unit.P), Out(Out), B(Out), Outermost{&Frame} {}

  /// With \p IsMain, the module is run as a script.
  void run(bool IsMain);

private:
  using Action = llvm::function_ref<void()>;

  /// One run of a frame's code: the function itself, or a generator in it.
  struct Activation {
    Scope *Frame;
    std::map<const Variable *, ExprId> Locals;
    /// For a generator: runs the body of the `with`, given what is yielded.
    llvm::function_ref<void(ExprId, const Node &)> Yield;
  };

  /// A `return`, a `break` or a `continue`.
  struct Exit {
    Kind Is;
    ir::Location Loc;
    ExprId Result = Unknown;
  };

  /// A statement that has a say in how control leaves the code inside it.
  struct Region {
    enum RegionKind : uint8_t {
      Loop,
      Cleanup,   ///< Run is what every exit does.
      Handlers,  ///< The body of a `try` that has some.
      Generator, ///< One that is lowered in place; its returns go to Break.
      WithBody,  ///< Its exits wait in Pending until the generator has ended.
    };
    RegionKind Is;
    Activation *In;
    std::function<void()> Run;
    BlockId Break = ir::NoBlock;
    BlockId Continue = ir::NoBlock;
    /// Where an exception goes, for a Cleanup and for Handlers.
    BlockId Landing = ir::NoBlock;
    /// A handler would catch the error of a CUDA call.
    bool CatchesFailures = false;
    std::vector<Exit> *Pending = nullptr;
    /// The variable with the number of that exit, from 1.
    ExprId Choice = Unknown;
  };

  struct Argument {
    ExprId Expr = Unknown;
    ArrayRef<Value> May;
    StringRef Keyword;
    const Node *Syntax = nullptr;
  };

  struct Call {
    const Node &Syntax;
    ir::Location Loc;
    std::string Name;
    /// The value that is called; for a method, its receiver.
    Argument Receiver;
    SmallVector<Argument, 4> Args;
    /// What the result is assigned to, for messages.
    std::string Target;
    ir::Op::Kind Is = ir::Op::Call;
    uint16_t Flags = 0;
    /// It may have more arguments, so no default value is sure.
    bool IsOpen = false;
  };

  // The function as a whole, and its variables, in Functions.cpp.
  void describe(Scope &Frame);
  void bindParameters(ArrayRef<ExprId> Given);
  void lowerBody();
  void lowerMain();
  bool isOwner(Variable &V);
  void destroy(Variable &Owner, ExprId Object);
  ExprId addressOf(Variable &V);
  const Meaning &meaningOf(const Node &N) const {
    return Active->Frame->meaningOf(N);
  }
  ir::Location locate(uint32_t Offset) {
    return Unit.locate(*Active->Frame->File, Offset);
  }
  ExprId constant(ir::Symbol Id) {
    return B.constant(static_cast<int64_t>(Id));
  }

  // Statements, in Statements.cpp.
  void lower(ArrayRef<Node> Statements);
  void lowerStatement(const Node &S);
  void lowerIf(const Node &S);
  void lowerLoop(const Node *While, Action Body, ArrayRef<Node> OrElse = {});
  void loseCountOfPops(const Node &Loop);
  void lowerMatch(const Node &S);
  void assign(const Node &Target, ExprId New, ArrayRef<Value> May);

  // Exits and exceptions, in Regions.cpp.
  void leave(const Exit &How);
  void withCleanup(const std::function<void()> &Cleanup, Action Body);
  BlockId landing();
  void unwind();
  void raise(std::vector<ir::Symbol> Types, StringRef Name, uint16_t Flags = 0);
  void lowerRaise(const Node &S, uint16_t Flags = 0);
  void lowerTry(const Node &S);
  void lowerHandlers(const Node &S);
  void catchOneOf(ArrayRef<Node> Types, BlockId Caught, ir::Location Loc);
  void suppress(ArrayRef<Node> Types, Action Body);
  void mayFail(const Call &C);

  // Context managers, in With.cpp.
  void lowerWith(ArrayRef<Node> Items, ArrayRef<Node> Body);
  void manage(const Node &Manager, const Node *Target, ArrayRef<Node> Text,
              Action Body);
  void inlineGenerator(Scope &Generator, const Call &C, bool IsBound,
                       const Node *Target, ArrayRef<Node> Text, Action Body);
  void lowerExitStack(ArrayRef<Node> Body);

  // Imports, in Imports.cpp.
  void lowerImport(const Node &S);
  void runImport(const Import &Next, bool Emits);
  void runModule(Module &File, const Import &By, bool Emits);
  void runLibrary(const Import &Next);
  void once(ir::Symbol Flag, Action Body);
  void clearImportFlags();

  // Expressions, in Expressions.cpp.
  ExprId lower(const Node &E, const Node *Target = nullptr);
  ExprId lowerAttribute(const Node &Object, const Node &Attribute);
  ExprId lowerContainer(const Node &E);
  void lowerComprehension(const Node &E, ArrayRef<Node> Loops);
  ExprId lowerChoice(const Node &E);
  ExprId lowerComparison(const Node &E, bool IsRepeatable);
  bool keepsConditions() const {
    return Active->Frame->UsesContext || Out.IsModuleBody;
  }
  ExprId byText(ir::Symbol Hash, bool IsRepeatable);
  ExprId lowerOperand(const Node &E, bool IsRepeatable);
  void branch(const Node &Test, BlockId IfTrue, BlockId IfFalse,
              const Node &Parent);
  /// A branch that is not in the source, and so gets no note.
  void when(ExprId Condition, Action Then);
  void assume(ExprId Condition);
  ExprId placeOf(const Node &Target);
  ExprId makeTuple(ArrayRef<ExprId> Items, bool HasSize = true);
  ExprId itemOf(ExprId Tuple, int64_t Position);
  void escape(ExprId Expr, ArrayRef<Value> May);

  // Calls, in Calls.cpp.
  Call prepare(const Node &Syntax);
  ExprId lowerCall(const Node &E, const Node *Target);
  bool matters(Value Callee);
  /// Whether the calls may push, and whether they may pop.
  std::pair<bool, bool> stackEffectsOf(ArrayRef<Value> Callees);
  ExprId invoke(ArrayRef<Value> Callees, const Call &C);
  ExprId invoke(Value Callee, const Call &C);
  ExprId invokeMethod(ArrayRef<Value> Receivers, StringRef Name, const Call &C);
  ExprId dispatch(ArrayRef<Value> Targets, bool IsComplete, const Call &C);
  SmallVector<ExprId> bindArguments(Scope &Function, const Call &C,
                                    bool IsBound);
  ExprId callFunction(Scope &Function, const Call &C, bool IsBound);
  ExprId construct(Scope &Class, const Call &C);
  ExprId callUnknown(ArrayRef<Value> Callees, const Call &C);
  void loseSight(const Call &C);
  ExprId emitCall(ir::Op Op, const Call &C, bool HasResult);

  // CUDA's own calls, in Cuda.cpp.
  ExprId callCuda(StringRef Name, const Call &C);
  api::Semantics adjustNeed(api::Semantics Api, api::PythonNeed Needs) const;
  ExprId callDeclared(api::Semantics Api, const Call &C);
  ExprId callCFunction(StringRef Name, bool IsBinding, const Call &C);
  ExprId callExtension(StringRef Name, const Call &C);
  void setPrimary(const Call &C);

  // The standard library, in Libraries.cpp.
  ExprId callLibrary(StringRef Name, const Call &C);
  ExprId isStatus(ArrayRef<Value> May, const Node *Syntax);
  void noteIfStatus(Variable &V, ArrayRef<Value> New,
                    const Node *Syntax = nullptr);
  ExprId lowerIsInstance(const Call &C);
  Call forward(const Call &C, size_t Skipped = 0);
  void registerAtExit(const Call &C, size_t Skipped);

  // Partials, threads and processes, in Tasks.cpp.
  ExprId fork(const Call &C);
  ExprId makeTask(Model Is, const Call &C);
  ExprId runTask(Object &Task, const Call &C);
  void start(Model Is, StringRef Method, Call C,
             llvm::function_ref<void(const Call &)> Run);
  bool callConcurrently(const Call &C);

  ModuleLowering &Unit;
  Program &P;
  ir::Function &Out;
  ir::Builder B;
  Activation Outermost;
  Activation *Active = &Outermost;
  std::vector<Region> Regions;
  bool RunsAsScript = false;
  /// The modules that have surely been imported by now, once that is needed.
  std::optional<llvm::DenseSet<const void *>> Imported;
  /// How deep generators, `finally` clauses and the objects that keep a
  /// function are nested.
  unsigned Depth = 0;
};

/// The global in which pycuda.autoinit or its like has its context.
ir::Symbol contextOfModule(StringRef Name);

} // namespace cudactx::python

#endif // CUDACTX_PYTHON_LOWER_FUNCTIONLOWERING_H
