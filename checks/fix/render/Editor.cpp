// Collects the edits of one fix, laid out like the code around them.

#include "fix/render/Editor.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace cudactx::fix {

Code::Code(ArrayRef<Operation> Ops) {
  while (!Ops.empty()) {
    auto ConditionOf = [](const Operation &Op) {
      return Op.If ? Op.If->Text : "";
    };
    std::string Condition = ConditionOf(Ops.front());
    Code Group;
    for (; !Ops.empty() && ConditionOf(Ops.front()) == Condition;
         Ops = Ops.drop_front())
      Group.line(Ops.front().statementText());
    Condition.empty() ? append(Group) : when(Condition, Group);
  }
}

Code &Code::line(const Twine &Text) {
  Lines.push_back({0, Text.str()});
  return *this;
}

Code &Code::append(const Code &More) {
  append_range(Lines, More.Lines);
  return *this;
}

Code &Code::indented(const Code &Inner) {
  for (const Line &Next : Inner.Lines)
    Lines.push_back({Next.Depth + 1, Next.Text});
  return *this;
}

Code &Code::block(const Twine &Head, const Code &Inner) {
  return line(Head + (Head.str().empty() ? "{" : " {"))
      .indented(Inner)
      .line("}");
}

Code &Code::when(const Twine &Condition, const Code &Then) {
  // A macro may be several statements.
  StringRef First = Then.Lines.front().Text;
  if (Then.size() > 1 || First.starts_with("if") || isUpper(First.front()))
    return block("if (" + Condition + ")", Then);
  return line("if (" + Condition + ")").indented(Then);
}

std::string Code::onLines(const Body &Style, StringRef Indent) const {
  std::string Result;
  for (const Line &Next : Lines) {
    std::string Deeper;
    for (unsigned Level = 0; Level < Next.Depth; ++Level)
      Deeper += Style.IndentUnit;
    if (&Next != &Lines.front())
      Result += Style.Newline + Indent.str() + Deeper;
    // Indenting after a line break would change a raw string or a continued
    // line.
    bool IsVerbatim = StringRef(Next.Text).contains("R\"");
    char Last = 0;
    for (auto [Index, C] : enumerate(Next.Text)) {
      Result += C;
      if (C == '\n' && Last != '\\' && !IsVerbatim &&
          !StringRef("\r\n#").contains(Next.Text[Index + 1]))
        Result += Deeper;
      Last = C == '\r' ? Last : C;
    }
  }
  return Result;
}

std::string Code::onOneLine() const {
  return join(map_range(Lines, [](const Line &L) { return StringRef(L.Text); }),
              " ");
}

/// Leaves out the last lines if they stay as they are, to keep the patch short.
static Edit narrowed(const Source &In, Span Range, StringRef New) {
  StringRef Old = In.text(Range);
  while (Old.contains('\n') && New.contains('\n') &&
         Old.rsplit('\n').second == New.rsplit('\n').second) {
    Old = Old.rsplit('\n').first;
    New = New.rsplit('\n').first;
  }
  return {In.file(), Range.Begin, unsigned(Old.size()), New.str()};
}

void layOut(const StatementEdit &What, std::vector<Edit> &Edits) {
  const Statement &Old = *What.At;
  const Body &Style = *What.In.Text;
  auto Replace = [&](Span Range, std::string Text) {
    Edits.push_back({What.In.file(), Range.Begin, Range.End - Range.Begin,
                     std::move(Text)});
  };
  auto Print = [&](const Code &New) {
    return Old.StartsLine ? New.onLines(Style, Old.Indent) : New.onOneLine();
  };
  Code Whole = What.Before;
  Whole.append(What.Own.value_or(Code().line(What.In.text(Old.Range))));
  bool IsRewritten = What.Own || What.NeedsBlock || !What.Condition.empty();
  if (!What.Condition.empty())
    Whole = Code().when(What.Condition, Whole);
  else if (What.NeedsBlock && !Old.IsBody)
    Whole = Code().block("", Whole);

  size_t Count = Whole.size() + What.After.size();
  // A label passes to the next statement, if there is one that can take it.
  SmallVector<const Node *> Block = What.In.statementsOf(Old.Block);
  const auto *Next = find_if(Block, [&](const Node *N) {
    return N->Layout.Range.Begin >= Old.Range.End;
  });
  bool KeepsLabel =
      Old.IsLabelled && (Next == Block.end() || (*Next)->IsDeclaration);
  if (Count == 0 && (Old.IsBody || KeepsLabel))
    return Replace(Old.Range, Old.IsBody ? "{}" : ";");
  if (Count == 0) {
    // A comment at the end of its line goes with it.
    StringRef Rest = What.In.text({Old.CommentEnd, Style.Range.End});
    uint32_t Break = Rest.find('\n');
    return Replace(Old.StartsLine && Rest.take_front(Break).trim().empty()
                       ? Span{Old.Range.Begin - uint32_t(Old.Indent.size()),
                              Old.CommentEnd + Break + 1}
                       : Old.Lines,
                   "");
  }
  bool NeedsBraces = Old.IsBody && Count > 1;
  if (NeedsBraces && Old.HeadEnd)
    Replace({*Old.HeadEnd, *Old.HeadEnd}, " {");
  else if (NeedsBraces)
    Replace({Old.Range.Begin, Old.Range.Begin}, "{ ");

  // The empty lines stand for the statement, which stays as it is.
  if (What.Conditional)
    Replace(*What.Conditional, Old.Indent + Print(Whole));
  else if (IsRewritten)
    Edits.push_back(narrowed(What.In, Old.Range, Print(Whole)));
  else if (What.Before.size())
    Replace({Old.Range.Begin, Old.Range.Begin},
            Print(Code(What.Before).line("")));
  uint32_t End = What.Conditional ? What.Conditional->End
                 : Old.StartsLine ? Old.CommentEnd
                                  : Old.Range.End;
  std::string After = Print(Code().line("").append(What.After));
  Replace({End, End}, After);
  if (!What.Conditional)
    for (Span Other : What.Alternatives)
      Replace(Other, Print(Whole) + After);
  if (NeedsBraces)
    Replace({End, End},
            Old.HeadEnd ? Style.Newline + Old.HeadIndent + "}" : " }");
}

bool normalize(std::vector<Edit> &Edits) {
  // Insertions at the same offset keep their order.
  std::multimap<std::tuple<StringRef, unsigned, unsigned>, const Edit *> Sorted;
  for (const Edit &Next : Edits)
    if (Next.Length || !Next.Text.empty())
      Sorted.insert({{Next.File, Next.Offset, Next.Length}, &Next});
  std::vector<Edit> Joined;
  for (const Edit &Next : make_pointee_range(make_second_range(Sorted))) {
    Edit *Last = Joined.empty() ? nullptr : &Joined.back();
    if (!Last || Last->File != Next.File ||
        Last->Offset + Last->Length < Next.Offset) {
      Joined.push_back(Next);
    } else if (Last->Offset + Last->Length == Next.Offset) {
      Last->Length += Next.Length;
      Last->Text += Next.Text;
    } else if (!Next.Text.empty() ||
               Next.Offset + Next.Length > Last->Offset + Last->Length) {
      return false;
    }
  }
  Edits = std::move(Joined);
  return true;
}

} // namespace cudactx::fix
