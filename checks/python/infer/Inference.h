// Finds the values that each variable and expression may have.
//
// It pays no heed to the order of statements, and keeps one set of values for
// a function's parameter whoever calls it. Only a decorator is copied for each
// use. A frame is visited again whenever a variable that it reads has grown.

#ifndef CUDACTX_PYTHON_INFER_INFERENCE_H
#define CUDACTX_PYTHON_INFER_INFERENCE_H

#include "python/Program.h"

namespace cudactx::python {

class Inference {
public:
  explicit Inference(Program &P) : P(P) {}
  void run();

private:
  struct Argument {
    Values May;
    StringRef Keyword;
  };
  using Arguments = SmallVector<Argument, 4>;

  // Scopes and variables, in Scopes.cpp.
  void drain();
  void enqueue(Scope &Next);
  Scope &newScope(Scope::Kind Is, const Node &Syntax, Scope *Parent,
                  Module &File);
  Scope &scopeFor(const Node &Definition);
  Variable &declare(Scope &In, StringRef Name);
  void declareTargets(Scope &In, const Node &Target);
  void declareNames(Scope &In);
  void declareParameters(Scope &Function);
  Variable *lookUp(const Scope *From, StringRef Name);
  Object &objectAt(const Node &Site, Model Is = Model::Collection);
  const Values &read(Variable &V);
  void add(Variable &V, Values New);
  void store(Variable &V, const Values &New, const Node *Assigned = nullptr);
  void merge(Variable &Into, Variable &Other);

  // Statements, in Statements.cpp.
  void visitFrame(Scope &Next);
  void visit(ArrayRef<Node> Statements);
  void visitMaybe(ArrayRef<Node> Statements);
  void visit(const Node &S);
  void visitIf(const Node &S);
  void visitTry(const Node &S);
  Values enter(const Values &Managers, const Node &Site);
  void defineFunction(const Node &Definition);
  void defineClass(const Node &Definition);
  Values decorate(Value Decorator, Scope &Function, const Values &Decorated,
                  const Node &Site);
  Values fromAnnotation(const Node &Annotation);
  void assign(const Node &Target, const Values &New,
              const Node *Assigned = nullptr);
  void assignAttribute(const Node &Target, const Values &New,
                       const Node *Assigned);
  void bind(const Node &Binder, StringRef Name, const Values &New);

  // Imports, in Imports.cpp.
  void visitImport(const Node &S);
  void visitImportFrom(const Node &S);
  Value importDotted(StringRef Dotted, unsigned Level, const Node &At,
                     Value *First = nullptr);
  Value findTopLevel(StringRef Name);
  std::optional<Value> findSubmodule(Value Package, StringRef Name);
  void noteImport(Value Imported, const Node &At);
  Values moduleAttribute(Module &Of, StringRef Name, Variable *&Place);
  Values findStarred(Module &In, StringRef Name, Variable *&Place,
                     unsigned Depth = 0);

  // Expressions, in Expressions.cpp.
  Values evaluate(const Node &E);
  Values compute(const Node &E, Variable *&Place);
  Values literal(const Node &E);
  Values name(const Node &E, Variable *&Place);
  Values container(const Node &E);
  Values subscript(const Node &E);
  Values itemsOf(const Values &Containers,
                 std::optional<size_t> Position = std::nullopt);
  Values attribute(const Values &Objects, StringRef Name, Variable *&Place);
  Values member(Value Receiver, StringRef Name, Variable *&Place);
  Variable &attributeOf(Scope &Class, StringRef Name);
  Variable &looseAttribute(StringRef Name);

  // Calls, in Calls.cpp.
  Values evaluateCall(const Node &E, bool CopiesCallee = false);
  Arguments evaluateArguments(const Node &Call);
  Values calleesOf(const Node &Call);
  Values call(ArrayRef<Value> Callees, ArrayRef<Argument> Args,
              const Node &Site);
  Values callFunction(Scope &Function, ArrayRef<Argument> Args, size_t First,
                      bool IsCalled = true);
  Values callMethod(const Values &Objects, StringRef Name, const Node &Site);
  Values construct(Scope &Class, ArrayRef<Argument> Args, const Node &Site);
  Values callObjectMethod(Object &Receiver, StringRef Method,
                          ArrayRef<Argument> Args, const Node &Site);
  Value copyFor(Value Callee, const Node &Site);
  void noteCuda(const api::Semantics &Api);
  void note(Feature Which, bool If = true) {
    Current->File->Features |= If ? Which : 0;
  }

  // Calls of libraries, in Libraries.cpp.
  Values callLibrary(StringRef Name, ArrayRef<Argument> Args, const Node &Site);
  Values callCuda(const LibraryCall &Callee, ArrayRef<Argument> Args,
                  const Node &Site);
  Values callBinding(StringRef Name, bool ReturnsOutputs, const Node &Site);
  Values makeTask(Model Is, StringRef Name, ArrayRef<Argument> Args,
                  const Node &Site);
  Values getAttribute(ArrayRef<Argument> Args, const Node &Site);

  Program &P;
  std::deque<Scope *> Queue;
  llvm::DenseSet<Scope *> Queued;
  /// The frames that have met a value from out of sight, or one that is not
  /// known yet. Only once all else is settled can the two be told apart.
  llvm::SetVector<Scope *> Undecided;
  bool IsSettled = false;
  llvm::DenseMap<std::pair<const Scope *, const Node *>, Object *> Sites;
  llvm::DenseMap<std::tuple<const Scope *, const Node *, const Scope *>,
                 Scope *>
      Copies;

  /// The scope that is being visited, and its frame.
  Scope *Current = nullptr;
  Scope *Frame = nullptr;
  unsigned Conditions = 0;
  /// How many modules that nothing is known of have been imported.
  unsigned UnknownImports = 0;
  /// Objects can lead back to themselves, as a partial of a partial does.
  unsigned CallDepth = 0;
};

} // namespace cudactx::python

#endif // CUDACTX_PYTHON_INFER_INFERENCE_H
