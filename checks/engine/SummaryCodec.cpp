// An entry has tables of its functions, chains and terms, and then the fields
// of Schema.h, which refer to the tables by number. Number 0 stands for none.

#include "engine/SummaryCodec.h"
#include "engine/Engine.h"
#include "engine/Schema.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::engine {

using ir::FunctionId;
using ir::NoFunction;

namespace {

template <typename T>
using Sequence = decltype(std::declval<T>().emplace_back());
template <typename T> using Iterable = decltype(std::declval<T>().begin());
template <typename T>
using MapEntry = std::pair<
    typename T::key_type,
    std::decay_t<
        decltype(std::declval<T>()[std::declval<typename T::key_type>()])>>;

/// Walks the schema in either direction. \p Derived deals with the leaves.
template <typename Derived> class Walker {
public:
  template <typename Tag, typename T> void walk(Tag Is, T &Value) {
    constexpr bool IsPlain = std::is_same_v<Tag, Plain>;
    if constexpr (std::is_same_v<T, uint32_t>) {
      static_assert(!IsPlain, "say in fieldsOf() what the integer stands for");
      self().leaf(Is, Value);
    } else if constexpr (std::is_pointer_v<T>) {
      self().pointer(Value);
    } else if constexpr (std::is_scalar_v<T>) {
      auto Number = static_cast<uint64_t>(Value);
      self().number(Number);
      Value = static_cast<T>(Number);
    } else if constexpr (is_detected<Iterable, T>::value) {
      walkContainer(Is, Value);
    } else {
      ir::detail::forEachField<T>([&](auto Field) { walkField(Field, Value); });
    }
  }
  template <typename Tag, typename T>
  void walk(Tag Is, std::optional<T> &Value) {
    if (count(Value.has_value()))
      walk(Is, Value ? *Value : Value.emplace());
  }
  template <typename A, typename B> void walk(Plain, std::pair<A, B> &Value) {
    walk(std::pair<Plain, Plain>(), Value);
  }
  template <typename First, typename Second, typename A, typename B>
  void walk(std::pair<First, Second>, std::pair<A, B> &Value) {
    walk(First(), Value.first);
    walk(Second(), Value.second);
  }
  template <typename... T> void walk(Plain, std::tuple<T...> &Values) {
    (walk(Plain(), std::get<T>(Values)), ...);
  }
  void walk(Plain, SmallBitVector &Bits) {
    Bits.resize(count(Bits.size()));
    for (size_t I = 0; I < Bits.size(); ++I)
      Bits[I] = count(Bits[I]) != 0;
  }
  void walk(Plain, UncertaintySet &Set) {
    Aspect Affected = Set.affected();
    walk(Plain(), Affected);
    for (auto Bits = static_cast<unsigned>(Affected); Bits; Bits &= Bits - 1) {
      auto One = static_cast<Aspect>(Bits & -Bits);
      const Uncertainty *Why = Set.find(One);
      self().pointer(Why);
      Set.add(Why, One);
    }
  }

private:
  friend Derived;
  Walker() = default;

  Derived &self() { return static_cast<Derived &>(*this); }

  /// Writes the count, or returns the one that was written in its place.
  size_t count(uint64_t Count) {
    self().number(Count);
    return self().limit(Count);
  }

  template <typename Tag, typename Pointer, typename T>
  void walkField(Tagged<Tag, Pointer> Field, T &Object) {
    walk(Tag(), Object.*Field.Member);
  }
  template <typename B, typename T> void walkField(Base<B>, T &Object) {
    walk(Plain(), static_cast<B &>(Object));
  }

  template <typename Tag, typename T> void walkContainer(Tag Is, T &Items) {
    size_t Count = count(Items.size());
    if constexpr (is_detected<Sequence, T>::value) {
      Items.resize(Count);
      for (auto &Item : Items)
        walk(Is, Item);
    } else if constexpr (is_detected<MapEntry, T>::value) {
      walkEntries<MapEntry<T>>(Is, Items, Count);
    } else {
      walkEntries<typename T::key_type>(Is, Items, Count);
    }
  }

  /// The keys of a set or a map cannot be changed in place.
  template <typename Entry, typename Tag, typename T>
  void walkEntries(Tag Is, T &Items, size_t Count) {
    for (Entry Copy : Items)
      walk(Is, Copy);
    for (size_t I = Items.size(); I < Count; ++I) {
      Entry New{};
      walk(Is, New);
      Items.insert(std::move(New));
    }
  }
};

/// Numbers ids from 1, in the order of their first use.
class Numbering {
public:
  uint32_t numberOf(uint32_t Id) {
    auto [It, IsNew] = Numbers.try_emplace(Id, Ids.size() + 1);
    if (IsNew)
      Ids.push_back(Id);
    return It->second;
  }

  std::vector<uint32_t> Ids;

private:
  DenseMap<uint32_t, uint32_t> Numbers;
};

/// The numbers for a chain's Api. Those that follow are for bindings.
enum ApiSource : uint32_t { InnerApi, OwnApi, FirstBinding };

} // namespace

class SummaryCodec::Encoder : public Walker<Encoder> {
public:
  Encoder(SummaryCodec &Codec, FunctionId Self) : Codec(Codec), E(Codec.E) {
    Functions.numberOf(Self);
  }

  std::optional<std::string> finish();

  void number(uint64_t Value) { Out.write(Value); }
  static size_t limit(uint64_t Count) { return Count; }
  void leaf(AsNumber, uint32_t Value) { number(Value); }
  void leaf(AsTerm, TermId Id) { number(Id ? Terms.numberOf(Id) : 0); }
  void leaf(AsChain, ChainId Id) { number(Id ? Chains.numberOf(Id) : 0); }
  void leaf(AsFunction, FunctionId F) {
    number(F == NoFunction ? 0 : Functions.numberOf(F));
  }
  void pointer(const ir::Location *At);
  void pointer(const ir::Op *Op) { pointer(Op ? &Op->Loc : nullptr); }
  void pointer(const ir::Terminator *End) {
    pointer(End ? &End->Loc : nullptr);
  }
  void pointer(const Uncertainty *U);

private:
  void writeTerm(const Term &T);
  void writeChain(const CallChain &Link);
  std::string writeTable(Numbering &Table, function_ref<void(uint32_t)> Write);

  SummaryCodec &Codec;
  const Engine &E;
  ir::Writer Out;
  Numbering Functions, Chains, Terms;
  bool HasFailed = false;
};

void SummaryCodec::Encoder::pointer(const ir::Location *At) {
  Position Where = Codec.Positions.lookup(At);
  HasFailed |= At && Where.In == NoFunction;
  leaf(AsFunction(), Where.In);
  if (!At)
    return;
  number(ir::BlockId(Where.Block + 1));
  number(Where.Index);
}

void SummaryCodec::Encoder::pointer(const Uncertainty *U) {
  number(U ? U->Why.index() + 1 : 0);
  if (!U)
    return;
  std::visit([&](auto Why) { number(static_cast<uint64_t>(Why)); }, U->Why);
  number(static_cast<uint64_t>(U->Affects));
  leaf(AsFunction(), U->In);
  pointer(U->At);
}

void SummaryCodec::Encoder::writeTerm(const Term &T) {
  number(T.Is);
  number(T.Detail);
  leaf(AsChain(), T.Origin);
  leaf(AsTerm(), T.Left);
  leaf(AsTerm(), T.Right);
  if (T.Is == Term::Function) {
    leaf(AsFunction(), T.Number);
  } else if (T.Is == Term::Local) {
    leaf(AsFunction(), T.localOwner());
    number(T.localIndex());
  } else {
    Out.write(T.Number);
  }
}

void SummaryCodec::Encoder::writeChain(const CallChain &Link) {
  pointer(Link.Op);
  leaf(AsFunction(), Link.In);
  number(Link.Round);
  leaf(AsChain(), Link.Inner);
  if (Link.Api == E.Chains[Link.Inner].Api)
    return number(InnerApi);
  if (Link.Op->Api && Link.Api == &*Link.Op->Api)
    return number(OwnApi);
  for (auto [Index, Target] : enumerate(E.Program.bindings(Link.Op->Slot)))
    if (Target->Api && Link.Api == &*Target->Api)
      return number(FirstBinding + Index);
  HasFailed = true;
}

/// The rows go in the order of their ids, so that operands come first and the
/// new ids are in the same order.
std::string
SummaryCodec::Encoder::writeTable(Numbering &Table,
                                  function_ref<void(uint32_t)> Write) {
  std::vector<std::pair<uint32_t, std::string>> Rows;
  while (Rows.size() < Table.Ids.size()) {
    uint32_t Id = Table.Ids[Rows.size()];
    number(Rows.size() + 1);
    Write(Id);
    Rows.emplace_back(Id, std::exchange(Out, {}).take());
  }
  sort(Rows, less_first());
  std::string Bytes = ir::pack(Rows.size());
  for (const std::string &Row : make_second_range(Rows))
    Bytes += Row;
  return Bytes;
}

std::optional<std::string> SummaryCodec::Encoder::finish() {
  std::string Fields = std::exchange(Out, {}).take();
  std::string TermTable =
      writeTable(Terms, [&](TermId Id) { writeTerm(E.Terms[Id]); });
  std::string ChainTable =
      writeTable(Chains, [&](ChainId Id) { writeChain(E.Chains[Id]); });
  std::vector<uint64_t> Names;
  for (FunctionId F : drop_begin(Functions.Ids)) {
    if (E.scenario(F) || Codec.Keys.findByName(Codec.Keys.nameOf(F)) != F)
      return std::nullopt;
    Names.push_back(Codec.Keys.nameOf(F));
  }
  if (HasFailed)
    return std::nullopt;
  return ir::pack(Names) + ChainTable + TermTable + Fields;
}

class SummaryCodec::Decoder : public Walker<Decoder> {
public:
  Decoder(SummaryCodec &Codec, FunctionId Self, StringRef Bytes);

  bool finish() { return !errorToBool(In.finish()) && !HasFailed; }

  void number(uint64_t &Value) { In.read(Value); }
  /// Each element takes a byte, so a wrong count cannot allocate much.
  size_t limit(uint64_t Count) { return require(Count <= Size) ? Count : 0; }
  void leaf(AsNumber, uint32_t &Value) { In.read(Value); }
  void leaf(AsTerm, TermId &Id) { Id = lookUp(Terms); }
  void leaf(AsChain, ChainId &Id) { Id = lookUp(Chains); }
  void leaf(AsFunction, FunctionId &F) { F = lookUp(Functions); }
  void pointer(const ir::Location *&At) { At = readPlace().At; }
  void pointer(const ir::Op *&Op) { Op = readPlace().Op; }
  void pointer(const ir::Terminator *&End) { End = readPlace().End; }
  void pointer(const Uncertainty *&U);

private:
  struct Place {
    const ir::Location *At = nullptr;
    const ir::Op *Op = nullptr;
    const ir::Terminator *End = nullptr;
  };

  bool require(bool Holds) {
    HasFailed |= !Holds;
    return Holds;
  }
  template <typename T = uint32_t> T read() {
    T Value = 0;
    In.read(Value);
    return Value;
  }
  uint32_t lookUp(ArrayRef<uint32_t> Table) {
    uint32_t Number = read();
    return Table[require(Number < Table.size()) ? Number : 0];
  }
  Place readPlace();
  TermId readTerm();
  ChainId readChain();
  void readTable(std::vector<uint32_t> &Table, uint32_t (Decoder::*ReadRow)());

  Engine &E;
  ir::Reader In;
  const size_t Size;
  std::vector<uint32_t> Functions, Chains, Terms;
  bool HasFailed = false;
};

SummaryCodec::Decoder::Decoder(SummaryCodec &Codec, FunctionId Self,
                               StringRef Bytes)
    : E(Codec.E), In(Bytes), Size(Bytes.size()), Functions{NoFunction, Self} {
  for (size_t Left = count(0); Left; --Left) {
    Functions.push_back(Codec.Keys.findByName(read<uint64_t>() & INT64_MAX));
    require(Functions.back() != NoFunction);
  }
  readTable(Chains, &Decoder::readChain);
  readTable(Terms, &Decoder::readTerm);
}

void SummaryCodec::Decoder::readTable(std::vector<uint32_t> &Table,
                                      uint32_t (Decoder::*ReadRow)()) {
  Table.resize(count(0) + 1);
  for (size_t Row = 1; Row < Table.size() && !HasFailed; ++Row)
    if (uint32_t Number = read(); require(Number && Number < Table.size()))
      Table[Number] = (this->*ReadRow)();
}

SummaryCodec::Decoder::Place SummaryCodec::Decoder::readPlace() {
  FunctionId F = lookUp(Functions);
  if (F == NoFunction)
    return {};
  const ir::Function &Body = *E.Program[F];
  ir::BlockId B = read() - 1;
  uint32_t Index = read();
  if (B == ir::NoBlock)
    return {&Body.Loc};
  if (!require(B < Body.Blocks.size()))
    return {};
  const ir::Block &Block = Body.Blocks[B];
  if (Index < Block.Ops.size())
    return {&Block.Ops[Index].Loc, &Block.Ops[Index]};
  return {&Block.End.Loc, nullptr, &Block.End};
}

void SummaryCodec::Decoder::pointer(const Uncertainty *&U) {
  uint32_t Kind = read();
  if (!Kind)
    return;
  uint32_t Which = read();
  const Uncertainty::Reason Reasons[] = {Cause(Which), Limit(Which),
                                         Heuristic(Which)};
  auto Affects = Aspect(read());
  FunctionId F = lookUp(Functions);
  const ir::Location *At = readPlace().At;
  if (require(Kind <= std::size(Reasons) && At && Affects != Aspect::None))
    U = E.Uncertainties.get({Reasons[Kind - 1], Affects, F, At});
}

TermId SummaryCodec::Decoder::readTerm() {
  Term T{Term::Kind(read()), read<uint8_t>(), lookUp(Chains), lookUp(Terms),
         lookUp(Terms)};
  if (T.Is == Term::Function)
    return E.Terms.numbered(Term::Function, lookUp(Functions));
  if (T.Is == Term::Local) {
    FunctionId Owner = lookUp(Functions);
    return E.Terms.local(Owner, read());
  }
  T.Number = read<int64_t>();
  return T.isUnique() ? E.Terms.unique() : E.Terms.get(T);
}

ChainId SummaryCodec::Decoder::readChain() {
  CallChain Link{readPlace().Op, lookUp(Functions), read(), lookUp(Chains)};
  uint32_t Source = read();
  if (!require(Link.Op && Link.In != NoFunction))
    return NoChain;
  if (Source == InnerApi) {
    Link.Api = E.Chains[Link.Inner].Api;
    return E.Chains.intern(Link);
  }
  ArrayRef<ir::Defined<ir::Binding>> Targets =
      E.Program.bindings(Link.Op->Slot);
  if (!require(Source < FirstBinding + Targets.size()))
    return NoChain;
  const std::optional<api::Semantics> &Api =
      Source == OwnApi ? Link.Op->Api : Targets[Source - FirstBinding]->Api;
  Link.Api = Api ? &*Api : nullptr;
  return E.Chains.intern(Link);
}

/// An entry can only point into the functions that its key covers.
void SummaryCodec::indexLocations(FunctionId From) {
  for (SmallVector<FunctionId> Work{From}; !Work.empty();) {
    FunctionId F = Work.pop_back_val();
    const ir::Function &Body = *E.Program[F];
    if (!Positions.insert({&Body.Loc, {F}}).second)
      continue;
    for (ir::BlockId B = 0; B < Body.Blocks.size(); ++B) {
      uint32_t Index = 0;
      for (const ir::Op &Op : Body.Blocks[B].Ops)
        Positions[&Op.Loc] = {F, B, Index++};
      Positions[&Body.Blocks[B].End.Loc] = {F, B, Index};
    }
    append_range(Work, Keys.dependencies(F));
  }
}

std::optional<std::string> SummaryCodec::encode(FunctionId F,
                                                FunctionResults &Found,
                                                ArrayRef<ChainId> WithEffect) {
  indexLocations(F);
  Encoder Out(*this, F);
  std::vector<ChainId> Listed = WithEffect;
  Out.walk(Plain(), E.summary(F));
  Out.walk(Plain(), Found);
  Out.walk(AsChain(), Listed);
  return Out.finish();
}

bool SummaryCodec::decode(FunctionId F, StringRef Bytes,
                          FunctionResults &Found) {
  Decoder In(*this, F, Bytes);
  Summary &Result = E.summary(F);
  std::vector<ChainId> Listed;
  In.walk(Plain(), Result);
  In.walk(Plain(), Found);
  In.walk(AsChain(), Listed);
  if (!In.finish()) {
    Result = {};
    Found = FunctionResults();
    return false;
  }
  // A term that an earlier function has made keeps its id.
  for (State &Outcome : Result.Outcomes) {
    sort(Outcome.Store.Cells,
         [](Cell A, Cell B) { return A.Address < B.Address; });
    sort(Outcome.Known.List,
         [](const Fact &A, const Fact &B) { return A.Subject < B.Subject; });
  }
  return true;
}

} // namespace cudactx::engine
