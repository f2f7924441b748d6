// A fix as a list of operations to insert, replace or remove. The same plan is
// applied to the IR, to verify it, and then to the text.

#ifndef CUDACTX_FIX_PLAN_H
#define CUDACTX_FIX_PLAN_H

#include "fix/Program.h"

namespace cudactx::fix {

/// An expression, both as text and as IR.
struct Value {
  std::string Text;
  /// Its operands are Operands, and not Left and Right. A local with a negative
  /// number is one that the plan declares.
  ir::Expr Root;
  std::vector<Value> Operands;

  static Value of(const ir::Function &In, ir::ExprId Id, std::string Text = {});
  /// An argument of the call, by its position in the source.
  static Value argument(const EditableCall &Call, int Position);
  static Value handle(const EditableCall &Call) {
    return argument(Call, Call.At.Op->Api->Handle);
  }
  static Value device(const EditableCall &Call) {
    return argument(Call, Call.At.Op->Api->Device);
  }
  /// The context that a create or a retain has stored.
  static Value contextOf(const EditableCall &Call) {
    return handle(Call).load(Call.handle().Target);
  }
  static Value constant(int64_t Number, std::string Text) {
    return {std::move(Text), {ir::Expr::Constant, {}, {}, {}, Number}};
  }
  Value field(ir::Symbol Id) const {
    return {
        "", {ir::Expr::Field, {}, {}, {}, static_cast<int64_t>(Id)}, {*this}};
  }
  Value load(std::string As) const {
    return {std::move(As), {ir::Expr::Load}, {*this}};
  }
  Value spelled(std::string As) const {
    return {std::move(As), Root, Operands};
  }
};

/// A statement that a fix adds.
struct Operation {
  enum Kind : uint8_t {
    // The driver's functions.
    Retain,
    Release,
    SetFlags,
    Push,
    Pop,
    GetDevice,
    Synchronize,
    Destroy,
    SetCurrent,
    GetCurrent,
    // The runtime's.
    SelectDevice,
    SaveDevice,
    SynchronizeDevice,
    /// Text stores Args[1], if there is one, at Args[0].
    Store,
    /// Text makes the call Original, with Args.
    Copy,
  };

  Kind Is;
  std::vector<Value> Args;
  /// The call after which a CUDA function is spelled.
  EditableCall Like;
  /// It repeats the statement of Like, and so gets its error handling.
  bool IsChecked = false;
  std::string Text;
  const ir::Op *Original = nullptr;
  bool Declares = false;
  /// It runs only if this is not zero.
  std::optional<Value> If;

  static Operation assign(const Value &Address, const Value &New);
  /// \p Initial may have no text.
  static Operation declare(llvm::StringRef Type, const Value &Address,
                           const Value &Initial = {});
  static Operation setFlag(const Source &In, const Value &Flag, bool To);
  /// The same call with the same arguments, and no text.
  static Operation copy(const Site &Call);
  /// The name of a CUDA function in the headers.
  llvm::StringRef cudaName() const;
  /// The name by which Like would call it; empty if there is none.
  llvm::StringRef spelledName() const;
  std::string callText() const;
  /// The whole statement, without If.
  std::string statementText() const;
};

using Operations = std::vector<Operation>;

struct Change {
  enum Kind : uint8_t {
    Before,       ///< Ops run before the statement At.
    After,        ///< They run after it, unless it leaves.
    BeforeReturn, ///< They run once the return At has its value.
    AtLabel,      ///< The same, but its returns jump to a label that has them.
    Guard,        ///< They run whenever Scope is left; the guard follows At.
    Catch,        ///< They run if an exception leaves Scope.
    /// Ops take the place of Call, and the one numbered Main gives the result.
    /// Several become a function, and those after Main need it to succeed.
    Replace,
    Remove, ///< The statement At goes.
    OnlyIf, ///< At, and what comes before it, run only under Condition.
  };

  Kind Is;
  Source In;
  const Statement *At = nullptr;
  Operations Ops;
  /// For a Replace or an OnlyIf: the call that the statement is about.
  EditableCall Call;
  Span Scope;
  size_t Main = 0;
  std::optional<Value> Condition;
  /// For a Replace that becomes a function: each parameter and its argument.
  std::vector<std::pair<std::string, std::string>> Parameters;
  /// The compiler makes this change, as it does with the call of a destructor.
  bool IsImplicit = false;
};

struct FixPlan {
  explicit FixPlan(const Program &Prog) : Declared(Prog.Declared) {}

  std::string Title;
  std::vector<Change> Changes;
  /// The edits that leave the IR as it is, such as a new declaration.
  std::vector<Edit> Edits;
  /// What the user must confirm. Any of these makes the fix unsafe.
  std::vector<Note> Risks;
  /// What else the user should know.
  std::vector<Note> Remarks;
  /// The releases that must be shown to get the very device of their retain.
  std::vector<Place> ExactReleases;
  /// The creates that it converts.
  std::vector<Place> Creates;
  /// The releases that may also get a context from elsewhere.
  std::vector<Place> OpenReleases;
  /// The diagnostics that it must cure besides its own.
  std::vector<size_t> AlsoCures;
  /// It mends the exits of a function, whose callers were judged as if it had
  /// always been right.
  bool KeepsContract = false;
  /// It undoes only what its function has done.
  bool IsBalanced = false;
  /// Why the plan cannot be carried out.
  std::optional<Note> Refusal;
  int64_t LocalCount = 0;
  DeclaredNames Declared;

  /// Returns false. Only the first reason is kept.
  bool refuse(const Place &At, const llvm::Twine &Why);
  /// Refuses if the call cannot be edited.
  EditableCall find(const Site &At);
  /// Refuses also if it is not a call of CUDA itself.
  EditableCall findCuda(const Site &At);
  /// Refuses if one of the functions cannot be spelled.
  void add(Change New);
  void insert(Change::Kind Where, const Source &In, const Statement &At,
              Operations Ops) {
    add({Where, In, &At, std::move(Ops)});
  }
  void replace(const EditableCall &Call, Operations Ops) {
    add({Change::Replace, Call.source(), nullptr, std::move(Ops), Call});
  }
  /// Inserts \p Ops where the call has succeeded.
  bool insertOnSuccess(const EditableCall &Call, Operations Ops);
  void edit(const std::string &File, Span Range, std::string Text) {
    Edits.push_back(
        {File, Range.Begin, Range.End - Range.Begin, std::move(Text)});
  }
  void confirm(const Place &At, const llvm::Twine &What) {
    Risks.push_back({At, What.str()});
  }
  /// A name that neither the function nor a fix in it has.
  std::string freshName(const Source &In, llvm::StringRef Stem);
  /// The address of a new variable; its text is the name.
  Value newLocal(const Source &In, llvm::StringRef Stem) {
    return {freshName(In, Stem), {ir::Expr::Local, {}, {}, {}, -++LocalCount}};
  }
  /// The same, for a flag that starts out false at the top of the function.
  Value newFlag(const Source &In, llvm::StringRef Stem);
};

/// A pop that is spelled like \p Call.
inline Operation popLike(const EditableCall &Call, bool IsChecked = false) {
  return {Operation::Pop,
          {Value::constant(0, Call.source()->Null)},
          Call,
          IsChecked};
}

} // namespace cudactx::fix

#endif // CUDACTX_FIX_PLAN_H
