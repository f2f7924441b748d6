// Finds the expressions whose value is known before the program runs.

#include "python/lower/ModuleLowering.h"

using namespace llvm;

namespace cudactx::python {

/// Constants may be defined in terms of one another, even in a circle.
constexpr unsigned DeepestDefinition = 4;

static int64_t numberFor(StringRef Text) {
  return static_cast<int64_t>(ir::deriveSymbol(ir::NoSymbol, Text));
}

std::optional<int64_t> initialValueOf(const Variable &V, unsigned Depth) {
  auto Own = to_vector(make_filter_range(V.Sources, [&](Variable::Source From) {
    return From.In == V.Owner->Frame;
  }));
  if (Own.size() != 1 || !Own[0].Assigned || Depth > DeepestDefinition)
    return std::nullopt;
  if (V.ImportedFrom)
    return V.ImportedFrom->Sources.size() == 1
               ? initialValueOf(*V.ImportedFrom, Depth + 1)
               : std::nullopt;
  return constantOf(*Own[0].In, *Own[0].Assigned, Depth + 1);
}

/// A module, a class or a function is only ever compared.
static std::optional<int64_t> identityOf(Value V) {
  if (V.Is == Value::Function || V.Is == Value::Class)
    return V.scope().Id;
  if (V.Is == Value::Package)
    return numberFor(V.module().Path);
  StringRef Name = V.name();
  if (V.Is != Value::Library || Name.contains("()") || isContext(V))
    return std::nullopt;
  if (Name.ends_with(".CUDA_SUCCESS") || Name.ends_with(".cudaSuccess"))
    return 0;
  // Any other member of a library may be a flag that is off.
  bool IsKnown = Name.contains(".CUresult.") ||
                 Name.contains(".cudaError_t.") ||
                 is_contained(api::cudaPackages(), Name) ||
                 Name.ends_with(".driver") || Name.ends_with(".runtime");
  return IsKnown ? std::optional(numberFor(Name)) : std::nullopt;
}

std::optional<int64_t> constantOf(const Scope &Frame, const Node &E,
                                  unsigned Depth) {
  if (E.Literal == Node::String)
    return E.Text.empty() ? 0 : numberFor(E.Text);
  if (E.Literal != Node::NoLiteral)
    return E.Number;
  if (E.Is == Kind::Tuple && E.Children.empty())
    return 0;
  if (E.Is == Kind::UnaryOp && E[Field::Op].Is == Kind::USub &&
      E[Field::Operand].Literal == Node::Integer)
    return -E[Field::Operand].Number;
  if (E.Is != Kind::Lambda && dottedName(E).empty())
    return std::nullopt;
  if (E.Text == "TYPE_CHECKING")
    return 0;
  const auto &[May, Place] = Frame.meaningOf(E);
  bool IsParameter = Place && Place->Is == Variable::Local &&
                     is_contained(Place->Owner->Parameters, Place);
  if (May.size() == 1 && !IsParameter &&
      !(Place && Place->Is == Variable::Attribute))
    if (std::optional<int64_t> Identity = identityOf(May.front()))
      return Identity;
  if (Place && Place->Is == Variable::Global && Place->Sources.size() == 1 &&
      // A subclass may have another.
      (Place->Owner->Is != Scope::Class || E.Is == Kind::Name))
    return initialValueOf(*Place, Depth);
  return std::nullopt;
}

} // namespace cudactx::python
