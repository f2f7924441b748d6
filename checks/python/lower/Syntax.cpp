// Captures the text of a module for the fixes: one Body for the whole file, its
// statements, the calls that change the stack, and the mentions of autoinit.

#include "python/lower/ModuleLowering.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::python {

namespace syntax = ir::syntax;

namespace {

class SyntaxCapture {
public:
  explicit SyntaxCapture(ModuleLowering &Unit)
      : Unit(Unit), Text(Unit.File.Text), Out(Unit.Out.Spelling) {}

  void addOutline(const Node &Parent);
  void addCalls(const Scope &Frame, const Node &N, const Node *Statement);
  void addOtherMentions(const Node &Root);

  syntax::Body File;

private:
  syntax::Statement layOut(const Node &S, ArrayRef<Node> Block) const;
  void addCall(const Node &Call, const Node &Statement);
  void addMention(const Node &N);
  void addBinding(const Node &N, const Node &Parent);
  StringRef textOf(const Node &N) const { return Text.slice(N.Begin, N.End); }

  ModuleLowering &Unit;
  StringRef Text;
  ir::Syntax &Out;
  DenseSet<uint32_t> Seen;
};

} // namespace

/// A definition begins with its decorators.
static uint32_t beginOf(const Node &S, StringRef Text) {
  const Node *Decorator = S.find(Field::DecoratorList);
  return Decorator ? Text.rfind('@', Decorator->Begin) : S.Begin;
}

syntax::Statement SyntaxCapture::layOut(const Node &S,
                                        ArrayRef<Node> Block) const {
  syntax::Statement Layout{{beginOf(S, Text), S.End}};
  uint32_t LineBegin = Text.find_last_of("\r\n", Layout.Range.Begin) + 1;
  StringRef Before = Text.slice(LineBegin, Layout.Range.Begin);
  if (Before.consume_front("\xEF\xBB\xBF"))
    LineBegin += 3;
  StringRef After = Text.substr(S.End).take_until(
      [](char C) { return C == '\r' || C == '\n'; });
  // Nothing is added to a line that has several statements.
  Layout.StartsLine = Before.ltrim(" \t").empty() &&
                      (After.trim().empty() || After.trim().starts_with("#"));
  Layout.Indent =
      Before.take_while([](char C) { return C == ' ' || C == '\t'; });
  Layout.CommentEnd = S.End + After.size();
  StringRef Rest = Text.substr(Layout.CommentEnd);
  Layout.Lines = {LineBegin,
                  Layout.CommentEnd + Rest.starts_with("\r\n") + !Rest.empty()};
  Layout.Block = {beginOf(Block.front(), Text), Block.back().End};
  return Layout;
}

void SyntaxCapture::addBinding(const Node &N, const Node &Parent) {
  auto IsTarget = [](const Node &Part) {
    return is_contained({Field::Target, Field::Targets, Field::OptionalVars},
                        Part.Role);
  };
  if (N.Is == Kind::Alias)
    File.Variables.push_back(
        {(N.AsName.empty() ? N.Text.split('.').first : N.AsName).str(), "",
         Parent.Begin});
  else if (N.Is == Kind::Arg ||
           (N.Is == Kind::ExceptHandler && !N.Text.empty()))
    File.Variables.push_back({N.Text.str(), "", N.Begin});
  else if (std::string Name =
               IsTarget(N) || (Parent.isSequence() && IsTarget(Parent))
                   ? dottedName(N)
                   : "";
           !Name.empty())
    File.Variables.push_back({Name, "", N.Begin});
}

void SyntaxCapture::addOutline(const Node &Parent) {
  for (const Node &S : Parent.Children) {
    if ((S.Is == Kind::Constant || S.Is == Kind::JoinedStr) &&
        textOf(S).contains('\n'))
      File.LongStrings.push_back({S.Begin, S.End});
    addBinding(S, Parent);
    if (S.isStatement()) {
      syntax::Node New{layOut(S, Parent.all(S.Role))};
      New.IsDeclaration = S.Is == Kind::FunctionDef || S.Is == Kind::ClassDef;
      New.IsPure =
          S[Field::Value].Literal == Node::String && S.Is == Kind::Expr;
      New.IsPure |= S.Is == Kind::Global || S.Is == Kind::Nonlocal;
      New.HasReturn = S.Is == Kind::Return;
      New.HasJump = S.Is == Kind::Break || S.Is == Kind::Continue;
      New.Leaves = New.HasReturn || New.HasJump || S.Is == Kind::Raise;
      New.IsLoop = S.Is == Kind::For || S.Is == Kind::While;
      if (File.IndentUnit.empty() && New.Layout.StartsLine)
        File.IndentUnit = New.Layout.Indent;
      File.Outline.push_back(std::move(New));
    }
    addOutline(S);
  }
}

void SyntaxCapture::addCall(const Node &Call, const Node &Statement) {
  syntax::Call New{Unit.locate(Unit.File, offsetOfCall(Call)),
                   syntax::Call::Form::Expression,
                   0,
                   {Call.Begin, Call.End}};
  const Node &Callee = Call[Field::Func];
  New.Api.CalleeName = Callee.Text;
  New.Api.Prefix = textOf(Callee[Field::Value]);
  for (const Node &Given : Call.Children)
    if (Given.Role != Field::Func)
      New.Args.push_back({textOf(Given).str()});
  if (Statement.find(Field::Value) == &Call) {
    ArrayRef<Node> Targets = Statement.all(
        Statement.Is == Kind::Assign ? Field::Targets : Field::Target);
    if (Statement.Is == Kind::Expr)
      New.Is = syntax::Call::Form::Alone;
    else if (!Targets.empty() && !dottedName(Targets.front()).empty())
      std::tie(New.Is, New.Status) =
          std::pair(syntax::Call::Form::Assigned, dottedName(Targets.front()));
  }
  Out.Calls.push_back(std::move(New));
}

/// Lists each word `autoinit` that the node itself has.
void SyntaxCapture::addMention(const Node &N) {
  constexpr StringLiteral Word = "autoinit";
  uint32_t Begin = N.Is == Kind::Attribute ? N[Field::Value].End : N.Begin;
  for (size_t At = Begin;
       (At = Text.take_front(N.End).find(Word, At)) != StringRef::npos;
       At += Word.size()) {
    auto IsLetter = [&](size_t I) {
      return I < Text.size() && (isAlnum(Text[I]) || Text[I] == '_');
    };
    StringRef Line = Text.slice(Text.find_last_of("\r\n", At) + 1, At);
    if (IsLetter(At - 1) || IsLetter(At + Word.size()) || Line.contains('#') ||
        !Seen.insert(At).second)
      continue;
    uint32_t Offset = At;
    Out.Calls.push_back(
        {Unit.locate(Unit.File, Offset),
         syntax::Call::Form::Address,
         0,
         {Offset, Offset + static_cast<uint32_t>(Word.size())}});
  }
}

/// A name or a string that may depend on the spelling of the import. Like a
/// call in a macro, it cannot be edited.
void SyntaxCapture::addOtherMentions(const Node &Root) {
  walk(Root, [&](const Node &N) {
    auto IsWord = [](const Node &Part) { return Part.Text == "autoinit"; };
    bool Mentions = N.Literal == Node::String
                        ? (IsWord(N) && N.Role == Field::Elts) ||
                              (N.Text.starts_with("pycuda.autoinit") &&
                               !N.Text.contains(' '))
                    : N.Is == Kind::Global ? any_of(N.Children, IsWord)
                                           : N.Is == Kind::Name && IsWord(N);
    if (Mentions &&
        none_of(Seen, [&](uint32_t At) { return N.Begin <= At && At < N.End; }))
      Out.Calls.push_back(
          {Unit.locate(Unit.File, N.Begin), syntax::Call::Form::InMacro, 0});
    return true;
  });
}

void SyntaxCapture::addCalls(const Scope &Frame, const Node &N,
                             const Node *Statement) {
  if (N.isStatement())
    Statement = &N;
  const Values &May = Frame.meaningOf(N).May;
  auto Imports = Frame.Imports.find(&N);
  if (Imports != Frame.Imports.end()
          ? any_of(
                Imports->second,
                [](const Import &I) { return I.Library == "pycuda.autoinit"; })
          : N.Text == "autoinit" && any_of(May, [](Value V) {
              return V.isLibrary("pycuda.autoinit");
            }))
    addMention(N);
  // The name by which a fix can reach the context of such a module.
  if (N.Is == Kind::Alias && Frame.Is == Scope::TopLevel && May.size() == 1) {
    std::string Name = (N.AsName.empty() ? N.Text : N.AsName).str();
    if (isContext(May[0]))
      File.ImportedContexts.push_back(Name);
    else if (Unit.P.modelOf(N.AsName.empty() && N.Text.contains('.')
                                ? Unit.P.library(N.Text)
                                : May[0]) == Model::Import)
      File.ImportedContexts.push_back(Name + ".context");
  }
  if (N.Is == Kind::Call && Statement &&
      any_of(Frame.meaningOf(N[Field::Func]).May,
             [&](Value V) {
               Model Is = Unit.P.modelOf(V);
               return Is >= Model::Cuda && Is <= Model::CFunction &&
                      (Is != Model::Cuda ||
                       Unit.P.describe(V.name()).Api->changesOwnership());
             }) &&
      Seen.insert(offsetOfCall(N)).second)
    addCall(N, *Statement);
  if (!N.isFunction())
    for (const Node &Child : N.Children)
      addCalls(Frame, Child, Statement);
}

void captureSyntax(ModuleLowering &Unit, ArrayRef<Scope *> Scopes) {
  StringRef Text = Unit.File.Text;
  SyntaxCapture Capture(Unit);
  bool MentionsAutoinit = Text.contains("autoinit");
  for (const Scope *Frame : Scopes)
    if (Frame->Is != Scope::Class && (Frame->ReachesCuda || MentionsAutoinit))
      for (const Node &S : Frame->Syntax->all(Field::Body))
        Capture.addCalls(*Frame, S, nullptr);
  if (MentionsAutoinit)
    Capture.addOtherMentions(*Unit.File.Parsed->Root);
  ir::Syntax &Out = Unit.Out.Spelling;
  if (Out.Calls.empty() && Out.InlinedBodies.empty() &&
      !Unit.File.MentionsPyCuda)
    return;
  syntax::Body &File = Capture.File;
  // A notebook's lines are strings of JSON, where only a word can be changed.
  if (Unit.File.Parsed->Cells.empty())
    Capture.addOutline(*Unit.File.Parsed->Root);
  File.Range = {0, static_cast<uint32_t>(Text.size())};
  File.Text = Text;
  File.Newline = Text.detectEOL();
  if (File.IndentUnit.empty())
    File.IndentUnit = "    ";
  Out.Bodies.push_back(std::move(File));
}

} // namespace cudactx::python
