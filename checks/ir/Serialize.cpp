// Stores units, and verifies those that are read back.

#include "ir/Serialize.h"
#include "ir/Schema.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::ir {
namespace {

/// Bounds what a damaged count can allocate. No real function comes close.
constexpr uint32_t MaxLocals = 1U << 22;

/// Walks the schema, so that locations and symbols in new fields are checked
/// automatically.
class Verifier {
public:
  explicit Verifier(const Unit &U) : U(U) {
    require(!U.Files.empty(), "it has no main file");
    visit(U);
  }

  const char *firstError() const { return FirstError; }

private:
  template <typename T> void visit(const T &Value) {
    if constexpr (std::is_class_v<T>)
      detail::forEachField<T>([&](auto Field) { visit(Value.*Field); });
    if constexpr (std::is_same_v<T, Function>)
      checkFunction(Value);
    if constexpr (std::is_same_v<T, syntax::Call>)
      checkSpelling(Value);
    if constexpr (std::is_same_v<T, syntax::Body>)
      require(Value.File < U.Files.size(), "a function is in no file");
  }
  template <typename T> void visit(const std::vector<T> &Elements) {
    for (const T &Element : Elements)
      visit(Element);
  }
  template <typename K, typename V> void visit(const std::map<K, V> &Map) {
    for (const auto &[Key, Value] : Map) {
      visit(Key);
      visit(Value);
    }
  }
  template <typename T> void visit(const std::optional<T> &Value) {
    if (Value)
      visit(*Value);
  }
  void visit(const std::string &) {}
  void visit(Symbol S) { require(isSymbol(S), "a symbol is out of range"); }
  void visit(const Location &Loc) {
    require(Loc.File < U.Files.size(), "a place is in no file");
  }

  void checkFunction(const Function &F) {
    require(F.LocalCount <= MaxLocals, "a function has too many locals");
    require(F.IsBroken ||
                (!F.Blocks.empty() && F.Parameters.size() <= F.LocalCount),
            "a function lacks its body or its parameters");
    for (const auto &[Id, E] : enumerate(F.Exprs))
      checkExpr(F, E, Id);
    for (const Block &B : F.Blocks) {
      for (const Op &O : B.Ops)
        checkOp(F, O);
      checkTerminator(F, B.End);
    }
  }

  void checkSpelling(const syntax::Call &C) {
    require(C.Body < U.Spelling.Bodies.size(), "a call is in no function");
    for (const syntax::Operand &Arg :
         concat<const syntax::Operand>(C.Args, C.DeviceCopies))
      require(Arg.VariableIndex == syntax::NoIndex ||
                  Arg.VariableIndex < U.Spelling.Variables.size(),
              "a variable is missing");
  }

  void checkExpr(const Function &F, const Expr &E, size_t Id) {
    require(Id == NoExpr
                ? E.Is == Expr::Unknown && E.Left == NoExpr && E.Right == NoExpr
                : E.Left < Id && E.Right < Id,
            "an operand comes after its user");
    if (E.Is == Expr::Local)
      require(E.Value >= 0 && E.Value < F.LocalCount, "a local is missing");
    if (is_contained({Expr::Global, Expr::Function, Expr::Field}, E.Is))
      visit(static_cast<Symbol>(E.Value));
  }

  void checkOp(const Function &F, const Op &O) {
    for (ExprId Id : {O.Dest, O.Value, O.Table})
      checkUse(F, Id);
    for (const Argument &A : O.Args)
      checkUse(F, A.Expr);
    checkEdge(F, O.Unwind, /*IsNeeded=*/false);
  }

  void checkTerminator(const Function &F, const Terminator &End) {
    bool Forks = End.Is == Terminator::Branch || End.Is == Terminator::Catch;
    checkUse(F, End.Value);
    checkEdge(F, End.Next, Forks || End.Is == Terminator::Jump);
    checkEdge(F, End.Other, Forks);
  }

  void checkUse(const Function &F, ExprId Id) {
    require(Id < F.Exprs.size(), "an expression is missing");
  }

  void checkEdge(const Function &F, BlockId Id, bool IsNeeded) {
    require(Id < F.Blocks.size() || (Id == NoBlock && !IsNeeded),
            "a block is missing");
  }

  void require(bool Holds, const char *Otherwise) {
    if (!Holds && !FirstError)
      FirstError = Otherwise;
  }

  const Unit &U;
  const char *FirstError = nullptr;
};

} // namespace

Error verify(const Unit &U) {
  const char *FirstError = Verifier(U).firstError();
  return FirstError ? createStringError(FirstError) : Error::success();
}

std::string serialize(const Unit &U) { return pack(U); }

Expected<Unit> deserialize(StringRef Bytes) {
  Expected<Unit> U = unpack<Unit>(Bytes);
  if (!U)
    return U;
  if (Error Err = verify(*U))
    return Err;
  return U;
}

} // namespace cudactx::ir
