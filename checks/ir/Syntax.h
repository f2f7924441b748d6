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
/// It follows the name of the user's macro, in that of a copy which jumps.
constexpr const char *JumpingMacro = "_OR_GOTO";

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
  /// Where Lines would begin if it took in the comment lines just above.
  std::optional<uint32_t> CommentBegin;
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
  /// 0 for public, 1 for protected, 2 for private or with no external linkage.
  uint8_t AccessLevel = 0;
  /// Accesses lists every access in this translation unit.
  bool HasAllAccesses = true;
  /// HasAllAccesses, and no other translation unit can write it.
  bool HasAllWrites = false;
  /// Its class has methods defined elsewhere, which may destroy the context.
  bool HasExternalMethods = false;
  /// Unused, but summaries files have it.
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
  /// Its first declaration, which may be in a header.
  Location FirstDeclaration;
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
  /// If Target is an element, its index.
  std::string Subscript;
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

  std::string Synchronize;
  std::string Destroy;
  std::string SetCurrent;
  std::string GetCurrent;
  /// The text around the arguments, if that is more than parentheses: ", " and
  /// "" in `CALL(cuCtxDestroy, context)`. It includes a wrapper's own
  /// arguments.
  std::string Open;
  std::string Close;
  /// What a macro puts before the name: "table->" in `CALL(table, name(a))`.
  std::string MacroPrefix;

  /// If a list of `MACRO(name, types...)` lines declares the table: the start
  /// of the callee's line, that macro, and the functions that have no line yet.
  std::string ListFile;
  uint32_t ListOffset = 0;
  std::string ListMacro;
  std::vector<std::string> Unlisted;
};

/// What a piece of code names, and so needs wherever it is copied to.
struct Needs {
  /// The offsets at which its locals are declared.
  std::vector<uint32_t> Locals;
  bool This = false;
  /// The last of the declarations and macros in its own file, or 0.
  uint32_t After = 0;
};

/// How control leaves the branch that handles a failed call.
enum class Exit : uint8_t {
  Unknown,
  Jumps,
  Returns,
  Unwinds, ///< It throws, or ends the process.
};

/// A call that may acquire, release, push, pop, set or get a context. For one
/// that is not the driver's own, Api is empty.
struct Call {
  enum class Form : uint8_t {
    /// It is in a macro's body. Only Loc is set or, for a destroy, also Api
    /// and the Range of its name in the macro's definition.
    InMacro,
    Split,      ///< It has a directive among its arguments.
    Expression, ///< It can only be replaced by an expression.
    Alone,      ///< `call;` or `CHECK(call);`
    Tested,     ///< `if (call != CUDA_SUCCESS) ...`, with no `else`.
    Assigned,   ///< `status = call;` or `CUresult status = call;`
    Address,    ///< No call: Range takes the function's address.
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

  /// The fields from here to Wrapper are set for Alone, Tested and Assigned.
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

  /// The rest are set for any form.
  Needs Uses;
  /// The statement around the call, if that makes the call once, and first. For
  /// an Address, the declaration of a local that nothing else names.
  std::optional<Statement> Enclosing;
  /// The statement after which the path goes on only if the call has succeeded
  /// or nobody acts on its failure; or else the first that only success
  /// reaches.
  std::optional<Statement> Success;
  bool IsBeforeSuccess = false;
  /// The statement that tests the call's result, if nothing else reads that.
  std::optional<Statement> Test;
  /// The fields and globals to which its function copies the device.
  std::vector<Operand> DeviceCopies;
  /// For an Address: where the declaration names its type with `decltype`.
  std::optional<Span> Decltype;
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
  /// From the `#if` to the `#endif`, if its branches have nothing but the calls
  /// and what they need.
  std::optional<Span> Conditional;
};

/// A statement that returns, throws or jumps, or whose macro may.
struct ExitStatement {
  Location Loc;
  Statement FullStmt;
  /// The scope of the innermost object that the exit destroys.
  Span ObjectScope;
  bool IsThrow = false;
  bool IsJump = false;
  /// The value that it returns, if that is written out.
  Span Value;
  /// The exit is one of the things that a macro does.
  bool IsInMacro = false;
  /// If that macro itself returns: its name, and what follows that name in its
  /// definition.
  Span MacroName;
  std::string MacroDefinition;
};

/// Any statement that is written out, other than a block that is a body.
struct Node {
  Statement Layout;
  Needs Uses;
  bool IsDeclaration = false;
  /// It does nothing but compute and name values.
  bool IsPure = false;
  bool HasReturn = false;
  bool HasJump = false;
  /// It never goes on to the next statement.
  bool Leaves = false;
  bool IsLoop = false;
};

/// A parameter or a local variable, or one that a lambda can capture.
struct Local {
  std::string Name;
  std::string Type;
  uint32_t DeclaredAt = 0;
  Span Scope;
};

/// A member that can be made to destroy what it holds: `clear`, or `reset`.
struct Container {
  std::string Name;
  std::string Method;
};

/// Something that outlasts a kernel, in the context that the kernel ran in.
struct KernelState {
  Location Loc;
  /// The variable; empty for the device's heap.
  std::string Name;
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

/// The body of a Python `with`, which is lowered in place of a `yield`.
struct InlinedBody {
  Location Yield;
  Span Range;
};

/// A function, lambda or initialiser that reaches CUDA.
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

  /// An index into Unit::Files.
  uint32_t File = 0;
  std::string Text;
  /// In the order of the source.
  std::vector<Node> Outline;
  std::vector<Local> Variables;
  std::vector<Container> Containers;
  /// Empty if it is void, or cannot be written before a variable's name.
  std::string ResultType;
  bool HasThis = false;
  /// It is C++11 or later.
  bool HasLambdas = false;
  /// It is C89.
  bool DeclaresFirst = false;
  /// In Python: the strings of several lines, whose indentation is their text.
  std::vector<Span> LongStrings;
  /// In Python: how the file names the context of autoinit or its like.
  std::vector<std::string> ImportedContexts;
};

} // namespace cudactx::ir::syntax

namespace cudactx::ir {

struct Syntax {
  std::vector<syntax::Body> Bodies;
  std::vector<syntax::Call> Calls;
  std::vector<syntax::Variable> Variables;
  std::vector<syntax::ExitStatement> Exits;
  std::vector<syntax::Temporary> Temporaries;
  std::vector<syntax::UncompiledCall> UncompiledCalls;
  /// The unit's identifiers that are like the names which a fix defines.
  std::vector<std::string> TakenNames;
  /// The names of the kernels that it defines.
  std::vector<std::string> Kernels;
  std::vector<syntax::KernelState> KernelStates;
  std::vector<syntax::InlinedBody> InlinedBodies;
};

} // namespace cudactx::ir

#endif // CUDACTX_IR_SYNTAX_H
