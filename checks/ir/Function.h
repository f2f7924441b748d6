// The body of one function, reduced to what context ownership depends on.
//
// Every variable lives in memory. Scalars are loaded and assigned; objects are
// referred to by address and copied field by field. References are pointers,
// casts are no-ops, and a base subobject has the address of the derived object.

#ifndef CUDACTX_IR_FUNCTION_H
#define CUDACTX_IR_FUNCTION_H

#include "api/Semantics.h"
#include "ir/Location.h"
#include <optional>
#include <string>
#include <vector>

namespace cudactx::ir {

/// Synthetic fields, used by the models of library types.
namespace builtin {
enum : Symbol {
  DynamicType = 1, ///< A constructor stores its record's symbol here.
  Pointer,         ///< What a smart pointer points to.
  Deleter,         ///< The deleter object of a unique_ptr.
  ControlBlock,    ///< The address of a shared_ptr's control block.
  UseCount,        ///< In a control block. An escape makes it never reach 0.
  Target,          ///< The function of a std::function or a control block.
  Self,            ///< The object on which Target is called.
  Engaged,         ///< An optional has a value, or a once-flag is set.
  Value,           ///< The value of an optional.
  Size,            ///< The number of elements in a container.
  First,           ///< Of a pair.
  Second,
  Contents, ///< Engine only: the value of the unassigned fields.
  MovedOut, ///< Engine only: an opaque call moved from the object.
  Elements, ///< The elements of a container, by index or by key.
  Keys,     ///< The keys of a map or set, in the order of their insertion.
  /// Set in an element that was inserted into an empty container. That one is
  /// destroyed with the container; in the others it is zero, and what they hold
  /// escapes. It reads as zero where it is not known.
  Followed,
};
} // namespace builtin

/// An index into Function::Exprs, whose first entry is an Unknown.
using ExprId = uint32_t;
constexpr ExprId NoExpr = 0;

/// An index into Function::Blocks.
using BlockId = uint32_t;
constexpr BlockId NoBlock = ~0U;

enum class Operator : uint8_t {
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
};

/// "==", "+" and so on.
llvm::StringRef operatorName(Operator Op);

/// A value without side effects, computed when an operation uses it. Operands
/// come before their users in Function::Exprs.
struct Expr {
  enum Kind : uint8_t {
    Unknown,
    Constant, ///< The integer Value; null is 0, a string literal 1.
    Local,    ///< The address of the local numbered Value.
    Global,   ///< The address of the variable with the symbol Value.
    Function, ///< The address of the function with the symbol Value.
    Field,    ///< The address of the field Value in the object at Left.
    Element,  ///< The address of element Right in the array or container Left.
    Load,     ///< The scalar at the address Left.
    Binary,   ///< Left Op Right.
  };
  Kind Is = Unknown;
  Operator Op = Operator::Equal;
  ExprId Left = NoExpr;
  ExprId Right = NoExpr;
  int64_t Value = 0;
};

struct Argument {
  /// What an opaque callee may do with the argument.
  enum Passing : uint8_t {
    Number,   ///< Nothing: the type is neither a handle nor an address.
    Value,    ///< Capture it: a pointer, or a handle of any type.
    ReadOnly, ///< Capture the const data at this address.
    Scalar,   ///< Overwrite the scalar at this address.
    Object,   ///< Capture or modify the object at this address.
    Moved,    ///< Move from the object at this address.
  };
  ExprId Expr = NoExpr;
  Passing As = Number;
  /// For the handles and devices of a CUDA call, the variable as it is written,
  /// without casts, `&` or `this->`.
  std::string Text;
};

struct Op {
  enum Kind : uint8_t {
    Assign,   ///< Stores Value at Dest.
    Zero,     ///< Every field of the object at Dest becomes zero.
    Forget,   ///< Every field of the object at Dest becomes unknown.
    Allocate, ///< Stores the address of a new heap object at Dest.
    Free,     ///< Frees the heap object at Value.
    Escape,   ///< Value, and everything reachable from it, escapes.
    Throw,    ///< Throws an exception that matches the types in CaughtAs.
    /// Calls Callee if set, else the function pointer Value or the Bindings of
    /// Slot. Stores a scalar result at Dest.
    Call,
    Spawn, ///< Like Call, but on a new thread.
    /// Registers Callee or the function Value to run at exit. If Value is the
    /// address of a local static, registers its Finalizer, once.
    AtExit,
  };
  enum Flag : uint16_t {
    /// Args[0] is `this`. An indirect call of a std::function has it too; the
    /// engine drops or adds it to suit the target.
    HasThis = 1 << 0,
    /// The last argument is the address at which to construct the result.
    HasResultObject = 1 << 1,
    Constructs = 1 << 2,
    Destructs = 1 << 3,
    /// Constructs a temporary that is a whole statement: `Guard{ctx};`.
    /// On an Escape: only what this function has stored in the object escapes.
    Discarded = 1 << 4,
    NoReturn = 1 << 5,
    /// The callee is a builtin or is declared in a system header, so it does
    /// not affect contexts unless Api is set. On an indirect call, an unknown
    /// target is assumed harmless, like a shared_ptr's deleter.
    System = 1 << 6,
    /// The callee only prints: it is like printf, or is a stream operator.
    Logs = 1 << 7,
    /// If the callee is opaque, assume that equal arguments give equal results.
    Repeatable = 1 << 8,
    /// The call is in a try block of this function, and its callee is neither
    /// noexcept nor extern "C", so the handlers are reachable from it.
    MayBeCaught = 1 << 9,
    /// The allocation returns null on failure, like malloc.
    MayFail = 1 << 10,
    /// The allocation is zero-initialised.
    Zeroed = 1 << 11,
    /// The call runs at most once: it is under call_once, or in the
    /// initialiser of a local static.
    Once = 1 << 12,
    /// In a scenario: the paths on which the callee fails are not followed.
    Succeeds = 1 << 13,
    /// An exception from the callee terminates the process, as in a deleter.
    Terminates = 1 << 14,
    /// The result is a truth value or a pointer.
    ReturnsFlag = 1 << 15,
    /// On a Throw: it is the last `else` of a choice among names.
    RejectsChoice = MayFail,
  };
  Kind Is = Assign;
  uint16_t Flags = 0;
  ExprId Dest = NoExpr;
  ExprId Value = NoExpr;
  /// Where an exception from the callee goes; NoBlock leaves the function.
  BlockId Unwind = NoBlock;
  Symbol Callee = NoSymbol;
  /// The virtual method, or the field or global that holds the function.
  Symbol Slot = NoSymbol;
  /// The address of the object or table in which Slot is looked up.
  ExprId Table = NoExpr;
  std::vector<Argument> Args;
  std::optional<api::Semantics> Api;
  /// For Throw: the thrown type and its bases. Empty for a rethrow.
  std::vector<Symbol> CaughtAs;
  /// The callee as the user wrote it: "cuCtxCreate", not "cuCtxCreate_v4".
  std::string Name;
  Location Loc;

  bool has(Flag F) const { return Flags & F; }
  /// Whether the callee, if it has a body, only stands in for a CUDA function.
  bool namesCuda() const { return Api && !Api->isFramework(); }
};

struct Terminator {
  enum Kind : uint8_t {
    /// To Next. Loc is valid only for an explicit goto, break or continue.
    Jump,
    /// To Next if Value is not zero, else to Other.
    Branch,
    /// To Next if the exception is of Type, or Type is NoSymbol, else to Other.
    Catch,
    /// Returns the scalar Value, if any. Loc is the return statement or the
    /// closing brace.
    Return,
    /// The exception leaves the function.
    Resume,
    Unreachable,
  };
  Kind Is = Unreachable;
  /// A Branch that compares a counter, and whose Other leaves the loop.
  bool IsCountedLoopTest = false;
  ExprId Value = NoExpr;
  BlockId Next = NoBlock;
  BlockId Other = NoBlock;
  Symbol Type = NoSymbol;
  Location Loc;
};

/// Blocks are in source order, with the entry first, so that only loops have
/// edges to an earlier block or to the block itself. Destructors are explicit
/// calls, on the paths of exceptions too.
struct Block {
  std::vector<Op> Ops;
  Terminator End;
};

struct Parameter {
  std::string Name;
  /// The record type of the parameter or its pointee.
  Symbol Record = NoSymbol;
  /// Its type is CUcontext.
  bool IsContext = false;
  /// Its type is `T **` or `T *&`.
  bool IsPointerOutput = false;
};

struct Function {
  enum class Role : uint8_t {
    Free, ///< Static methods too.
    Main,
    Method,
    Lambda,
    Constructor,
    CopyConstructor,
    MoveConstructor,
    CopyAssignment,
    MoveAssignment,
    Destructor, ///< The body, then the members, then the bases.
    StaticInitializer,
    StaticFinalizer, ///< Also a function with the destructor attribute.
  };
  enum class ResultKind : uint8_t {
    Void,
    Bool, ///< Also an integer typedef with "bool" in its name.
    Enumeration,
    Integer,
    Pointer,
    Object,
  };

  Symbol Id = NoSymbol;
  /// For messages: "upload", "Plan::~Plan", "the lambda".
  std::string Name;
  Location Loc;
  Role Is = Role::Free;
  /// The class of a member, static or not.
  Symbol Owner = NoSymbol;
  ResultKind Result = ResultKind::Void;
  /// The record type of the result or its pointee.
  Symbol ResultRecord = NoSymbol;
  /// `this` if there is one, the declared parameters, then the address of the
  /// result if that is an Object. Local N starts out holding parameter N. An
  /// object passed by value is passed by address, and the caller destroys it.
  std::vector<Parameter> Parameters;
  uint32_t LocalCount = 0;
  bool HasThis = false;
  /// Not a private or protected member, nor a method of such a class.
  bool IsPublic = true;
  /// Code in other units cannot name it.
  bool IsInternal = false;
  /// It is compiler-generated or defaulted.
  bool IsImplicit = false;
  /// An exception that leaves it ends the process.
  bool IsNoexcept = false;
  /// It is `void *(void *)`, or Windows' form of that.
  bool HasThreadEntryType = false;
  /// It has a parse error or an unsupported construct. Blocks is empty.
  bool IsBroken = false;
  std::vector<Expr> Exprs;
  std::vector<Block> Blocks;
  /// It turns a CUdeviceptr into a plain pointer.
  bool CastsDeviceAddress = false;
  /// The records that hold a context, and that it passes to free or delete.
  std::vector<Symbol> FreedRecords;
  /// By the number of a local: where it is declared, if it is a variable of the
  /// body.
  std::vector<Location> Declarations;
  /// It is the top-level code of a Python module or script.
  bool IsModuleBody = false;

  bool isConstructor() const {
    return Is >= Role::Constructor && Is <= Role::MoveConstructor;
  }
};

} // namespace cudactx::ir

#endif // CUDACTX_IR_FUNCTION_H
