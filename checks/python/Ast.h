// The syntax tree of a Python file, as parse.py reports it.

#ifndef CUDACTX_PYTHON_AST_H
#define CUDACTX_PYTHON_AST_H

#include "ir/Location.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace cudactx::python {

// These are the names in Python's `ast` module, but for case and underscores.
// clang-format off
#define CUDACTX_NODE_KINDS(X) \
  X(Module) X(FunctionDef) X(ClassDef) X(Return) X(Delete) X(Assign) \
  X(AugAssign) X(AnnAssign) X(For) X(While) X(If) X(With) X(Match) X(Raise) \
  X(Try) X(Assert) X(Import) X(ImportFrom) X(Global) X(Nonlocal) X(Expr) \
  X(Pass) X(Break) X(Continue) X(BoolOp) X(NamedExpr) X(BinOp) X(UnaryOp) \
  X(Lambda) X(IfExp) X(Dict) X(Set) X(ListComp) X(SetComp) X(DictComp) \
  X(GeneratorExp) X(Await) X(Yield) X(YieldFrom) X(Compare) X(Call) \
  X(JoinedStr) X(Constant) X(Attribute) X(Subscript) X(Starred) X(Name) \
  X(List) X(Tuple) X(Comprehension) X(ExceptHandler) X(Arguments) X(Arg) \
  X(Keyword) X(Alias) X(WithItem) X(MatchCase) X(And) X(Or) X(Not) X(Eq) \
  X(NotEq) X(Lt) X(LtE) X(Gt) X(GtE) X(Is) X(IsNot) X(In) X(NotIn) X(Add) \
  X(Sub) X(USub) X(Slice)
#define CUDACTX_NODE_FIELDS(X) \
  X(Annotation) X(Args) X(Bases) X(Body) X(Cases) X(Comparators) \
  X(ContextExpr) X(DecoratorList) X(Defaults) X(Elt) X(Elts) X(Exc) \
  X(FinalBody) X(Func) X(Generators) X(Handlers) X(Ifs) X(Items) X(Iter) \
  X(Key) X(Keys) X(Keywords) X(KwArg) X(KwDefaults) X(KwOnlyArgs) X(Left) \
  X(Level) X(Names) X(Op) X(Operand) X(Ops) X(OptionalVars) X(OrElse) \
  X(PosOnlyArgs) X(Right) X(Slice) X(Subject) X(Target) X(Targets) X(Test) \
  X(Type) X(Value) X(Values) X(VarArg)
// clang-format on

#define CUDACTX_ENUMERATOR(Name) Name,
/// An `async` statement has the kind of its plain form.
enum class Kind : uint8_t { Other, CUDACTX_NODE_KINDS(CUDACTX_ENUMERATOR) };
enum class Field : uint8_t { Other, CUDACTX_NODE_FIELDS(CUDACTX_ENUMERATOR) };
#undef CUDACTX_ENUMERATOR

struct Node {
  enum LiteralKind : uint8_t { NoLiteral, None, Integer, String };

  Kind Is = Kind::Other;
  /// The field of its parent that it is in.
  Field Role = Field::Other;
  LiteralKind Literal = NoLiteral;
  /// Offsets in the file.
  uint32_t Begin = 0;
  uint32_t End = 0;
  /// Its name, or the start of its string.
  llvm::StringRef Text;
  llvm::StringRef AsName;
  /// Its integer, or the number of dots in a relative import.
  int64_t Number = 0;
  llvm::ArrayRef<Node> Children;

  llvm::ArrayRef<Node> all(Field Which) const {
    return Children
        .drop_until([&](const Node &Child) { return Child.Role == Which; })
        .take_while([&](const Node &Child) { return Child.Role == Which; });
  }
  /// Null if the field is empty.
  const Node *find(Field Which) const {
    llvm::ArrayRef<Node> Found = all(Which);
    return Found.empty() ? nullptr : Found.data();
  }
  /// A node of no kind if the field is empty.
  const Node &operator[](Field Which) const;

  bool isStatement() const { return Is > Kind::Module && Is <= Kind::Continue; }
  bool isSequence() const { return Is == Kind::Tuple || Is == Kind::List; }
  bool isFunction() const {
    return Is == Kind::FunctionDef || Is == Kind::Lambda;
  }
  bool isComprehension() const {
    return Is >= Kind::ListComp && Is <= Kind::GeneratorExp;
  }
};

/// Visits the node and those below it, but not below one that gives false.
void walk(const Node &Root, llvm::function_ref<bool(const Node &)> Visit);

/// "self.context"; empty for what is not a name with attributes.
std::string dottedName(const Node &N);

/// One file that parse.py has been given.
class ParsedFile {
public:
  /// \p Answer is the script's line for the file.
  static llvm::Expected<ParsedFile> read(llvm::StringRef Answer);

  /// Null if the file does not parse.
  const Node *Root = nullptr;
  std::string Error;
  uint32_t ErrorOffset = 0;
  /// See ir::File.
  std::vector<std::vector<uint32_t>> Cells;

private:
  llvm::BumpPtrAllocator Memory;
};

/// The text of parse.py.
llvm::StringRef parserScript();

} // namespace cudactx::python

#endif // CUDACTX_PYTHON_AST_H
