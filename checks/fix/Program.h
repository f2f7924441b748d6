// Queries on the IR and source around a call, for use by the fixes.

#ifndef CUDACTX_FIX_PROGRAM_H
#define CUDACTX_FIX_PROGRAM_H

#include "rules/Report.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudactx::fix {

using namespace ir::syntax;
using api::Effect;
using rules::Site;

/// A driver call whose source text can be edited.
struct EditableCall {
  Site At;
  const Call *Text = nullptr;

  const Call *operator->() const { return Text; }
  const ir::Syntax &syntax() const { return At.Unit->Spelling; }
  const Body &body() const { return syntax().Bodies[Text->Body]; }
  const std::string &file() const {
    return At.Unit->Files[Text->Loc.File].Path;
  }
  const Operand &handle() const { return Text->Args[At.Op->Api->Handle]; }
  const Operand &device() const { return Text->Args[At.Op->Api->Device]; }
  const Variable *variable(const Operand &Arg) const {
    return Arg.VariableIndex == NoIndex
               ? nullptr
               : &syntax().Variables[Arg.VariableIndex];
  }
  /// The same call in the other branches of an `#if`.
  std::vector<const UncompiledCall *> alternatives() const;
  /// Whether the call, and each of its alternatives, is a full statement.
  bool isStatement() const;
  bool sharesBody(const EditableCall &Other) const {
    return At.Unit == Other.At.Unit && Text->Body == Other->Body;
  }
  /// Whether \p Use is in the same function, excluding nested lambdas.
  bool isInSameBody(const Access &Use) const {
    return Use.At.File == Text->Loc.File && Use.BodyEnd == body().Range.End;
  }
  bool spans(const Access &Use) const {
    return Use.At.File == Text->Loc.File && Text->Range.contains(Use.At.Offset);
  }
};

/// Returns the rest of the sentence "this call ...", or null if the call can be
/// edited.
const char *whyNotEditable(const Site &At);
std::optional<EditableCall> editableCallAt(const Site &At);

/// What the statement around a call may do when the call fails.
struct FailureHandling {
  bool Ends = false;
  bool Throws = false;
  bool Returns = false;
  bool Jumps = false;
  /// It calls an opaque function, which may throw.
  bool IsOpaque = false;

  bool leaves() const { return Throws || Returns || Jumps; }
  bool stops() const { return Ends || leaves(); }
};

bool does(const ir::Op &Op, Effect Does);
bool anyOp(const ir::Function &Function,
           llvm::function_ref<bool(const ir::Op &)> Wanted);
/// Whether \p Call is a repeated expansion of a macro argument, as in `if
/// (call) report(call);`.
bool isMacroDuplicate(const Site &Call);

class Program {
public:
  using Test = llvm::function_ref<bool(const ir::Op &)>;

  explicit Program(llvm::ArrayRef<const ir::Unit *> Units);

  llvm::ArrayRef<const ir::Unit *> units() const { return Units; }
  bool hasMain() const { return HasMain; }
  /// The direct calls of \p Function.
  std::vector<Site> callersOf(const ir::Function &Function) const;
  bool startsThreads() const;
  /// The calls that start a thread on which \p Call may run.
  std::vector<Site> threadsOf(const Site &Call) const;
  /// Every CUDA call with this effect.
  std::vector<Site> callsThat(Effect Does) const;
  /// Whether \p Wanted matches an operation in the source range \p Part of the
  /// function of \p In, or in any transitive callee of those operations.
  bool reaches(const Site &In, Span Part, Test Wanted) const;
  /// Whether \p Wanted matches an operation in any transitive callee of
  /// \p Caller.
  bool calleeReaches(const ir::Op &Caller, Test Wanted) const;
  /// Whether \p Wanted matches an operation that may run after \p Call, in its
  /// function or in a caller.
  bool follows(const Site &Call, Test Wanted) const;
  /// Whether \p Op calls user code whose definition is not available.
  bool isOpaque(const ir::Op &Op) const;
  bool mayUseContext(const ir::Op &Op) const;
  FailureHandling failureHandlingOf(const EditableCall &Call) const;

private:
  std::vector<Site> findAll(Test Wanted) const;

  llvm::ArrayRef<const ir::Unit *> Units;
  llvm::DenseMap<ir::Symbol, const ir::Function *> Functions;
  bool HasMain = false;
};

} // namespace cudactx::fix

#endif // CUDACTX_FIX_PROGRAM_H
