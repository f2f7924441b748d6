// Symbolic values. Equal terms have one id, so comparing them is free.

#ifndef CUDACTX_ENGINE_TERM_H
#define CUDACTX_ENGINE_TERM_H

#include "engine/CallChain.h"
#include "llvm/ADT/STLExtras.h"
#include <memory>

namespace cudactx::engine {

using TermId = uint32_t;
constexpr TermId UnknownTerm = 0;
constexpr TermId NullTerm = 1;

template <typename List, typename T>
void addUnique(List &Items, const T &Item) {
  if (!llvm::is_contained(Items, Item))
    Items.push_back(Item);
}

struct Term {
  enum Kind : uint8_t {
    Unknown,
    Constant,
    /// Device 0, on a thread that has selected none.
    DefaultDevice,
    Function,

    // Addresses.
    Local,
    Global,
    Heap,
    Field,   ///< The field Number of the object at Left.
    Element, ///< The element Right of the array at Left.

    // What the caller supplies.
    Parameter,
    Initial,     ///< What the address Left held on entry.
    EntryDevice, ///< The device that was current on entry.
    EntryStack,  ///< The context that was Number below the top on entry.

    // Values that only conditions say anything about.
    Binary,  ///< Left and Right under the operator Detail.
    Applied, ///< The repeatable function Number, given Left and then Right.
    Opaque,
    Result, ///< Of a call with no body.
    /// Of a CUDA call. Detail is its api::Success and Number its Effect. One
    /// that sets a context replaces Left with Right; a probe is given the
    /// context Right while Left is current.
    Status,
    Verdict, ///< What a helper with no body made of the status Left.
    Active,  ///< Whether a primary context is active.
    /// The current device, at a point where it is not known.
    SavedDevice,
    ChildId, ///< The result of a fork.

    // Contexts.
    Created, ///< On the device Left.
    Green,
    Primary, ///< Of the device Left.
    Bound,   ///< The context Left or, if that is null, the runtime's primary.
    Home,    ///< The context of the resource Left.

    // Handles to the context Left, by where they came from.
    Retained,
    Attached,
    Borrowed,

    Resource, ///< Of the kind Detail, in the context Left.
  };
  Kind Is = Unknown;
  uint8_t Detail = 0;
  /// The execution that made the value, for the kinds that have an identity.
  ChainId Origin = NoChain;
  TermId Left = UnknownTerm;
  TermId Right = UnknownTerm;
  int64_t Number = 0;

  bool operator==(const Term &Other) const {
    return Is == Other.Is && Detail == Other.Detail && Origin == Other.Origin &&
           Left == Other.Left && Right == Other.Right && Number == Other.Number;
  }
  /// It stands for several values that have merged. See TermTable::unique().
  bool isUnique() const { return Is == Opaque && !Origin; }
  bool isPart() const { return Is == Field || Is == Element; }
  bool isField(ir::Symbol Id) const {
    return Is == Field && static_cast<ir::Symbol>(Number) == Id;
  }
  /// It is a field of the program's own, and not a builtin one or a mark.
  bool isDeclaredField() const {
    return Is == Field &&
           static_cast<ir::Symbol>(Number) >= ir::FirstHashedSymbol;
  }
  api::Resource resourceKind() const {
    return static_cast<api::Resource>(Detail);
  }
  bool isResource(api::Resource Of) const {
    return Is == Resource && resourceKind() == Of;
  }
  bool isHandle() const { return Is >= Retained && Is <= Borrowed; }
  bool isContext() const { return Is >= Created && Is <= Primary; }
  /// It is a device that the code has found current, and has not chosen.
  bool isFoundDevice() const {
    return Is == DefaultDevice || Is == EntryDevice || Is == SavedDevice;
  }
  bool is(ir::Operator Op) const {
    return Is == Binary && Detail == static_cast<uint8_t>(Op);
  }
  bool isComparison() const {
    return is(ir::Operator::Equal) || is(ir::Operator::Less);
  }
  /// It means nothing outside one call of one function.
  bool hasIdentity() const { return Origin || Is == Local || Is == Opaque; }
  ir::FunctionId localOwner() const { return Number >> 32; }
  uint32_t localIndex() const { return static_cast<uint32_t>(Number); }
};

class TermTable {
public:
  explicit TermTable(size_t MaxDepth);

  const Term &operator[](TermId T) const { return node(T).Value; }
  size_t size() const { return Size; }
  /// How often a term has been too deep, and has become unknown.
  size_t overflows() const { return Overflows; }

  /// Simplifies the term and returns its id. Comparisons come out as Equal and
  /// Less only, with any constant of an Equal or an Add on the right.
  TermId get(const Term &T);

  TermId constant(int64_t N) { return numbered(Term::Constant, N); }
  TermId numbered(Term::Kind Is, int64_t N) {
    return get({Is, 0, NoChain, UnknownTerm, UnknownTerm, N});
  }
  TermId unary(Term::Kind Is, TermId Of) { return get({Is, 0, NoChain, Of}); }
  TermId made(Term::Kind Is, ChainId Origin, TermId Of = UnknownTerm,
              uint8_t Detail = 0) {
    return get({Is, Detail, Origin, Of});
  }
  /// \p Salt tells the values of one call chain apart.
  TermId opaque(ChainId Origin, int64_t Salt) {
    return get({Term::Opaque, 0, Origin, UnknownTerm, UnknownTerm, Salt});
  }
  /// A value that stands for several that have merged.
  TermId unique();
  TermId local(ir::FunctionId In, uint32_t Index) {
    return numbered(Term::Local, static_cast<int64_t>(In) << 32 | Index);
  }
  TermId field(TermId Object, ir::Symbol Field) {
    return get({Term::Field, 0, NoChain, Object, UnknownTerm,
                static_cast<int64_t>(Field)});
  }
  TermId binary(ir::Operator Op, TermId Left, TermId Right) {
    return get({Term::Binary, static_cast<uint8_t>(Op), NoChain, Left, Right});
  }
  TermId equal(TermId A, TermId B) { return binary(ir::Operator::Equal, A, B); }

  /// Whether the callers alone decide the value.
  bool isInput(TermId T) const {
    return node(T).MentionsEntry && !node(T).MentionsIdentity;
  }
  bool mentionsIdentity(TermId T) const { return node(T).MentionsIdentity; }
  /// Whether it is the same in every call of every function.
  bool isFixed(TermId T) const {
    return !node(T).MentionsEntry && !node(T).MentionsIdentity;
  }

  /// The context behind a handle; any other term as it is.
  TermId context(TermId Handle) const {
    while ((*this)[Handle].isHandle())
      Handle = (*this)[Handle].Left;
    return Handle;
  }
  /// What was current before the runtime ran, for a Bound; any other term as it
  /// is.
  TermId unbound(TermId Context) const {
    const Term &T = (*this)[Context];
    return T.Is == Term::Bound ? T.Left : Context;
  }
  /// A green context is a view of the primary, which owns what is made in it.
  TermId owner(TermId Context) {
    const Term &T = (*this)[Context];
    return T.Is == Term::Green ? unary(Term::Primary, T.Left) : Context;
  }
  /// The device of a context, or the one that the runtime takes for it.
  TermId deviceOf(TermId Context);
  bool areDistinct(TermId A, TermId B) const;

  /// The whole object that an address lies in.
  TermId root(TermId Address) const { return node(Address).Root; }
  bool isWithin(TermId Address, TermId Object) const;
  /// The innermost declared field, or the global, that an address names. A map
  /// holds its values, and not its keys.
  ir::Symbol holder(TermId Address) const;
  /// The holder that an input was read from.
  ir::Symbol holderOfValue(TermId Value) const;
  /// The address whose value on entry the condition is about, if any.
  TermId addressTested(TermId Condition) const;
  /// Whether the value is one less than what the address held on entry.
  bool isDecrementOf(TermId Value, TermId Address) const;
  /// The Contents field of the object, if anything has ever named it.
  TermId findContents(TermId Object) const { return node(Object).Contents; }

private:
  struct Node {
    Term Value;
    TermId Root = UnknownTerm;
    TermId Contents = UnknownTerm;
    uint16_t Depth = 0;
    bool MentionsEntry = false;
    bool MentionsIdentity = false;
  };

  /// Terms stay where they are, since references to them outlive insertions.
  static constexpr TermId PageLength = 1024;
  Node &node(TermId T) const { return Pages[T / PageLength][T % PageLength]; }
  TermId append(const Node &New);
  TermId intern(const Term &T);
  /// A term and the constant that is added to it.
  std::pair<TermId, int64_t> splitOffset(TermId Sum) const;
  TermId simplifyBinary(ir::Operator Op, TermId Left, TermId Right);
  TermId simplifyEqual(TermId Left, TermId Right);
  TermId simplifyAdd(TermId Left, TermId Right);
  TermId internBinary(ir::Operator Op, TermId Left, TermId Right) {
    return intern(
        {Term::Binary, static_cast<uint8_t>(Op), NoChain, Left, Right});
  }

  std::vector<std::unique_ptr<Node[]>> Pages;
  TermId Size = 0;
  const size_t MaxDepth;
  size_t Overflows = 0;
  InternSet Index;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_TERM_H
