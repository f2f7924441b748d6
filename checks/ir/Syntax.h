// A snapshot of the source around the calls that a fix may rewrite. Fixes are
// generated after the AST and source buffers are freed, so this is all they can
// see.

#ifndef CUDACTX_IR_SYNTAX_H
#define CUDACTX_IR_SYNTAX_H

#include "ir/Location.h"
#include <optional>
#include <string>
#include <vector>

namespace cudactx::ir::syntax {

/// A half-open range of byte offsets. The enclosing struct determines the file.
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
  /// The enclosing block, or the statement itself if it is an unbraced body.
  Span Block;
  /// The white space at the start of its line.
  std::string Indent;
  bool StartsLine = false;
  /// It is the body of an `if`, an `else` or a loop, and has no braces.
  bool IsBody = false;
  bool IsLabelled = false;
  /// The end of any trailing comments on its line, or else of the statement.
  uint32_t CommentEnd = 0;
  /// For an unbraced body that starts a line: where the `if`, `else` or loop
  /// header ends, and that header's indentation.
  std::optional<uint32_t> HeadEnd;
  std::string HeadIndent;
};

/// One reference to a variable or field.
struct Access {
  enum Kind : uint8_t {
    Read,
    NullInit, ///< It is initialised with zero.
    Init,     ///< It is initialised with something else.
    Null,     ///< It is set to zero.
    Copy,     ///< It gets the value of the same field of another object.
    Write,
    Escape, ///< Its address escapes.
  };
  Kind Is = Read;
  Location At;
  /// The range of the innermost enclosing function or lambda.
  uint32_t BodyBegin = 0;
  uint32_t BodyEnd = 0;
};

/// A variable or field that an argument names. Never a reference.
struct Variable {
  enum Kind : uint8_t { Local, Global, Field };
  Kind Is = Local;
  std::string Name;
  Location Loc;
  /// The scope of a local.
  Span Scope;
  /// The namespace of a global, or the class of a field, followed by "::".
  std::string Qualifier;
  /// 0 for public, 1 for protected, 2 for private.
  uint8_t AccessLevel = 0;
  /// Accesses lists every access in this translation unit.
  bool HasAllAccesses = true;
  /// HasAllAccesses, and no other translation unit can write it.
  bool HasAllWrites = false;
  /// Its class has methods defined elsewhere, which may destroy the context.
  bool HasExternalMethods = false;
  bool HasOneConstructor = false;
  std::vector<Access> Accesses;
  /// The lines that declare this local and nothing else.
  Span Declaration;
  /// Where to add an initialiser to a local that has none, if no jump bypasses
  /// the declaration.
  std::optional<uint32_t> InitializerAt;
  /// Where to declare a variable for the handle's device, and an unused name
  /// for it.
  std::optional<InsertionPoint> DeviceInsertion;
  std::string DeviceName;
};

struct Operand {
  std::string Text;
  /// It has no side effects, so it can be repeated or dropped.
  bool IsPure = false;
  bool NeedsParentheses = false;
  /// Its value, if that is the same in every instantiation.
  std::optional<int64_t> Value;
  /// It contains no identifiers, so it means the same everywhere.
  bool IsLiteral = false;
  /// It is an integer constant whose only names are macros and enumerators.
  bool IsFreeOfVariables = false;
  /// For flags: Text without its CU_CTX_MAP_HOST term, if the terms can be
  /// separated.
  std::optional<std::string> WithoutMapHost;
  /// For a pointer to a handle, the handle: "s->ctx" for `&s->ctx`. Else Text.
  std::string Target;
  /// The variable that Target names and, for a field, the text before the field
  /// name.
  Index VariableIndex = NoIndex;
  std::string Object;
};

/// How to spell the driver's functions at one call site. A name is empty if the
/// function is not declared there or is never loaded.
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
  /// Prefix is also valid in a helper defined at Body::HelperInsertion.
  bool IsGlobal = false;
  /// Otherwise, the type and address of the function table to pass to a helper,
  /// if that is possible.
  std::string TableType;
  std::string Table;
};

/// How control leaves the branch that handles a failed call.
enum class Exit : uint8_t {
  Unknown,
  Jumps,
  Returns,
  Unwinds, ///< It throws, or ends the process.
};

/// A driver call that acquires, releases, pushes, pops or gets a context.
struct Call {
  enum class Form : uint8_t {
    InMacro,    ///< It is in a macro's body. Only Loc is set.
    Split,      ///< It has a directive among its arguments.
    Expression, ///< It can only be replaced by an expression.
    Alone,      ///< `call;` or `CHECK(call);`
    Tested,     ///< `if (call != CUDA_SUCCESS) ...`, with no `else`.
    Assigned,   ///< `status = call;` or `CUresult status = call;`
  };
  /// The location of its ir::Op.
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

  /// The remaining fields are set for Alone, Tested and Assigned.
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
  /// The start of the next statement, skipping a test of Status and plain
  /// declarations.
  std::optional<uint32_t> Next;
  /// An enclosing `if` with a pure condition, whose body is only this
  /// statement.
  std::optional<Statement> Wrapper;
};

/// A create or destroy that is in the source but not in the IR: it is in an
/// inactive `#if` branch, or in a template that is never instantiated.
struct UncompiledCall {
  Location Loc;
  bool IsCreate = false;
  /// The offset of the equivalent compiled call (same handle, flags and device)
  /// in another branch of the same `#if`.
  std::optional<uint32_t> AlternativeOf;
  Span Range;
  /// Its surrounding text equals that call's Before and After.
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

/// A statement that only constructs a temporary, and could declare a variable
/// instead.
struct Temporary {
  Location Loc;
  /// Replacing Range with Text names the object.
  Span Range;
  std::string Text;
  /// The rest of the block, which the variable would outlive.
  Span Rest;
};

/// A function, lambda or initialiser that contains one of the Calls.
struct Body {
  Span Range;
  /// Its namespaces and classes, each followed by "::".
  std::string Qualifier;
  /// Its parameters and local variables, once for each declaration.
  std::vector<std::string> Locals;
  std::vector<std::string> Members;
  /// The labels that a goto can reach.
  std::vector<uint32_t> Labels;
  /// Where to define helper functions for it, and their specifiers.
  std::optional<InsertionPoint> HelperInsertion;
  std::string HelperSpecifiers;
  /// The namespace and the start of the `#if` branch that contain
  /// HelperInsertion.
  std::string HelperQualifier;
  uint32_t HelperBranch = 0;
  /// Keeps the helper names of different headers distinct.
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
