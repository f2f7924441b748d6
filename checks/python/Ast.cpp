// Reads the trees that parse.py writes.

#include "python/Ast.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cudactx::python {

StringRef parserScript() {
  return
#include "ParserScript.inc"
      ;
}

const Node &Node::operator[](Field Which) const {
  static const Node Missing;
  const Node *Found = find(Which);
  return Found ? *Found : Missing;
}

void walk(const Node &Root, function_ref<bool(const Node &)> Visit) {
  if (Visit(Root))
    for (const Node &Child : Root.Children)
      walk(Child, Visit);
}

std::string dottedName(const Node &N) {
  if (N.Is != Kind::Attribute)
    return N.Is == Kind::Name ? N.Text.str() : "";
  std::string Object = dottedName(N[Field::Value]);
  return Object.empty() ? "" : Object + "." + N.Text.str();
}

/// The enumerator with this name, where the first is for all other names.
template <typename Enum>
static Enum lookUp(ArrayRef<StringLiteral> Names, StringRef Name) {
  std::string Bare = Name.str();
  erase(Bare, '_');
  const auto *Found = find_if(
      Names, [&](StringRef Known) { return Known.equals_insensitive(Bare); });
  return static_cast<Enum>(Found == Names.end() ? 0
                                                : Found - Names.begin() + 1);
}

namespace {

class TreeReader {
public:
  explicit TreeReader(BumpPtrAllocator &Memory) : Memory(Memory) {}

  bool readHeader(const json::Value &Answer);
  Node read(const json::Value &Item, Field Role);
  uint32_t offsetInFile(uint64_t Offset) const;

private:
  struct Layout {
    Kind Is;
    SmallVector<Field> Fields;
  };

  void readField(const json::Value &Item, Field Role, Node &Parent,
                 SmallVectorImpl<Node> &Children);

  BumpPtrAllocator &Memory;
  std::vector<Layout> Layouts;
  std::vector<std::pair<uint64_t, uint64_t>> Shifts;
};

} // namespace

bool TreeReader::readHeader(const json::Value &Answer) {
#define NAME(Name) #Name,
  static constexpr StringLiteral Kinds[] = {CUDACTX_NODE_KINDS(NAME)};
  static constexpr StringLiteral Fields[] = {CUDACTX_NODE_FIELDS(NAME)};
#undef NAME
  std::vector<std::vector<std::string>> Names;
  std::vector<uint64_t> Pairs;
  json::Path::Root Errors;
  json::ObjectMapper Mapper(Answer, Errors);
  if (!Mapper || !Mapper.mapOptional("kinds", Names) ||
      !Mapper.map("shifts", Pairs))
    return false;
  for (size_t I = 0; I + 1 < Pairs.size(); I += 2)
    Shifts.emplace_back(Pairs[I], Pairs[I + 1]);
  for (const std::vector<std::string> &Row : Names) {
    if (Row.empty())
      return false;
    StringRef Name = Row.front() == "TryStar" ? "Try" : StringRef(Row.front());
    Name.consume_front("Async");
    Layout &New = Layouts.emplace_back(Layout{lookUp<Kind>(Kinds, Name)});
    for (StringRef FieldName : drop_begin(Row))
      New.Fields.push_back(lookUp<Field>(Fields, FieldName));
  }
  return true;
}

uint32_t TreeReader::offsetInFile(uint64_t Offset) const {
  auto Next = partition_point(
      Shifts, [&](auto Shift) { return Shift.first <= Offset; });
  if (Next == Shifts.begin())
    return Offset;
  return std::prev(Next)->second + (Offset - std::prev(Next)->first);
}

static bool isNode(const json::Array &Items) {
  return Items.size() >= 3 && Items.front().kind() == json::Value::Number;
}

void TreeReader::readField(const json::Value &Item, Field Role, Node &Parent,
                           SmallVectorImpl<Node> &Children) {
  if (const json::Array *Items = Item.getAsArray()) {
    if (isNode(*Items))
      return Children.push_back(read(Item, Role));
    for (const json::Value &Element : *Items)
      Children.push_back(read(Element, Role));
    return;
  }
  Node::LiteralKind Literal = Node::NoLiteral;
  if (std::optional<StringRef> Text = Item.getAsString()) {
    (Parent.Text.empty() ? Parent.Text : Parent.AsName) = Text->copy(Memory);
    Literal = Node::String;
  } else if (Item.getAsInteger() || Item.getAsBoolean()) {
    // A newer Python may add fields, as 3.15 did with `is_lazy`.
    if (Role != Field::Other)
      Parent.Number = Item.getAsInteger().value_or(Item == true);
    Literal = Node::Integer;
  } else if (Item.getAsNull()) {
    Literal = Node::None;
  }
  if (Parent.Is == Kind::Constant)
    Parent.Literal = Literal;
}

Node TreeReader::read(const json::Value &Item, Field Role) {
  Node New{Kind::Other, Role};
  const json::Array *Items = Item.getAsArray();
  // A list may also have names, as that of `global` does, and gaps.
  if (!Items || !isNode(*Items)) {
    New.Text = Item.getAsString().value_or("").copy(Memory);
    return New;
  }
  auto NumberAt = [&](size_t I) {
    return (*Items)[I].getAsUINT64().value_or(0);
  };
  if (NumberAt(0) >= Layouts.size())
    return New;
  const Layout &Shape = Layouts[NumberAt(0)];
  New.Is = Shape.Is;
  New.Begin = offsetInFile(NumberAt(1));
  New.End = offsetInFile(NumberAt(2));
  SmallVector<Node> Children;
  for (auto [Which, Value] : zip(Shape.Fields, drop_begin(*Items, 3)))
    readField(Value, Which, New, Children);
  New.Children = ArrayRef(Children).copy(Memory);
  return New;
}

Expected<ParsedFile> ParsedFile::read(StringRef Answer) {
  Expected<json::Value> Json = json::parse(Answer);
  if (!Json)
    return Json.takeError();
  ParsedFile File;
  TreeReader Reader(File.Memory);
  std::vector<std::vector<uint64_t>> Cells;
  uint64_t Offset = 0;
  json::Path::Root Errors;
  json::ObjectMapper Mapper(*Json, Errors);
  if (!Reader.readHeader(*Json) || !Mapper.map("cells", Cells) ||
      !Mapper.mapOptional("error", File.Error) ||
      !Mapper.mapOptional("offset", Offset))
    return createStringError("a field is missing");
  for (const std::vector<uint64_t> &Lines : Cells)
    File.Cells.emplace_back(Lines.begin(), Lines.end());
  // The offset of an error in a module counts the bytes of its file.
  File.ErrorOffset = Cells.empty() ? Offset : Reader.offsetInFile(Offset);
  if (const json::Value *Tree = Json->getAsObject()->get("tree"))
    File.Root = new (File.Memory) Node(Reader.read(*Tree, Field::Other));
  return File;
}

} // namespace cudactx::python
