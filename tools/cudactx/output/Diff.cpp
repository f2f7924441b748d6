// Prints a patch as a unified diff, directly from its edits.

#include "base/Paths.h"
#include "output/Output.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace cudactx::runner {
namespace {

constexpr size_t ContextLines = 3;

/// Replaces the old lines from First up to End, counted from 0.
struct Change {
  size_t First = 0;
  size_t End = 0;
  std::vector<std::string> NewLines;
};

} // namespace

/// Each line keeps its line ending.
static std::vector<std::string> splitLines(StringRef Text) {
  std::vector<std::string> Lines;
  for (; !Text.empty(); Text = Text.drop_front(Lines.back().size()))
    Lines.push_back(Text.take_front(Text.split('\n').first.size() + 1).str());
  return Lines;
}

static void dropUnchangedLines(Change &C, ArrayRef<std::string> Old) {
  for (; C.First < C.End && !C.NewLines.empty() &&
         Old[C.First] == C.NewLines.front();
       ++C.First)
    C.NewLines.erase(C.NewLines.begin());
  for (; C.First < C.End && !C.NewLines.empty() &&
         Old[C.End - 1] == C.NewLines.back();
       --C.End)
    C.NewLines.pop_back();
}

/// Widens the edits to whole lines, and joins those that share a line.
static std::vector<Change>
findChanges(StringRef Text, ArrayRef<std::string> Old, ArrayRef<Edit> Edits) {
  std::vector<Change> Changes;
  while (!Edits.empty()) {
    size_t Begin = Text.rfind('\n', Edits.front().Offset) + 1;
    size_t LineEnd = Edits.front().Offset;
    size_t Count = 0;
    for (; Count < Edits.size() && Edits[Count].Offset <= LineEnd; ++Count)
      LineEnd =
          std::min(Text.find('\n', Edits[Count].Offset + Edits[Count].Length),
                   Text.size());
    StringRef Part = Text.slice(Begin, LineEnd + 1);

    Change &C = Changes.emplace_back();
    C.First = Text.take_front(Begin).count('\n');
    C.End = C.First + splitLines(Part).size();
    C.NewLines = splitLines(applyEdits(Part, Edits.take_front(Count), Begin));
    dropUnchangedLines(C, Old);
    Edits = Edits.drop_front(Count);
    // A line that gets others on both sides is itself unchanged.
    if (auto Kept = C.End == C.First + 1 ? find(C.NewLines, Old[C.First])
                                         : C.NewLines.end();
        Kept != C.NewLines.end()) {
      Change After{C.End, C.End, {std::next(Kept), C.NewLines.end()}};
      C.NewLines.erase(Kept, C.NewLines.end());
      C.End = C.First;
      Changes.push_back(std::move(After));
    }
  }
  return Changes;
}

static void printLines(char Mark, ArrayRef<std::string> Lines,
                       raw_ostream &OS) {
  for (StringRef Line : Lines)
    OS << Mark << Line
       << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

/// \p Growth is the number of lines that the hunks so far have added.
static void printHunk(ArrayRef<Change> Changes, ArrayRef<std::string> Old,
                      ptrdiff_t &Growth, raw_ostream &OS) {
  size_t First =
      Changes.front().First - std::min(Changes.front().First, ContextLines);
  size_t End = std::min(Changes.back().End + ContextLines, Old.size());
  size_t NewCount = End - First;
  for (const Change &C : Changes)
    NewCount += C.NewLines.size() - (C.End - C.First);
  OS << "@@ -" << First + 1 << ',' << End - First << " +" << First + 1 + Growth
     << ',' << NewCount << " @@\n";
  Growth += static_cast<ptrdiff_t>(NewCount - (End - First));

  for (const Change &C : Changes) {
    printLines(' ', Old.slice(First, C.First - First), OS);
    printLines('-', Old.slice(C.First, C.End - C.First), OS);
    printLines('+', C.NewLines, OS);
    First = C.End;
  }
  printLines(' ', Old.slice(First, End - First), OS);
}

/// Writes a name as git does, so that spaces and control characters survive.
static void printName(StringRef Mark, StringRef Name, raw_ostream &OS) {
  OS << Mark << ' ';
  if (any_of(Name,
             [](unsigned char C) { return C < ' ' || C == '"' || C == '\\'; }))
    (OS << '"').write_escaped(Name) << '"';
  else
    OS << Name << (Name.contains(' ') ? "\t" : "");
  OS << '\n';
}

void printDiff(const Patch &Changes, Sources &Files, StringRef Folder,
               raw_ostream &OS) {
  for (const auto &[Path, Edits] : Changes.Edits) {
    printName("---", "a/" + relativePath(Path, Folder), OS);
    printName("+++", "b/" + relativePath(Path, Folder), OS);
    std::vector<std::string> Old = splitLines(Files[Path].text());
    std::vector<Change> InFile = findChanges(Files[Path].text(), Old, Edits);
    ptrdiff_t Growth = 0;
    for (ArrayRef<Change> Rest = InFile; !Rest.empty();) {
      size_t Count = 1;
      while (Count < Rest.size() &&
             Rest[Count].First <= Rest[Count - 1].End + (2 * ContextLines))
        ++Count;
      printHunk(Rest.take_front(Count), Old, Growth, OS);
      Rest = Rest.drop_front(Count);
    }
  }
}

} // namespace cudactx::runner
