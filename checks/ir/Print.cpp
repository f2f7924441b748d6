// Writes a unit as text.
//
// `%1` is the address of a local, `@name` that of a global or a function, and
// `*` loads. `x.f` is the address of a field and `x[i]` that of an element.

#include "ir/Unit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudactx::ir {
namespace {

constexpr StringLiteral BuiltinFields[] = {
    "",         "DynamicType", "Pointer", "Deleter",  "ControlBlock",
    "UseCount", "Target",      "Self",    "Engaged",  "Value",
    "Size",     "First",       "Second",  "Contents", "MovedOut",
    "Elements", "Keys",        "Followed"};
constexpr StringLiteral Operators[] = {
    "==", "!=", "<", "<=", ">", ">=", "+",  "-",
    "*",  "/",  "%", "&",  "|", "^",  "<<", ">>"};
constexpr StringLiteral OpKinds[] = {"assign", "zero",   "forget", "allocate",
                                     "free",   "escape", "throw",  "call",
                                     "spawn",  "atexit"};
constexpr StringLiteral Flags[] = {
    "this",       "result-object", "constructs", "destructs",
    "discarded",  "noreturn",      "system",     "logs",
    "repeatable", "may-be-caught", "may-fail",   "zeroed",
    "once",       "succeeds",      "terminates", "returns-flag"};
constexpr StringLiteral Passings[] = {"number", "value",  "readonly",
                                      "scalar", "object", "moved"};
constexpr StringLiteral Roles[] = {"function",         "main",
                                   "method",           "lambda",
                                   "constructor",      "copy-constructor",
                                   "move-constructor", "copy-assignment",
                                   "move-assignment",  "destructor",
                                   "initializer",      "finalizer"};
constexpr StringLiteral Results[] = {"void",    "bool",    "enumeration",
                                     "integer", "pointer", "object"};
constexpr StringLiteral Effects[] = {
    "none",         "init",          "create",
    "destroy",      "retain",        "release",
    "reset",        "push",          "pop",
    "set-current",  "get-current",   "attach",
    "detach",       "green-create",  "green-destroy",
    "from-green",   "get-device",    "configure",
    "set-device",   "peer-access",   "make",
    "free",         "record-event",  "launch",
    "execute",      "access-symbol", "probe",
    "poll",         "get-state",     "init-device",
    "elapsed-time", "query",         "get-current-device",
    "add-callback", "make-parser",   "parse"};
constexpr StringLiteral Resources[] = {"none",  "memory",         "stream",
                                       "event", "module",         "function",
                                       "plan",  "library-handle", "other"};

template <typename Enum, size_t Count>
StringRef wordFor(Enum Value, const StringLiteral (&Words)[Count]) {
  auto Index = static_cast<size_t>(Value);
  return Index < Count ? StringRef(Words[Index]) : "?";
}

class Printer {
public:
  Printer(const Unit &U, raw_ostream &OS);
  void print();

private:
  std::string nameOf(Symbol Id) const;
  void attribute(StringRef Word, bool IsSet);
  void reference(StringRef Word, Symbol Id);
  void place(const Location &Loc);
  std::string text(ExprId Id) const;
  void print(const Function &F);
  void print(const Op &O);
  void printCall(const Op &O);
  void print(const Terminator &End);
  void print(const Record &R);
  void print(const Global &G);
  void print(const Binding &B);

  const Unit &U;
  raw_ostream &OS;
  std::map<Symbol, std::string> Names;
  const Function *Current = nullptr;
};

} // namespace

Printer::Printer(const Unit &U, raw_ostream &OS)
    : U(U), OS(OS), Names(U.Names) {
  for (const Record &R : U.Records)
    Names.try_emplace(R.Id, R.Name);
  for (const Function &F : U.Functions)
    Names.try_emplace(F.Id, F.Name);
  for (const Function &F : U.Functions)
    for (const Block &B : F.Blocks)
      for (const Op &O : B.Ops)
        if (Symbol Id = O.Callee ? O.Callee : O.Slot)
          Names.try_emplace(Id, O.Name);
}

std::string Printer::nameOf(Symbol Id) const {
  if (Id < FirstHashedSymbol)
    return ("$" + wordFor(Id, BuiltinFields)).str();
  auto Entry = Names.find(Id);
  return Entry == Names.end() ? "#" + utohexstr(Id, true) : Entry->second;
}

void Printer::attribute(StringRef Word, bool IsSet) {
  if (IsSet)
    OS << ' ' << Word;
}

void Printer::reference(StringRef Word, Symbol Id) {
  if (Id)
    OS << ' ' << Word << '=' << nameOf(Id);
}

void Printer::place(const Location &Loc) {
  if (Loc.isValid())
    OS << " ; " << Loc.Line << ':' << Loc.Column;
  OS << '\n';
}

std::string Printer::text(ExprId Id) const {
  const Expr &E = Current->Exprs[Id];
  auto Base = [&] {
    bool IsLoad = Current->Exprs[E.Left].Is == Expr::Load;
    return IsLoad ? "(" + text(E.Left) + ")" : text(E.Left);
  };
  switch (E.Is) {
  case Expr::Unknown:
    break;
  case Expr::Constant:
    return Names.count(E.Value) ? nameOf(E.Value) : itostr(E.Value);
  case Expr::Local:
    return "%" + itostr(E.Value);
  case Expr::Global:
  case Expr::Function:
    return "@" + nameOf(E.Value);
  case Expr::Field:
    return Base() + "." + nameOf(E.Value);
  case Expr::Element:
    return Base() + "[" + text(E.Right) + "]";
  case Expr::Load:
    return "*" + text(E.Left);
  case Expr::Binary:
    return "(" + text(E.Left) + " " + operatorName(E.Op).str() + " " +
           text(E.Right) + ")";
  }
  return "?";
}

void Printer::printCall(const Op &O) {
  OS << ' ' << (O.Callee || O.Api ? O.Name : text(O.Value)) << '(';
  ListSeparator Comma;
  for (const Argument &Arg : O.Args) {
    OS << Comma << wordFor(Arg.As, Passings) << ' ' << text(Arg.Expr);
    if (!Arg.Text.empty())
      OS << " '" << Arg.Text << "'";
  }
  OS << ')';
  if (O.Api)
    OS << " api=" << wordFor(O.Api->Does, Effects);
  reference("slot", O.Slot);
  if (O.Table)
    OS << " table=" << text(O.Table);
}

void Printer::print(const Op &O) {
  OS << "  ";
  if (O.Is == Op::Assign) {
    OS << text(O.Dest) << " = " << text(O.Value);
    return place(O.Loc);
  }
  bool ActsOnDest = O.Is == Op::Zero || O.Is == Op::Forget;
  if (O.Dest && !ActsOnDest)
    OS << text(O.Dest) << " = ";
  OS << wordFor(O.Is, OpKinds);
  if (O.Is >= Op::Call)
    printCall(O);
  else if (ActsOnDest || O.Value)
    OS << ' ' << text(ActsOnDest ? O.Dest : O.Value);
  for (Symbol Type : O.CaughtAs)
    reference("type", Type);
  for (auto [Bit, Word] : enumerate(Flags))
    attribute(Word, O.Flags & (1U << Bit));
  if (O.Unwind != NoBlock)
    OS << " unwind=b" << O.Unwind;
  place(O.Loc);
}

void Printer::print(const Terminator &End) {
  switch (End.Is) {
  case Terminator::Jump:
    OS << "  jump b" << End.Next;
    break;
  case Terminator::Branch:
    OS << "  branch " << text(End.Value) << " b" << End.Next << " b"
       << End.Other;
    attribute("counted", End.IsCountedLoopTest);
    break;
  case Terminator::Catch:
    OS << "  catch " << (End.Type ? nameOf(End.Type) : "...") << " b"
       << End.Next << " b" << End.Other;
    break;
  case Terminator::Return:
    OS << "  return";
    attribute(text(End.Value), End.Value);
    break;
  case Terminator::Resume:
    OS << "  resume";
    break;
  case Terminator::Unreachable:
    OS << "  unreachable";
    break;
  }
  place(End.Loc);
}

void Printer::print(const Function &F) {
  Current = &F;
  OS << wordFor(F.Is, Roles) << ' ' << F.Name << '(';
  ListSeparator Comma;
  for (const Parameter &P : F.Parameters) {
    OS << Comma << (P.Name.empty() ? "_" : P.Name);
    attribute("context", P.IsContext);
    reference("record", P.Record);
  }
  OS << ") " << wordFor(F.Result, Results);
  reference("record", F.ResultRecord);
  attribute("private", !F.IsPublic);
  attribute("internal", F.IsInternal);
  attribute("implicit", F.IsImplicit);
  attribute("noexcept", F.IsNoexcept);
  attribute("thread-entry", F.HasThreadEntryType);
  attribute("broken", F.IsBroken);
  place(F.Loc);
  for (auto [Id, B] : enumerate(F.Blocks)) {
    OS << " b" << Id << ":\n";
    for (const Op &O : B.Ops)
      print(O);
    print(B.End);
  }
}

void Printer::print(const Record &R) {
  OS << "record " << R.Name;
  for (Symbol Base : R.Bases)
    reference("base", Base);
  reference("destructor", R.Destructor);
  attribute("abstract", R.IsAbstract);
  OS << " methods=" << R.Methods.size();
  place(R.Loc);
  for (const Field &F : R.Fields) {
    OS << "  field " << F.Name;
    attribute("context", F.IsContext);
    attribute(wordFor(F.Holds, Resources), F.Holds != api::Resource::None);
    reference("record", F.Record);
    attribute("private", !F.IsPublic);
    OS << '\n';
  }
}

void Printer::print(const Global &G) {
  OS << "global " << G.Name;
  if (G.InitialValue)
    OS << " = " << *G.InitialValue;
  reference("in", G.Function);
  reference("record", G.Record);
  attribute("thread-local", G.IsThreadLocal);
  attribute("initializer", G.Initializer);
  attribute("finalizer", G.Finalizer);
  place(G.Loc);
}

void Printer::print(const Binding &B) {
  OS << "binding " << nameOf(B.Slot);
  reference("target", B.Target);
  if (B.Api)
    OS << " api=" << wordFor(B.Api->Does, Effects);
  reference("table", B.Table);
  OS << '\n';
}

void Printer::print() {
  for (const Function &F : U.Functions)
    print(F);
  for (const Record &R : U.Records)
    print(R);
  for (const Global &G : U.Globals)
    print(G);
  for (const Binding &B : U.Bindings)
    print(B);
  for (Symbol Deleter : U.Deleters)
    OS << "deleter " << nameOf(Deleter) << '\n';
}

StringRef operatorName(Operator Op) { return wordFor(Op, Operators); }

std::string cellAt(const File &In, uint32_t Offset) {
  std::string Found;
  for (auto [Cell, Lines] : llvm::enumerate(In.Cells))
    if (size_t Line = llvm::upper_bound(Lines, Offset) - Lines.begin())
      Found =
          "cell " + std::to_string(Cell + 1) + ", line " + std::to_string(Line);
  return Found;
}

void print(const Unit &U, raw_ostream &OS) { Printer(U, OS).print(); }

} // namespace cudactx::ir
