// Lowers one function straight from the AST, much as code generation does.
//
// Each section of the class is defined in its own source file.

#ifndef CUDACTX_LOWER_FUNCTIONLOWERING_H
#define CUDACTX_LOWER_FUNCTIONLOWERING_H

#include "lower/CallSite.h"
#include "lower/Constants.h"
#include "lower/UnitLowering.h"

namespace cudactx::lower {

/// Something to do when control leaves a scope.
struct Cleanup {
  enum Kind : uint8_t {
    Destroy,
    CallAttribute, ///< Calls the function of `__attribute__((cleanup))`.
    Free,
    Try, ///< Does nothing; Pad dispatches to the handlers.
  };
  Kind Is = Destroy;
  ExprId Address = Unknown;
  QualType Type;
  const VarDecl *Variable = nullptr;
  /// Runs only during unwinding, as for the members of a partly constructed
  /// object.
  bool OnlyOnUnwind = false;
  /// A temporary whose lifetime is extended by a reference.
  bool IsExtended = false;
  bool IsInTry = false;
  /// The statement at whose end it runs; null for function scope.
  const Stmt *Scope = nullptr;
  /// Its landing pad, created when first needed.
  BlockId Pad = ir::NoBlock;
};

class FunctionLowering {
public:
  using Action = llvm::function_ref<void()>;

  explicit FunctionLowering(UnitLowering &Unit)
      : Unit(Unit), AST(Unit.AST), Type(Unit.Type), B(Out) {}

  /// Call exactly one of these on each instance.
  ir::Function lowerFunction(const FunctionDecl *F);
  ir::Function lowerStatic(const VarDecl *Variable, ir::Function::Role Role);
  /// The body of a coroutine, as a function that nothing calls.
  ir::Function lowerCoroutine(const FunctionDecl *F);
  ir::Function lowerDefaultConstructor(const CXXRecordDecl *Class);
  ir::Function lowerThunk(ir::Symbol Id, const FunctionDecl *F,
                          SourceLocation Loc);

private:
  friend class LibraryModels;

  /// Tracks recursion depth, and marks the function as broken if it is too deep
  /// or too large.
  class Nesting {
  public:
    explicit Nesting(FunctionLowering &L);
    ~Nesting() { --L.Depth; }
    explicit operator bool() const { return !L.Out.IsBroken; }

  private:
    FunctionLowering &L;
  };

  struct JumpTarget {
    BlockId Block = ir::NoBlock;
    /// The cleanup stack depth at the target; unset for a label not yet
    /// reached.
    std::optional<size_t> Depth;
  };

  // Functions.cpp
  void describe(const FunctionDecl *F);
  ExprId addParameter(StringRef Name, QualType T);
  void bindParameters(const FunctionDecl *F);
  void bindCaptures(const CXXRecordDecl *Closure);
  void lowerBody(const Stmt *Body);
  void initializeMembers(const CXXConstructorDecl *Constructor);
  void storeDynamicType(const CXXRecordDecl *Class);
  ir::Function finish();
  /// Sets the location of subsequent operations.
  void at(SourceLocation Loc);
  ExprId markBroken();

  // Defaults.cpp
  void constructByDefault(ExprId Dest, QualType T);

  // Globals.cpp
  void declareStatic(const VarDecl *Variable);
  void initializeOnce(ExprId Address, const VarDecl *Variable);
  void once(ExprId Flag, Action Run);

  // Statements.cpp
  void lower(const Stmt *S);
  void lowerScoped(const Stmt *S);
  void declare(const VarDecl *Variable);
  void lowerIf(const IfStmt *If);
  void lowerSwitch(const SwitchStmt *Switch);
  void lowerLabels(const Stmt *S);
  void lowerGoto(const GotoStmt *Goto);
  void lowerReturn(const ReturnStmt *Return);
  void lowerAsm(const GCCAsmStmt *Asm);
  JumpTarget &targetOf(const LabelDecl *Label);
  void jumpTo(const JumpTarget &Target, SourceLocation Loc);

  // Loops.cpp
  void lowerLoop(const Stmt *Loop, const VarDecl *Variable,
                 const Expr *Condition, const Expr *Step, Action Body);
  void lowerDo(const DoStmt *Do);
  void lowerRangeFor(const CXXForRangeStmt *For);
  void lowerRangeBody(const CXXForRangeStmt *For);
  void lowerIndexLoop(const CXXForRangeStmt *For, const VarDecl *Range,
                      const Expr *Element);
  void loopBody(BlockId Exit, size_t ExitDepth, Action Body);

  // Coroutines.cpp
  void lowerCoreturn(const CoreturnStmt *Return);
  ExprId evaluateSuspension(const CoroutineSuspendExpr *E);

  // OpenMP.cpp
  void lowerDirective(const Stmt *Directive);
  void startWorkers(const CapturedStmt *Region, SourceLocation Loc);

  // Cleanups.cpp
  void push(Cleanup C);
  void pushDestroy(ExprId Address, QualType T, bool OnlyOnUnwind = false);
  void run(const Cleanup &C);
  void popCleanups(size_t Depth);
  /// Emits the cleanups above \p Depth for a jump, without popping them.
  void runCleanups(size_t Depth, const VarDecl *Skipped = nullptr);
  void scope(const Stmt *S, Action Body);
  void fullExpression(Action Body);
  /// The value of a full expression, saved before its temporaries are
  /// destroyed.
  ExprId fullValue(const Expr *E);
  BlockId unwindTarget();
  void unwind();
  bool isInTry() const { return !Cleanups.empty() && Cleanups.back().IsInTry; }
  void lowerTry(const CXXTryStmt *Try, Action Body, bool Rethrows);
  void lowerThrow(const CXXThrowExpr *Throw);
  void raise(std::vector<ir::Symbol> CaughtAs);

  // Conditions.cpp
  void branchOn(const Expr *E, BlockId IfTrue, BlockId IfFalse);
  void branchOnChain(const BinaryOperator *E, BlockId IfTrue, BlockId IfFalse);
  ExprId evaluateLogical(const Expr *E);
  void choose(const AbstractConditionalOperator *E,
              llvm::function_ref<void(const Expr *)> Arm);
  ExprId evaluateChoice(const AbstractConditionalOperator *E);

  // Expressions.cpp
  /// Returns the value of a scalar prvalue, or the address of anything else.
  ExprId evaluate(const Expr *E);
  ExprId evaluateOther(const Expr *E);
  ExprId constantOrUnknown(const Expr *E);
  ExprId addressOf(const ValueDecl *D, SourceLocation Loc);
  ExprId addressOfField(ExprId Object, const FieldDecl *Field);
  ExprId evaluateMember(const MemberExpr *E);
  ExprId evaluateCast(const CastExpr *E);
  ExprId evaluateLoad(const Expr *E);
  ExprId evaluateTemporary(const MaterializeTemporaryExpr *E);
  void lowerStatementExpression(const StmtExpr *E,
                                llvm::function_ref<void(const Expr *)> Last);
  Operand operand(const Expr *E);
  ExprId valueOf(const Operand &O);

  // Operators.cpp
  ExprId evaluateUnary(const UnaryOperator *E);
  ExprId evaluateBinary(const BinaryOperator *E);
  ExprId evaluateAssignment(const BinaryOperator *E);
  ExprId evaluateAtomic(const AtomicExpr *E);
  ExprId compute(BinaryOperatorKind Kind, const Operand &Left,
                 const Operand &Right);

  // Initializers.cpp
  void initialize(ExprId Dest, const Expr *E);
  void initializeObject(ExprId Dest, const Expr *E);
  void initializeFromCast(ExprId Dest, const CastExpr *E);
  void initializeList(ExprId Dest, const Expr *E, ArrayRef<Expr *> Items,
                      const Expr *Filler);
  void initializePart(ExprId Dest, const Expr *E);
  void initializeArray(ExprId Dest, QualType T, ArrayRef<Expr *> Items,
                       const Expr *Filler);
  void initializeRecord(ExprId Dest, const Expr *E, ArrayRef<Expr *> Items,
                        bool IsZeroed);
  void copyArray(ExprId Dest, const ArrayInitLoopExpr *E);
  void initializeClosure(ExprId Dest, const LambdaExpr *E);
  void construct(ExprId Dest, const CXXConstructExpr *E);
  void constructInherited(ExprId Dest, const CXXInheritedCtorInitExpr *E);
  ExprId materialize(const Expr *E);
  ExprId evaluateNew(const CXXNewExpr *E);

  // Objects.cpp
  void zero(ExprId Dest, QualType T);
  void forget(ExprId Dest, QualType T);
  void copyBits(ExprId Dest, ExprId Source, QualType T);
  /// Builds a \p T at \p Dest from a value that converts to it.
  void constructFrom(ExprId Dest, QualType T, const Operand &Source);
  void assignFrom(ExprId Dest, QualType T, const Operand &Source);
  bool callCopier(ExprId Dest, QualType T, const Operand &Source, bool Assigns);
  void destroy(ExprId Address, QualType T, bool IsVirtual = false);
  void pushMembers(ExprId Object, const CXXRecordDecl *Class);
  void deleteObject(ExprId Pointer, QualType T, bool IsArray);
  /// Calls \p Visit for each scalar in two objects of type \p T. Returns
  /// whether it visited all of them.
  bool forEachScalar(ExprId First, ExprId Second, QualType T,
                     llvm::function_ref<bool(ExprId, ExprId, QualType)> Visit);

  // Calls.cpp
  ExprId lowerCall(const CallExpr *E, std::optional<ExprId> Result = {});
  void resolveIndirect(const CallExpr *E, CallSite &Site);
  Operand objectOperand(const Expr *E);
  void resolveMethod(const Expr *Object, bool IsQualified, CallSite &Site);
  void dispatchVirtually(CallSite &Site);
  void lowerLaunch(const CUDAKernelCallExpr *E);
  /// Expands the callee's model if there is one, and else emits the call.
  ExprId perform(CallSite &Site);
  void extractStream(CallSite &Site);
  ExprId emitCall(CallSite &Site);
  void describeCallee(CallSite &Site);
  void addUnwinding(CallSite &Site);
  /// Converts operands to the parameters of \p Site, and appends them.
  void pass(CallSite &Site, ArrayRef<Operand> Args);
  Operand convert(const Operand &Arg, QualType Parameter);

  UnitLowering &Unit;
  ASTContext &AST;
  Types &Type;
  ir::Function Out;
  Builder B;
  const FunctionDecl *Function = nullptr;

  /// The address of each variable or, for a reference, of its referent.
  llvm::DenseMap<const ValueDecl *, ExprId> Variables;
  /// Expressions that have been evaluated ahead of their use.
  llvm::DenseMap<const Expr *, ExprId> Substitutes;
  /// The temporaries that hold a constant or a function, by address.
  llvm::DenseMap<ExprId, ExprId> KnownTemporaries;
  ExprId This = Unknown;
  ExprId ResultObject = Unknown;
  ExprId ArrayIndex = Unknown;
  /// The base that is being initialised, which shares its object's address.
  ExprId BaseObject = Unknown;

  std::vector<Cleanup> Cleanups;
  const Stmt *CurrentScope = nullptr;
  JumpTarget BreakTarget;
  JumpTarget ContinueTarget;
  llvm::DenseMap<const LabelDecl *, JumpTarget> Labels;
  llvm::DenseMap<const SwitchCase *, BlockId> Cases;
  std::optional<ParentMap> Parents;
  /// The exit block of the loop whose condition is being lowered.
  BlockId CountedExit = ir::NoBlock;

  /// The temporary, if any, that forms the whole current statement.
  const Expr *DiscardedTemporary = nullptr;
  /// Flags added to every call emitted while this is set.
  uint16_t ExtraFlags = 0;
  /// Set while expanding library code, which keeps the location of its call
  /// site.
  bool IsLocationPinned = false;
  unsigned Depth = 0;
};

/// Skips AST nodes that only wrap another expression.
const Expr *skipWrappers(const Expr *E);

/// Arrays up to this length are built, copied and destroyed element by element.
constexpr uint64_t MaxUnrolledLength = 8;

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_FUNCTIONLOWERING_H
