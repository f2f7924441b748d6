// The pages of the manual that are built into the program.

#include "Manual.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace cudactx::runner {

StringRef findPage(StringRef Name) {
  Name.consume_front("cudactx-");
  return StringSwitch<StringRef>(Name)
#include "Manual.inc"
      .Default("");
}

/// The section that a link to `#Anchor` leads to.
static StringRef findSection(StringRef Page, StringRef Anchor) {
  std::string Heading = "\n## " + join(split(Anchor, '-'), " ") + "\n";
  StringRef Rest = Page.substr(Page.find_insensitive(Heading)).drop_front();
  return Rest.take_front(Rest.find("\n## "));
}

StringRef findSymptom(StringRef Message) {
  StringRef Page = findPage("symptoms");
  // The index has rows of: | [text](#anchor) | number | `name` | `name` |
  for (StringRef Row : split(Page, '\n')) {
    if (!Row.consume_front("| [") || !Row.contains("](#"))
      continue;
    auto [Text, Link] = Row.split("](#");
    SmallVector<StringRef> Cells(split(Link, '|'));
    auto Matches = [&](StringRef Cell) {
      Cell = Cell.trim(" `");
      return !Cell.empty() &&
             (isDigit(Cell[0]) ? Message == Cell
                               : Message.contains_insensitive(Cell));
    };
    if (Matches(Text) || any_of(drop_begin(Cells), Matches))
      return findSection(Page, Link.split(')').first);
  }
  return "";
}

} // namespace cudactx::runner
