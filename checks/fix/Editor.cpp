// Collects the edits of one fix, formatted like the surrounding code, or the
// reason why the fix is not possible.

#include "fix/Editor.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace cudactx::fix {

/// The helper parameter that receives the user's function table.
static constexpr llvm::StringLiteral TableParameter = "driver";

Code &Code::line(const Twine &Text) {
  Lines.push_back({0, Text.str()});
  return *this;
}

Code &Code::append(const Code &More) {
  llvm::append_range(Lines, More.Lines);
  return *this;
}

Code &Code::when(const Twine &Condition, const Code &Then) {
  line("if (" + Condition + ") {");
  for (const Line &Inner : Then.Lines)
    Lines.push_back({Inner.Depth + 1, Inner.Text});
  return line("}");
}

Code &Code::when(const Twine &Condition, const Twine &Then) {
  line("if (" + Condition + ")");
  Lines.push_back({1, Then.str()});
  return *this;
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
    for (char C : Next.Text) {
      Result += C;
      if (C == '\n' && Last != '\\' && !IsVerbatim)
        Result += Deeper;
      Last = C == '\r' ? Last : C;
    }
  }
  return Result;
}

std::string Code::onOneLine() const {
  return llvm::join(
      llvm::map_range(Lines, [](const Line &L) { return StringRef(L.Text); }),
      " ");
}

std::string callAt(const EditableCall &Near, StringRef Name,
                   const Twine &Arguments) {
  return (Near->Api.Prefix + Name + Near->Api.Suffix + "(" + Arguments + ")")
      .str();
}

std::string callInHelper(const EditableCall &Near, StringRef Name,
                         const Twine &Arguments) {
  if (Near->Api.IsGlobal)
    return callAt(Near, Name, Arguments);
  return (TableParameter + "->" + Name + "(" + Arguments + ")").str();
}

bool Editor::refuse(Place At, const Twine &Why) {
  if (!Refusal)
    Refusal = Note{std::move(At), Why.str()};
  return false;
}

std::optional<EditableCall> Editor::find(const Site &At) {
  if (const char *Why = whyNotEditable(At))
    refuse(At, "this call of '" + At.Op->Name + "' " + Why);
  return editableCallAt(At);
}

bool Editor::require(const EditableCall &Near, StringRef Name,
                     StringRef Wanted) {
  return !Name.empty() ||
         refuse(Near.At,
                "'" + Wanted +
                    "' is not declared or loaded in the same way as '" +
                    Near.At.Op->Name + "'");
}

void Editor::replace(const std::string &File, Span Range, std::string Text) {
  Edits.push_back(
      {File, Range.Begin, Range.End - Range.Begin, std::move(Text)});
}

void Editor::replaceCall(const EditableCall &Call, const std::string &Text) {
  replace(Call.file(), Call->Range, Text);
  for (const UncompiledCall *Alternative : Call.alternatives())
    replace(Call.file(), Alternative->Range, Text);
}

std::string Editor::enclose(const EditableCall &Near, const Statement &Old,
                            const Code &New) {
  const Body &Style = Near.body();
  bool NeedsBraces = Old.IsBody && New.size() > 1;
  if (!NeedsBraces)
    return Old.StartsLine ? New.onLines(Style, Old.Indent) : New.onOneLine();
  if (!Old.HeadEnd) {
    replace(Near.file(), {Old.Range.End, Old.Range.End}, " }");
    return "{ " + New.onOneLine();
  }
  replace(Near.file(), {*Old.HeadEnd, *Old.HeadEnd}, " {");
  replace(Near.file(), {Old.CommentEnd, Old.CommentEnd},
          Style.Newline + Old.HeadIndent + "}");
  return New.onLines(Style, Old.Indent);
}

void Editor::replaceStatement(const EditableCall &Call, const Code &New) {
  std::string Text = enclose(Call, Call->FullStmt, New);
  replace(Call.file(), Call->FullStmt.Range, Text);
  for (const UncompiledCall *Alternative : Call.alternatives()) {
    replace(
        Call.file(),
        {Alternative->Range.Begin - static_cast<uint32_t>(Call->Before.size()),
         Alternative->Range.End + static_cast<uint32_t>(Call->After.size())},
        Text);
  }
}

void Editor::insertBefore(const EditableCall &Near, const Statement &Old,
                          const Code &New) {
  // The trailing empty line puts the original statement on a line of its own.
  std::string Text = enclose(Near, Old, Code(New).line(""));
  replace(Near.file(), {Old.Range.Begin, Old.Range.Begin}, Text);
}

void Editor::removeStatement(const EditableCall &Call, const Statement &Old) {
  if (Old.IsBody || Old.IsLabelled)
    replace(Call.file(), Old.Range, "{}");
  else
    replace(Call.file(), Old.Lines, "");
}

void Editor::declare(const std::string &File, const InsertionPoint &At,
                     StringRef Text) {
  replace(File, {At.Offset, At.Offset}, At.Before + Text.str() + At.After);
}

/// Whether a helper defined for \p First can also be called at \p Second.
static bool canShareHelper(const EditableCall &First,
                           const EditableCall &Second) {
  const Body &One = First.body(), &Other = Second.body();
  return First.file() == Second.file() &&
         One.HelperInsertion->Offset <= Other.HelperInsertion->Offset &&
         One.HelperBranch == Other.HelperBranch &&
         StringRef(Other.HelperQualifier).starts_with(One.HelperQualifier) &&
         First->Api.IsGlobal == Second->Api.IsGlobal &&
         First->Api.TableType == Second->Api.TableType;
}

std::string Editor::define(const EditableCall &From, const Helper &New) {
  if (!From.body().HelperInsertion ||
      (!From->Api.IsGlobal && From->Api.TableType.empty())) {
    refuse(From.At, "this call of '" + From.At.Op->Name +
                        "' has to become a function of several calls, and "
                        "those cannot be made from outside '" +
                        From.At.Function->Name + "'");
    return "";
  }
  for (const Defined &Old : Helpers)
    if (New.IsShared && Old.Stem == New.Stem && canShareHelper(Old.For, From))
      return Old.Name;

  const Body &Style = From.body();
  std::string Stem = New.Stem.str() + Style.HelperSuffix;
  std::string Name = Stem;
  for (unsigned Number = 2; !Names.insert(Name).second; ++Number)
    Name = Stem + "_" + std::to_string(Number);
  Helpers.push_back({From, New.Stem, Name});

  std::vector<std::string> Parameters = New.Parameters;
  if (!From->Api.IsGlobal)
    Parameters.insert(
        Parameters.begin(),
        ("const " + From->Api.TableType + " *" + TableParameter).str());
  std::string Text =
      Style.HasLineComments ? "// " + New.Comment : "/* " + New.Comment + " */";
  Text += Style.Newline + Style.HelperSpecifiers + " " + New.Result + " " +
          Name + "(" + llvm::join(Parameters, ", ") + ") {" + Style.Newline +
          Style.IndentUnit + New.Statements.onLines(Style, Style.IndentUnit) +
          Style.Newline + "}";
  declare(From.file(), *Style.HelperInsertion, Text);
  return Name;
}

std::string Editor::call(const EditableCall &From, const Helper &New,
                         std::vector<std::string> Arguments) {
  if (!From->Api.IsGlobal)
    Arguments.insert(Arguments.begin(), From->Api.Table);
  return define(From, New) + "(" + llvm::join(Arguments, ", ") + ")";
}

std::string Editor::callFromHelper(const EditableCall &From, const Helper &New,
                                   StringRef Argument) {
  std::string Table = From->Api.IsGlobal ? "" : TableParameter.str() + ", ";
  return define(From, New) + "(" + Table + Argument.str() + ")";
}

bool normalize(std::vector<Edit> &Edits) {
  // Insertions at the same offset keep their order.
  std::multimap<std::tuple<StringRef, unsigned, unsigned>, const Edit *> Sorted;
  for (const Edit &Next : Edits)
    Sorted.insert({{Next.File, Next.Offset, Next.Length}, &Next});
  std::vector<Edit> Joined;
  for (const Edit &Next :
       llvm::make_pointee_range(llvm::make_second_range(Sorted))) {
    Edit *Last = Joined.empty() ? nullptr : &Joined.back();
    if (!Last || Last->File != Next.File ||
        Last->Offset + Last->Length < Next.Offset) {
      Joined.push_back(Next);
    } else if (Last->Offset + Last->Length == Next.Offset) {
      Last->Length += Next.Length;
      Last->Text += Next.Text;
    } else {
      return false;
    }
  }
  Edits = std::move(Joined);
  return true;
}

std::optional<std::vector<Edit>> Editor::finish() {
  if (!Refusal && !normalize(Edits))
    refuse(Place(), "one of the calls to change is inside another");
  return Refusal ? std::nullopt : std::optional(std::move(Edits));
}

} // namespace cudactx::fix
