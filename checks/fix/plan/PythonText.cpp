// Edits the text of a Python file, line by line.

#include "fix/plan/PythonText.h"

using namespace llvm;

namespace cudactx::fix {

PythonFile::PythonFile(const Program &Prog, const Site &At) {
  const std::string &Path = At.Unit->Files[At.Op->Loc.File].Path;
  for (const ir::Unit *Unit : Prog.Linked.units())
    if (Unit->Files.front().Path == Path && !Unit->Spelling.Bodies.empty())
      Text = {{Unit, At.Function}, &Unit->Spelling.Bodies.front()};
}

const Call *PythonFile::callAt(const ir::Location &Loc) const {
  for (const Call &Next : Text.In.Unit->Spelling.Calls)
    if (Next.Loc.Offset == Loc.Offset && Next.Is != Call::Form::Address)
      return &Next;
  return nullptr;
}

const Node *PythonFile::statementAt(uint32_t Offset) const {
  const Node *Found = Text.statementAt(Offset);
  return Found && Found->Layout.StartsLine ? Found : nullptr;
}

const Node *PythonFile::functionAt(uint32_t Offset) const {
  SmallVector<const Node *> Around = Text.enclosing(Offset);
  auto Found = find_if(reverse(Around), std::mem_fn(&Node::IsDeclaration));
  return Found == Around.rend() ? nullptr : *Found;
}

SmallVector<const Node *> PythonFile::after(const Node &First) const {
  SmallVector<const Node *> Rest = Text.statementsOf(First.Layout.Block);
  Rest.erase(Rest.begin(), find(Rest, &First) + 1);
  return Rest;
}

bool PythonFile::binds(StringRef Name, Span Part) const {
  return any_of(Text->Variables, [&](const Local &Bound) {
    return Part.contains(Bound.DeclaredAt) &&
           (Name == Bound.Name || Name.starts_with(Bound.Name + "."));
  });
}

void PythonFile::insertBefore(FixPlan &Plan, const Node &Next,
                              const Twine &Line) const {
  uint32_t At = Next.Layout.Lines.Begin;
  Plan.edit(Text.file(), {At, At},
            (Next.Layout.Indent + Line + Text->Newline).str());
}

void PythonFile::insertAfter(FixPlan &Plan, const Node &Last,
                             const Twine &Line) const {
  uint32_t At = Last.Layout.CommentEnd;
  Plan.edit(Text.file(), {At, At},
            (Text->Newline + Last.Layout.Indent + Line).str());
}

void PythonFile::remove(FixPlan &Plan, const Node &Statement) const {
  if (Text.statementsOf(Statement.Layout.Block).size() == 1)
    Plan.edit(Text.file(), Statement.Layout.Range, "pass");
  else
    Plan.edit(Text.file(), Statement.Layout.Lines, "");
}

std::string PythonFile::indented(Span Lines) const {
  std::string Result;
  for (uint32_t At = Lines.Begin; At < Lines.End;) {
    StringRef Rest = Text.text({At, Lines.End});
    StringRef Line = Rest.take_front(
        std::min(Rest.find(Text->Newline.back()), Rest.size() - 1) + 1);
    if (!Line.trim().empty() && none_of(Text->LongStrings, [&](Span String) {
          return String.Begin < At && At < String.End;
        }))
      Result += Text->IndentUnit;
    Result += Line;
    At += Line.size();
  }
  return Result;
}

/// It is one edit, so that no other fix adds a line with the old indentation.
void PythonFile::wrap(FixPlan &Plan, uint32_t Begin, const Node &Last,
                      StringRef Opening, StringRef Closing) const {
  const Statement &Layout = Last.Layout;
  auto Line = [&](const Twine &Code) {
    return (Layout.Indent + Code + Text->Newline).str();
  };
  StringRef Lines = Text.text({Begin, Layout.CommentEnd});
  Begin += Lines.take_front(Lines.find_first_not_of(" \t\r\n"))
               .find_last_of("\r\n") +
           1;
  std::string New = (Opening.empty() ? "" : Line(Opening)) + Line("try:");
  if (Closing.empty())
    New += StringRef(indented({Begin, Layout.Lines.Begin})).rtrim().str() +
           Text->Newline + Line("finally:") +
           indented({Layout.Lines.Begin, Layout.CommentEnd});
  else
    New += indented({Begin, Layout.CommentEnd}) + Text->Newline +
           Line("finally:") + Layout.Indent + Text->IndentUnit + Closing.str();
  Plan.edit(Text.file(), {Begin, Layout.CommentEnd}, New);
}

} // namespace cudactx::fix
