// Prints each context's lifetime, as text or as a Graphviz graph.

#include "base/Console.h"
#include "base/Json.h"
#include "base/Paths.h"
#include "output/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace cudactx::runner {

static std::string title(const MapEntry &C) {
  if (C.Is == MapEntry::StartedByRuntime)
    return "primary context of the runtime";
  return (C.Is == MapEntry::Created ? "created context" : "primary context") +
         (C.Variable.empty() ? "" : " '" + C.Variable + "'");
}

static std::string where(const Call &C, StringRef Folder) {
  return formatv("{0}:{1}:{2}", shownPath(C.At.File, Folder), C.At.Line,
                 C.At.Column);
}

static std::string what(const Call &C) {
  return C.Callee + " in '" + C.Caller + "'";
}

static StringRef startVerb(const MapEntry &C) {
  if (C.Is == MapEntry::StartedByRuntime)
    return "started";
  return C.Is == MapEntry::Created ? "created" : "retained";
}
static StringRef endVerb(const MapEntry &C) {
  return C.Is == MapEntry::Created ? "destroyed" : "released";
}

/// Describes how else the context may end, beyond the calls that were found.
static StringRef otherEnd(const MapEntry &C) {
  if (C.Is == MapEntry::StartedByRuntime)
    return "at exit, or by cudaDeviceReset";
  if (C.IsIncomplete)
    return "perhaps in code that was given up on";
  if (C.Escapes)
    return "perhaps in code that is out of sight";
  return C.Ends.empty() ? "never" : "";
}

void printMapText(ArrayRef<MapEntry> Contexts, StringRef Folder,
                  raw_ostream &OS) {
  if (Contexts.empty())
    OS << "no context is created or retained in these units, and the runtime "
          "starts none\n";
  auto Row = [&](StringRef Label, StringRef Text) {
    if (!Text.empty())
      OS << "  " << left_justify(Label, 11) << plainText(Text) << '\n';
  };
  ListSeparator BlankLine("\n");
  for (const MapEntry &C : Contexts) {
    OS << BlankLine << plainText(title(C)) << '\n';
    Row(startVerb(C), where(C.Start, Folder) + ": " + what(C.Start));
    Row("device", C.Device);
    Row("held by", join(C.Holders, ", "));
    Row("used by", join(C.Libraries, ", "));
    for (const Call &End : C.Ends)
      Row(endVerb(C), where(End, Folder) + ": " + what(End));
    Row(endVerb(C), otherEnd(C));
  }
}

namespace {

/// Emits each distinct node once, so that contexts share their common holders,
/// libraries and ends.
class Graph {
public:
  explicit Graph(raw_ostream &OS) : OS(OS) {}

  /// \p Scope distinguishes nodes with the same label.
  std::string node(ArrayRef<std::string> Lines, StringRef Style,
                   StringRef Scope = "") {
    std::string Label = join(map_range(Lines, escape), "\\n");
    auto [Known, IsNew] =
        Names.try_emplace(Label + Scope.str(), "n" + utostr(Names.size()));
    if (IsNew)
      OS << "  " << Known->second << " [label=\"" << Label << "\", " << Style
         << "];\n";
    return Known->second;
  }

  void edge(StringRef From, StringRef To, StringRef Label) {
    OS << "  " << From << " -> " << To << " [label=\" " << Label << " \"];\n";
  }

private:
  static std::string escape(const std::string &Text) {
    std::string Escaped;
    for (char C : asUtf8(plainText(Text))) {
      if (C == '"' || C == '\\')
        Escaped += '\\';
      Escaped += C == '&' ? "&amp;" : std::string(1, C);
    }
    return Escaped;
  }

  raw_ostream &OS;
  std::map<std::string, std::string> Names;
};

} // namespace

void printMapDot(ArrayRef<MapEntry> Contexts, StringRef Folder,
                 raw_ostream &OS) {
  OS << "digraph contexts {\n"
        "  rankdir=LR;\n"
        "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, "
        "fontsize=11, margin=\"0.15,0.08\"];\n"
        "  edge [fontname=Helvetica, fontsize=10, color=gray40];\n";
  Graph G(OS);
  for (const MapEntry &C : Contexts) {
    std::string Context =
        G.node({title(C), what(C.Start), where(C.Start, Folder)},
               C.Is == MapEntry::Created ? "fillcolor=\"#ffe3b3\", penwidth=2"
                                         : "fillcolor=\"#d5ecd4\", penwidth=2",
               C.Device);
    if (!C.Device.empty())
      G.edge(G.node(StringRef(C.Device).starts_with("the ")
                        ? C.Device + " device"
                        : "device " + C.Device,
                    "fillcolor=\"#e8e8e8\""),
             Context, "has");
    for (const std::string &Holder : C.Holders)
      G.edge(Context, G.node(Holder, "fillcolor=white"), "held by");
    for (const std::string &Library : C.Libraries)
      G.edge(Context, G.node(Library, "fillcolor=\"#d6e6f7\""), "used by");
    for (const Call &End : C.Ends)
      G.edge(Context,
             G.node({what(End), where(End, Folder)}, "fillcolor=\"#f7d6d6\""),
             endVerb(C));
    if (!otherEnd(C).empty())
      G.edge(Context,
             G.node(otherEnd(C).str(), "style=\"rounded,dashed\"", Context),
             endVerb(C));
  }
  OS << "}\n";
}

} // namespace cudactx::runner
