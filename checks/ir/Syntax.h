// How the calls that a fix may rewrite are spelled in the source. Fixes are
// made when the AST and the text are gone, so this is all that they know.

#ifndef CUDACTX_IR_SYNTAX_H
#define CUDACTX_IR_SYNTAX_H

#include "ir/Location.h"
#include <optional>
#include <string>
#include <vector>

namespace cudactx::ir::syntax {

/// The bytes from Begin up to End, in the file of whatever has the span.
struct Span {
  uint32_t Begin = 0;
  uint32_t End = 0;

  bool empty() const { return Begin == End; }
  bool contains(uint32_t Offset) const {
    return Begin <= Offset && Offset < End;
  }
};

/// An index into one of the lists of Syntax.
using Index = uint32_t;
constexpr Index NoIndex = ~0U;

/// The names of the functions that a fix may add start with these.
constexpr const char *RetainHelper = "retain_primary";
constexpr const char *ReleaseHelper = "release_primary";
constexpr const char *DeviceHelper = "device_of_context";

/// The value of CU_CTX_MAP_HOST.
constexpr int64_t MapHostFlag = 0x08;

/// Where a declaration can be added: its text goes between Before and After.
struct InsertionPoint {
  uint32_t Offset = 0;
  std::string Before;
  std::string After;
};

struct Statement {
  /// With its semicolon.
  Span Range;
  /// What to delete to remove it: whole lines, if it has them to itself.
  Span Lines;
  /// The braces or the branch in which it stands.
  Span Block;
  /// The white space at the start of its line.
  std::string Indent;
  bool StartsLine = false;
  /// It is the body of an `if`, an `else` or a loop, and has no braces.
  bool IsBody = false;
  bool IsLabelled = false;
  /// The end of the comments that follow it on its line, or else its own.
  uint32_t CommentEnd = 0;
  /// For a body that starts a line: the end and the indentation of its head.
  std::optional<uint32_t> HeadEnd;
  std::string HeadIndent;
};

/// One mention of a variable or field.
struct Access {
  enum Kind : uint8_t {
    Read,
    NullInit, ///< It is initialised with zero.
    Init,     ///< It is initialised with something else.
    Null,     ///< It is set to zero.
    Copy,     ///< It gets the value of the same field of another object.
    Write,
    Escape, ///< Its address goes where we do not follow.
  };
  Kind Is = Read;
  Location At;
  /// The function that it is in, not counting those around a lambda.
  uint32_t BodyBegin = 0;
  uint32_t BodyEnd = 0;
};

/// A variable or field that an argument names. Never a reference.
struct Variable {
  enum Kind : uint8_t { Local, Global, Field };
  Kind Is = Local;
  std::string Name;
  Location Loc;
  /// Of a local.
  Span Scope;
  /// The namespace of a global, or the class of a field, followed by "::".
  std::string Qualifier;
  /// 0 for public, 1 for protected, 2 for private.
  uint8_t AccessLevel = 0;
  /// Accesses has all that this unit does to it.
  bool HasAllAccesses = true;
  /// That, and no code outside the unit can change it.
  bool HasAllWrites = false;
  /// Its class, which has methods with no body here, may destroy it elsewhere.
  bool HasExternalMethods = false;
  bool HasOneConstructor = false;
  std::vector<Access> Accesses;
  /// The lines that declare this local and nothing else.
  Span Declaration;
  /// Where a local with no initialiser can get one that no jump passes.
  std::optional<uint32_t> InitializerAt;
  /// Where a variable for its device can be declared, and an unused name.
  std::optional<InsertionPoint> DeviceInsertion;
  std::string DeviceName;
};

struct Operand {
  std::string Text;
  /// Evaluating it again, or not at all, changes nothing.
  bool IsPure = false;
  bool NeedsParentheses = false;
  /// Its value, if that is the same in every instantiation.
  std::optional<int64_t> Value;
  /// It names nothing, not even a macro, so it means the same everywhere.
  bool IsLiteral = false;
  /// It is an integer constant whose only names are macros and enumerators.
  bool IsFreeOfVariables = false;
  /// For flags: Text less the CU_CTX_MAP_HOST that it spells out, if it does.
  std::optional<std::string> WithoutMapHost;
  /// For a pointer to a handle, the handle: "s->ctx" for `&s->ctx`. Else Text.
  std::string Target;
  /// The variable that Target is, and for a field the text before its name.
  Index VariableIndex = NoIndex;
  std::string Object;
};

/// The driver's functions as they can be called from one place. A name is
/// empty if the function is not declared there, or is never loaded.
struct DriverSpelling {
  /// The text around the name: "table->" and "", or "(*" and ")".
  std::string Prefix;
  std::string Suffix;
  /// The name of the function that is called.
  std::string CalleeName;
  std::string Retain;
  std::string Release;
  std::string SetFlags;
  std::string Push;
  std::string Pop;
  std::string GetDevice;
  /// Prefix means the same in a function at Body::Helpers.
  bool IsGlobal = false;
  /// Else, if such a function can be given the table: its type and address.
  std::string TableType;
  std::string Table;
};

/// How the branch that a failed call takes ends.
enum class Exit : uint8_t {
  Unknown,
  Jumps,
  Returns,
  Unwinds, ///< It throws, or ends the process.
};

/// A call of the driver that acquires, ends, pushes, pops or gets a context.
struct Call {
  enum class Form : uint8_t {
    InMacro,    ///< It is in a macro's body. Only Loc is set.
    Split,      ///< A directive stands among its arguments. Only Loc is set.
    Expression, ///< Only an expression may take its place.
    Alone,      ///< `call;` or `CHECK(call);`
    Tested,     ///< `if (call != CUDA_SUCCESS) ...`, with no `else`.
    Assigned,   ///< `status = call;` or `CUresult status = call;`
  };
  /// That of its ir::Op.
  Location Loc;
  Form Is = Form::InMacro;
  Index Body = NoIndex;
  Span Range;
  DriverSpelling Api;
  std::vector<Operand> Args;
  /// The outermost loop around it.
  Span Loop;
  /// An enclosing or earlier test shows that its first argument is not null.
  bool IsGuarded = false;

  /// The rest is for Alone, Tested and Assigned.
  Statement FullStmt;
  /// The text of the statement on either side of the call.
  std::string Before;
  std::string After;
  std::string Status;
  /// The statement, with its macros expanded, assigns to a variable.
  bool Assigns = false;
  /// The statement, with its macros expanded, uses a local beyond Args.
  bool UsesLocals = false;
  Exit OnFailure = Exit::Unknown;
  /// The start of the next statement, past one that only tests Status and
  /// those that only declare.
  std::optional<uint32_t> Next;
  /// The `if` that has no side effect and holds nothing but the statement.
  std::optional<Statement> Wrapper;
};

/// A create or destroy in the text, of which the IR knows nothing: it is in an
/// inactive `#if` branch, or in a template that is never instantiated.
struct UncompiledCall {
  Location Loc;
  bool IsCreate = false;
  /// The start of the call that it stands in for, with the same handle, flags
  /// and device, in another branch of the same `#if`.
  std::optional<uint32_t> AlternativeOf;
  Span Range;
  /// The text around it is the Before and After of that call.
  bool HasSameStatement = false;
};

/// A return or throw statement.
struct Return {
  Location Loc;
  Statement FullStmt;
  /// The scope of the innermost object that the return destroys.
  Span ObjectScope;
  bool IsThrow = false;
};

/// A statement that only builds a temporary, and can declare a variable.
struct Temporary {
  Location Loc;
  /// Putting Text there names it.
  Span Range;
  std::string Text;
  /// The statements after it, for which the variable would live.
  Span Rest;
};

/// A function, a lambda or an initialiser with one of the calls in it.
struct Body {
  Span Range;
  /// Its namespaces and classes, each followed by "::".
  std::string Qualifier;
  /// Its parameters and local variables, once for each declaration.
  std::vector<std::string> Locals;
  std::vector<std::string> Members;
  /// The labels that a goto can reach.
  std::vector<uint32_t> Labels;
  /// Where functions can be defined that it can call, and their specifiers.
  std::optional<InsertionPoint> HelperInsertion;
  std::string HelperSpecifiers;
  /// The namespace and the start of the `#if` branch that Helpers is in.
  std::string HelperQualifier;
  uint32_t HelperBranch = 0;
  /// What sets the names of a header's helpers apart from another header's.
  std::string HelperSuffix;
  std::string Newline;
  /// One level of indentation.
  std::string IndentUnit;
  std::string Null;
  std::string Success;
  std::string InvalidValue;
  std::string MapHost;
  bool HasExceptions = false;
  bool HasLineComments = false;
};

} // namespace cudactx::ir::syntax

namespace cudactx::ir {

struct Syntax {
  std::vector<syntax::Body> Bodies;
  std::vector<syntax::Call> Calls;
  std::vector<syntax::Variable> Variables;
  std::vector<syntax::Return> Returns;
  std::vector<syntax::Temporary> Temporaries;
  std::vector<syntax::UncompiledCall> UncompiledCalls;
  /// The unit's identifiers that start like the name of a helper.
  std::vector<std::string> TakenNames;
};

} // namespace cudactx::ir

#endif // CUDACTX_IR_SYNTAX_H
