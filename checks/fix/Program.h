// What a fix can ask about the program and its source text.

#ifndef CUDACTX_FIX_PROGRAM_H
#define CUDACTX_FIX_PROGRAM_H

#include "model/CallGraph.h"
#include "rules/Report.h"
#include "llvm/ADT/Twine.h"
#include <set>

namespace cudactx::fix {

using namespace ir::syntax;
using api::Effect;
using rules::Site;

/// A function whose text is known.
struct Source {
  /// Its Op may be any of the function's, or null.
  Site In;
  const Body *Text = nullptr;

  explicit operator bool() const { return Text; }
  const Body *operator->() const { return Text; }
  const std::string &file() const { return In.Unit->Files[Text->File].Path; }
  llvm::StringRef text(Span Part) const {
    return Part.empty() ? ""
                        : llvm::StringRef(Text->Text)
                              .substr(Part.Begin - Text->Range.Begin,
                                      Part.End - Part.Begin);
  }
  bool isIn(const ir::Location &Loc, Span Part) const {
    return Loc.isValid() && Loc.File == Text->File && Part.contains(Loc.Offset);
  }
  /// The statements around the offset, from the outermost in.
  llvm::SmallVector<const Node *> enclosing(uint32_t Offset) const;
  const Node *statementAt(uint32_t Offset) const {
    auto Around = enclosing(Offset);
    return Around.empty() ? nullptr : Around.back();
  }
  llvm::SmallVector<const Node *> statementsOf(Span Block) const;
  llvm::SmallVector<const Node *> topStatements() const {
    return statementsOf(Text->Outline.empty() ? Span()
                                              : Text->Outline[0].Layout.Block);
  }
  const ExitStatement *exitAt(const ir::Location &Loc) const;
  /// The variable that the name refers to at the offset.
  const Local *lookUp(llvm::StringRef Name, uint32_t Offset) const;
  /// The number that the IR gives it.
  std::optional<int64_t> numberOf(llvm::StringRef Name, uint32_t Offset) const;
  /// Whether the code, which is valid at \p From, means the same at \p To.
  bool meansTheSame(llvm::StringRef Code, uint32_t From, uint32_t To) const;
  /// The operations that are written in \p Part.
  std::vector<const ir::Op *> operations(Span Part) const;
  bool isImplicitDestructor(const ir::Op &Op) const;
  /// The first call that destroys what \p Constructs has made, or null.
  const ir::Op *destructorOf(const ir::Op &Constructs) const;
};

Source sourceOf(const Site &In);

/// A call whose text can be edited or copied.
struct EditableCall {
  Site At;
  const Call *Text = nullptr;

  explicit operator bool() const { return Text; }
  const Call *operator->() const { return Text; }
  const ir::Syntax &syntax() const { return At.Unit->Spelling; }
  Source source() const { return {At, &syntax().Bodies[Text->Body]}; }
  /// Whether the driver's other functions can be spelled after it.
  bool isOfDriver() const { return !Text->Api.CalleeName.empty(); }
  /// Whether a fix can only put another name in place of the function's.
  bool isOnlyNamed() const {
    return Text->Is == Call::Form::Address || Text->Is == Call::Form::InMacro;
  }
  const Operand &handle() const { return Text->Args[At.Op->Api->Handle]; }
  const Operand &device() const { return Text->Args[At.Op->Api->Device]; }
  const Variable *variable(const Operand &Arg) const {
    return Arg.VariableIndex == NoIndex
               ? nullptr
               : &syntax().Variables[Arg.VariableIndex];
  }
  /// The call as a statement of its own, without its error handling.
  std::string alone() const {
    return Text->Api.MacroPrefix + source().text(Text->Range).str() + ";";
  }
  bool spans(const Access &Use) const {
    return source().isIn(Use.At, Text->Range);
  }
  /// The same call in the other branches of an `#if`.
  std::vector<const UncompiledCall *> alternatives() const;
  /// Whether the call, and each of its alternatives, is a full statement.
  bool isStatement() const;
};

/// Returns the rest of the sentence "this call ...", or null if the call can be
/// edited.
const char *whyNotEditable(const Site &At);
EditableCall editableCallAt(const Site &At);
/// A destroy in a macro's body, whose name can be changed in the definition.
EditableCall macroCallAt(const Site &At);

inline const ir::Location &firstLocation(const ir::Block &B) {
  return B.Ops.empty() ? B.End.Loc : B.Ops.front().Loc;
}

inline bool does(const ir::Op &Op, Effect Does) {
  return Op.Api && Op.Api->Does == Does;
}

inline bool hasEffect(const ir::Op &Op) {
  return Op.Api && Op.Api->Does != Effect::None;
}

inline bool isThrow(const ir::Op &Op) { return Op.Is == ir::Op::Throw; }

inline bool isSameLocation(const ir::Location &A, const ir::Location &B) {
  return A.File == B.File && A.Offset == B.Offset;
}

/// The identifiers of the code that do not name members.
llvm::SmallVector<llvm::StringRef> namesIn(llvm::StringRef Code);

/// The names that fixes declare, by the file and the offset of their function.
using DeclaredNames = std::set<std::tuple<std::string, uint32_t, std::string>>;

class Program {
public:
  using OpSet = llvm::DenseSet<const ir::Op *>;
  using Test = llvm::function_ref<bool(const ir::Op &)>;

  Program(llvm::ArrayRef<const ir::Unit *> Units, const model::Limits &Max)
      : Linked(Units), Graph(Linked, Max) {}

  /// The operations that pass, in the units that may be linked with \p Near.
  std::vector<Site> findAll(const Site &Near, Test Wanted) const;
  /// Whether the operation passes, or one in its callees at any depth.
  bool reaches(const ir::Unit *In, const ir::Op &Op, Test Wanted) const;
  /// Whether \p Op calls code of the user's that has no body in sight.
  bool isOpaque(const ir::Unit *In, const ir::Op &Op) const;
  /// The operations that store null in the table that \p Call goes through,
  /// or hand it to a clean-up. This reads the whole program.
  OpSet findTableClears(const Site &Call) const;
  /// The statement in \p Part that may free something that \p Code reads, or
  /// that runs one of \p Clears. With \p Reaching, only one after which control
  /// may get to the end of Part.
  const Node *findFree(const Source &In, llvm::StringRef Code, Span Part,
                       bool Reaching = true,
                       const OpSet &Clears = OpSet()) const;
  /// The first call in \p Part that is CUDA work, or may be.
  const ir::Op *findWork(const Source &In, Span Part) const;

  /// Whether the call's statement can be repeated for another call.
  bool isRepeatable(const EditableCall &Call) const;
  /// Whether that statement may return, jump or throw if the call fails.
  bool leavesOnFailure(const EditableCall &Call) const;

  const ir::Program Linked;
  const model::CallGraph Graph;
  /// Those of the fixes that have been accepted.
  DeclaredNames Declared;

private:
  bool frees(const Site &At, int64_t Local, unsigned Depth = 0) const;
};

} // namespace cudactx::fix

#endif // CUDACTX_FIX_PROGRAM_H
