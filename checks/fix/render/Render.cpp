// Turns a verified plan into edits of the text.

#include "fix/render/Render.h"
#include "fix/render/Editor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <map>
#include <set>

using namespace llvm;

namespace cudactx::fix {

namespace {

class Renderer {
public:
  Renderer(FixPlan &Plan, StringSet<> &Taken)
      : Plan(Plan), Taken(Taken), Edits(Plan.Edits) {}

  std::vector<Edit> run();

private:
  StatementEdit &statement(const Source &In, const Statement &At);
  void replace(const Source &In, Span Range, std::string Text) {
    Edits.push_back(
        {In.file(), Range.Begin, Range.End - Range.Begin, std::move(Text)});
  }
  std::string uniqueName(const std::string &Stem);
  bool define(const Source &Near, const std::string &Text);
  void render(const Change &C);
  void renderReplacement(const Change &C);
  std::string defineHelper(const Change &C);
  void renderAddress(const Change &C);
  void renderReturn(const Change &C);
  void renderGuard(const Change &C);
  void renderCatch(const Change &C);
  void renderLabels(ArrayRef<const Change *> Exits);
  std::string defineJumpingMacro(const Source &In, const ExitStatement &Exit,
                                 StringRef Result);

  FixPlan &Plan;
  StringSet<> &Taken;
  std::vector<Edit> Edits;
  /// The labels, which go after whatever else the last statement gets.
  std::vector<Edit> Later;
  /// The variable for a return's value.
  std::string ReturnValue;
  /// Inner statements come first, so that their closing braces do.
  std::map<std::pair<const Body *, uint32_t>, StatementEdit, std::greater<>>
      Statements;
  /// The name of each helper and macro that is defined, by its place and text.
  std::map<std::pair<std::string, std::string>, std::string> Defined;
  std::set<std::pair<std::string, uint32_t>> Renamed;
};

} // namespace

StatementEdit &Renderer::statement(const Source &In, const Statement &At) {
  return Statements
      .try_emplace({In.Text, At.Range.Begin}, StatementEdit{In, &At})
      .first->second;
}

std::string Renderer::uniqueName(const std::string &Stem) {
  std::string Name = Stem;
  for (unsigned Number = 2; !Taken.insert(Name).second; ++Number)
    Name = Stem + "_" + std::to_string(Number);
  return Name;
}

bool Renderer::define(const Source &Near, const std::string &Text) {
  const std::optional<InsertionPoint> &At = Near->HelperInsertion;
  if (!At)
    return Plan.refuse(
        Near.In.placeOf(Near.In.Function->Loc),
        "the fix needs a helper, which cannot be defined before '" +
            Near.In.Function->Name + "'");
  replace(Near, {At->Offset, At->Offset}, At->Before + Text + At->After);
  return true;
}

/// Returns the call of a function that runs the operations of \p C.
std::string Renderer::defineHelper(const Change &C) {
  const DriverSpelling &Api = C.Call->Api;
  const Body &Style = *C.In.Text;
  std::vector<std::string> Parameters, Arguments;
  Call ThroughTable = *C.Call.Text;
  if (!Api.IsGlobal || !Api.Open.empty()) {
    if (Api.TableType.empty() || !Api.Open.empty() ||
        C.Call->Is == Call::Form::Address)
      Plan.refuse(C.Call.At.place(),
                  "this call of '" + C.Call.At.Op->Name +
                      "' has to become several, which a helper cannot make");
    Parameters.push_back("const " + Api.TableType + " *driver");
    Arguments.push_back(Api.Table);
    ThroughTable.Api.Prefix = "driver->";
    ThroughTable.Api.Suffix.clear();
  }
  append_range(Parameters, make_first_range(C.Parameters));
  append_range(Arguments, make_second_range(C.Parameters));
  Operations Ops = C.Ops;
  for (Operation &Op : Ops)
    Op.Like.Text = &ThroughTable;

  // In C89 the declarations have to come first.
  Code Body, Earlier;
  Code Later(ArrayRef<Operation>(Ops).drop_front(C.Main + 1));
  for (const Operation &Op : ArrayRef(Ops).take_front(C.Main))
    (Op.Declares ? Body : Earlier).append(Code(Op));
  bool IsFirst = C.Main == 0;
  if (Later.size() && !IsFirst)
    Body.line("CUresult status;");
  if (C.Condition)
    Body.when("!" + C.Condition->Text,
              Code().line("return " + Style.InvalidValue + ";"));
  Body.append(Earlier);
  if (Later.size())
    Body.line((IsFirst ? "CUresult status = " : "status = ") +
              Ops[C.Main].callText() + ";")
        .when("status == " + Style.Success, Later)
        .line("return status;");
  else
    Body.line("return " + Ops[C.Main].callText() + ";");

  bool Retains = Ops[C.Main].Is == Operation::Retain;
  std::string Comment =
      Retains ? "Retains the primary context, in place of a create."
              : "Releases the primary context, in place of a destroy.";
  std::string Definition =
      Code().block("(" + join(Parameters, ", ") + ")", Body).onLines(Style, "");
  std::string &Name =
      Defined[{C.In.file() + Style.HelperQualifier + utostr(Style.HelperBranch),
               Definition}];
  if (Name.empty()) {
    Name = uniqueName((Retains ? RetainHelper : ReleaseHelper) +
                      Style.HelperSuffix);
    define(C.In,
           (Style.HasLineComments ? "// " + Comment : "/* " + Comment + " */") +
               Style.Newline + Style.HelperSpecifiers + " CUresult " + Name +
               Definition);
  }
  return C.Call.isOnlyNamed() ? Name : Name + "(" + join(Arguments, ", ") + ")";
}

/// A local's deleter becomes a lambda, which can keep the device.
void Renderer::renderAddress(const Change &C) {
  if (!C.At) {
    // The uses of a macro share the name in its definition.
    if (Renamed.emplace(C.In.file(), C.Call->Range.Begin).second)
      replace(C.In, C.Call->Range, defineHelper(C));
    return;
  }
  std::string Name = Plan.freshName(C.In, "release");
  Code Lambda =
      Code().line("auto " + Name + " = [" + C.Parameters[0].second +
                  "](CUcontext) { " + Code(C.Ops).onOneLine() + " };");
  statement(C.In, *C.At).Before.append(Lambda);
  replace(C.In, C.Call->Range, Name);
  if (C.Call->Decltype)
    replace(C.In, *C.Call->Decltype, Name);
}

void Renderer::renderReplacement(const Change &C) {
  const EditableCall &Old = C.Call;
  if (Old.isOnlyNamed())
    return renderAddress(C);
  bool IsInPlace = C.Ops.size() == 1 && C.Parameters.empty();
  std::string Text = C.Ops.empty() ? C.In->Success
                     : IsInPlace   ? C.Ops[0].callText()
                                   : defineHelper(C);
  if (!Old.isStatement()) {
    replace(C.In, Old->Range, Text);
    for (const UncompiledCall *Other : Old.alternatives())
      replace(C.In, Other->Range, Text);
    return;
  }
  StatementEdit &Edit = statement(C.In, Old->FullStmt);
  Operation Same = IsInPlace ? C.Ops[0] : Operation();
  Same.IsChecked = true;
  Edit.Own = Code().line(IsInPlace ? Same.statementText()
                                   : Old->Before + Text + Old->After);
  for (const UncompiledCall *Other : Old.alternatives()) {
    Edit.Alternatives.push_back(
        {Other->Range.Begin - uint32_t(Old->Before.size()),
         Other->Range.End + uint32_t(Old->After.size())});
    Edit.Conditional = Other->Conditional;
  }
}

static const ExitStatement &exitOf(const Change &C) {
  return *find_if(C.In.In.Unit->Spelling.Exits, [&](const ExitStatement &Exit) {
    return &Exit.FullStmt == C.At;
  });
}

/// Declares \p Name with the type of the function's result.
static std::string declareResult(const Source &In, const std::string &Name) {
  return In->ResultType +
         (StringRef(In->ResultType).ends_with("*") ? "" : " ") + Name;
}

void Renderer::renderReturn(const Change &C) {
  // Each is in a block of its own, or else is the function's last statement.
  if (ReturnValue.empty())
    ReturnValue = Plan.freshName(C.In, "result");
  const std::string &Name = ReturnValue;
  StringRef Value = C.In.text(exitOf(C).Value);
  StatementEdit &Edit = statement(C.In, *C.At);
  Edit.Own = Code()
                 .line(declareResult(C.In, Name) + " = " +
                       (Value.split('(').first.contains(',') ||
                                Value.rsplit(')').second.contains(',')
                            ? "(" + Value.str() + ")"
                            : Value.str()) +
                       ";")
                 .append(Code(C.Ops))
                 .line("return " + Name + ";");
  Edit.NeedsBlock |=
      C.At->IsLabelled || C.In->DeclaresFirst || !C.In->Labels.empty();
}

void Renderer::renderGuard(const Change &C) {
  const Operation &Last = C.Ops.back();
  bool Pops = Last.Is == Operation::Pop;
  std::string Type = Plan.freshName(C.In, Pops ? "PopOnExit" : "UndoOnExit");
  std::string Name =
      Plan.freshName(C.In, Pops ? "pop_on_exit" : "undo_on_exit");
  std::string Undo = Code(C.Ops).onOneLine();
  Code &After = C.Scope.Begin > C.At->Range.Begin
                    ? statement(C.In, *C.At).After
                    : statement(C.In, *C.At).Before;
  // A local class cannot name the function's variables, but a lambda can.
  if (Pops && !Last.If && Last.Like->Api.IsGlobal &&
      Last.Like->Api.Open.empty()) {
    After.line("struct " + Type + " { ~" + Type + "() { " + Undo + " } } " +
               Name + ";");
    return;
  }
  std::string Lambda = Plan.freshName(C.In, Pops ? "pop" : "undo");
  After.line("auto " + Lambda + " = [&] { " + Undo + " };")
      .line("struct " + Type + " { decltype(" + Lambda + ") run; ~" + Type +
            "() { run(); } } " + Name + "{" + Lambda + "};");
}

void Renderer::renderCatch(const Change &C) {
  Code Handler = Code(C.Ops).line("throw;");
  // The block is indented anew, so it takes in the other edits of its text.
  std::string Text;
  uint32_t Done = C.Scope.Begin;
  erase_if(Edits, [&](const Edit &Inner) {
    if (Inner.File != C.In.file() || Inner.Offset < Done ||
        Inner.Offset + Inner.Length > C.Scope.End)
      return false;
    Text += C.In.text({Done, Inner.Offset}).str() + Inner.Text;
    Done = Inner.Offset + Inner.Length;
    return true;
  });
  Code Try =
      Code().block("try", Code().line(Text + C.In.text({Done, C.Scope.End})));
  replace(C.In, C.Scope,
          Try.onLines(*C.In.Text, C.At->Indent) +
              Code()
                  .block(" catch (...)", Handler)
                  .onLines(*C.In.Text, C.At->Indent));
}

/// Defines a copy of the user's macro that jumps to a label where that returns.
std::string Renderer::defineJumpingMacro(const Source &In,
                                         const ExitStatement &Exit,
                                         StringRef Result) {
  std::string &Name = Defined[{In.file(), Exit.MacroDefinition + Result.str()}];
  if (!Name.empty())
    return Name;
  Name = uniqueName(In.text(Exit.MacroName).str() + JumpingMacro);
  StringRef Rest = StringRef(Exit.MacroDefinition).drop_front();
  std::string Text = "#define " + Name +
                     (Rest.ltrim().starts_with(")") ? "(label" : "(label, ");
  Regex Return("(^|[^[:alnum:]_])return([^[:alnum:]_;][^;]*)?(;|$)");
  for (SmallVector<StringRef> Parts; Return.match(Rest, &Parts);
       Rest = Rest.substr(Parts[0].end() - Rest.begin())) {
    Text += StringRef(Rest.begin(), Parts[1].end() - Rest.begin());
    std::string Jump =
        Result.empty()
            ? "goto label"
            : (Result + " = " + Parts[2].trim() + "; goto label").str();
    bool IsInBlock =
        StringRef(";{}").contains(StringRef(Text).rtrim(" \t\r\n\\").back());
    Text += (IsInBlock || Result.empty() ? Jump
                                         : "do { " + Jump + "; } while (0)") +
            Parts[3].str();
  }
  define(In, Text + Rest.str());
  return Name;
}

/// Adds a ladder of labels to the end of the function, with the exits that have
/// the most to undo at the top.
void Renderer::renderLabels(ArrayRef<const Change *> Exits) {
  const Source &In = Exits.front()->In;
  SmallVector<const Node *> Top = In.topStatements();
  // If all return one variable, the label can return it too.
  StringRef Returned = In.text(exitOf(*Exits[0]).Value);
  const Local *Shared = In.lookUp(Returned, In->Range.End - 1);
  bool Declares =
      !In->ResultType.empty() &&
      !(Shared && all_of(Exits, [&](const Change *C) {
          const ExitStatement &Exit = exitOf(*C);
          return !Exit.IsInMacro &&
                 In.lookUp(In.text(Exit.Value), Exit.Value.Begin) == Shared;
        }));
  std::string Result = Declares ? Plan.freshName(In, "result")
                       : Shared ? Shared->Name
                                : "";
  std::string Return = Result.empty() ? "return;" : "return " + Result + ";";
  std::map<size_t, std::pair<std::string, const Change *>, std::greater<>>
      Rungs;
  for (const Change *C : Exits) {
    auto &[Label, First] = Rungs[C->Ops.size()];
    if (!std::exchange(First, C))
      Label = Plan.freshName(In, "cleanup");
    const ExitStatement &Exit = exitOf(*C);
    if (Exit.IsInMacro) {
      StringRef Open = In.text({Exit.MacroName.End, C->At->Range.End});
      uint32_t End = Exit.MacroName.End + Open.find('(') + 1;
      StringRef Rest = Open.split('(').second;
      replace(In, {Exit.MacroName.Begin, End},
              defineJumpingMacro(In, Exit, Result) + "(" + Label +
                  (Rest.ltrim().starts_with(")") ? ""
                   : isSpace(Rest[0])            ? ","
                                                 : ", "));
      continue;
    }
    Code &Own = statement(In, *C->At).Own.emplace();
    if (Declares)
      Own.line(Result + " = " + In.text(Exit.Value) + ";");
    Own.line("goto " + Label + ";");
  }

  const Statement &First = Top.front()->Layout, &Last = Top.back()->Layout;
  if (Declares)
    replace(In, {First.Range.Begin, First.Range.Begin},
            declareResult(In, Result) + ";" + In->Newline + First.Indent);
  std::string Break = In->Newline + Last.Indent;
  std::string Text = Top.back()->Leaves ? "" : Break + Return;
  for (auto It = Rungs.begin(); It != Rungs.end(); ++It) {
    ArrayRef<Operation> Ops = It->second.second->Ops;
    auto Next = std::next(It);
    bool FallsThrough =
        Next != Rungs.end() && Code(Ops.take_back(Next->first)).onOneLine() ==
                                   Code(Next->second.second->Ops).onOneLine();
    Code Rung = FallsThrough ? Code(Ops.drop_back(Next->first))
                             : Code(Ops).line(Return);
    Text += (It == Rungs.begin() ? In->Newline : "") + In->Newline +
            It->second.first + ":" + Break +
            Rung.onLines(*In.Text, Last.Indent);
  }
  Later.push_back({In.file(), Last.CommentEnd, 0, Text});
}

void Renderer::render(const Change &C) {
  switch (C.Is) {
  case Change::Before: {
    StatementEdit &Edit = statement(C.In, *C.At);
    Edit.Before.append(Code(C.Ops));
    // In C a label cannot have a declaration, nor can a statement in C89.
    Edit.NeedsBlock |= C.Call &&
                       any_of(C.Ops, std::mem_fn(&Operation::Declares)) &&
                       (C.At->IsLabelled || C.In->DeclaresFirst);
    return;
  }
  case Change::After:
    statement(C.In, *C.At).After.append(Code(C.Ops));
    return;
  case Change::BeforeReturn:
    return renderReturn(C);
  case Change::AtLabel:
  case Change::Catch:
    return;
  case Change::Guard:
    return renderGuard(C);
  case Change::Replace:
    return renderReplacement(C);
  case Change::Remove:
    statement(C.In, *C.At).Own.emplace();
    return;
  case Change::OnlyIf:
    statement(C.In, *C.At).Condition = C.Condition->Text;
    return;
  }
}

std::vector<Edit> Renderer::run() {
  // The instantiations of a template, and the copies of an inline function,
  // have one text. A helper is defined before the first call that shares it.
  std::map<std::pair<std::string, uint32_t>, const ir::Function *> Writers;
  std::vector<const Change *> Changes, AtLabels;
  for (const Change &C : Plan.Changes)
    if (!C.IsImplicit &&
        Writers.try_emplace({C.In.file(), C.In.In.Function->Loc.Offset},
                            C.In.In.Function)
                .first->second == C.In.In.Function)
      (C.Is == Change::AtLabel ? AtLabels : Changes).push_back(&C);
  sort(Changes, [](const Change *A, const Change *B) {
    return std::pair(A->In->Range.Begin, A) < std::pair(B->In->Range.Begin, B);
  });
  for (const Change *C : Changes)
    render(*C);
  if (!AtLabels.empty())
    renderLabels(AtLabels);
  for (const StatementEdit &Edit : make_second_range(Statements))
    layOut(Edit, Edits);
  append_range(Edits, Later);
  erase_if(Changes, [](const Change *C) { return C->Is != Change::Catch; });
  sort(Changes, [](const Change *A, const Change *B) {
    return A->Scope.Begin > B->Scope.Begin;
  });
  for (const Change *C : Changes)
    if (normalize(Edits))
      renderCatch(*C);
  if (!normalize(Edits))
    Plan.refuse({}, "one of the statements to change is inside another");
  return std::move(Edits);
}

std::vector<Edit> render(FixPlan &Plan, StringSet<> &Taken) {
  return Renderer(Plan, Taken).run();
}

} // namespace cudactx::fix
