// Collects the edits of one fix, formatted like the surrounding code, or the
// reason why the fix is not possible.

#ifndef CUDACTX_FIX_EDITOR_H
#define CUDACTX_FIX_EDITOR_H

#include "fix/Program.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

namespace cudactx::fix {

/// Statements to be written, without their indentation.
class Code {
public:
  Code &line(const llvm::Twine &Text);
  Code &append(const Code &More);
  /// `if (Condition)`, with braces around \p Then.
  Code &when(const llvm::Twine &Condition, const Code &Then);
  /// `if (Condition)`, with the one simple statement \p Then.
  Code &when(const llvm::Twine &Condition, const llvm::Twine &Then);

  size_t size() const { return Lines.size(); }
  /// The first line is not indented, and the last has no line ending.
  std::string onLines(const Body &Style, llvm::StringRef Indent) const;
  std::string onOneLine() const;

private:
  struct Line {
    unsigned Depth;
    std::string Text;
  };
  std::vector<Line> Lines;
};

/// A function that a fix adds when one call expression must become several
/// calls.
struct Helper {
  llvm::StringRef Stem;
  std::string Comment;
  std::string Result;
  std::vector<std::string> Parameters;
  Code Statements;
  /// Later call sites may reuse it.
  bool IsShared = false;
};

/// The helper names in use in the whole program, existing and newly added.
using HelperNames = llvm::StringSet<>;

class Editor {
public:
  explicit Editor(HelperNames &Names) : Names(Names) {}

  /// Abandons the fix and returns false. Only the first reason is kept.
  bool refuse(Place At, const llvm::Twine &Why);
  bool refuse(const Site &At, const llvm::Twine &Why) {
    return refuse(At.place(), Why);
  }
  const std::optional<Note> &refusal() const { return Refusal; }

  /// Refuses if the call cannot be edited.
  std::optional<EditableCall> find(const Site &At);
  /// Refuses if \p Name, the spelling of the function \p Wanted, is empty.
  bool require(const EditableCall &Near, llvm::StringRef Name,
               llvm::StringRef Wanted);

  void replace(const std::string &File, Span Range, std::string Text);
  void replaceCall(const EditableCall &Call, const std::string &Text);
  /// Adds braces if the statement is the unbraced body of an `if` or loop.
  void replaceStatement(const EditableCall &Call, const Code &New);
  void insertBefore(const EditableCall &Near, const Statement &Old,
                    const Code &New);
  void removeStatement(const EditableCall &Call, const Statement &Old);
  void declare(const std::string &File, const InsertionPoint &At,
               llvm::StringRef Text);
  /// Defines the helper, and returns a call of it.
  std::string call(const EditableCall &From, const Helper &New,
                   std::vector<std::string> Arguments);
  /// Like call(), for use inside another helper generated for \p From.
  std::string callFromHelper(const EditableCall &From, const Helper &New,
                             llvm::StringRef Argument);

  /// The sorted edits, with adjacent ones merged. Refuses if two overlap.
  std::optional<std::vector<Edit>> finish();

private:
  struct Defined {
    EditableCall For;
    llvm::StringRef Stem;
    std::string Name;
  };

  /// Defines the helper, and returns its name.
  std::string define(const EditableCall &From, const Helper &New);
  /// Adds braces around \p Old if \p New needs them, and returns the
  /// replacement text.
  std::string enclose(const EditableCall &Near, const Statement &Old,
                      const Code &New);

  HelperNames &Names;
  std::vector<Edit> Edits;
  std::vector<Defined> Helpers;
  std::optional<Note> Refusal;
};

/// A call of the driver's function \p Name, spelled as it is at \p Near.
std::string callAt(const EditableCall &Near, llvm::StringRef Name,
                   const llvm::Twine &Arguments);
/// Like callAt(), for use inside a helper generated for \p Near.
std::string callInHelper(const EditableCall &Near, llvm::StringRef Name,
                         const llvm::Twine &Arguments);

/// Sorts \p Edits and merges adjacent ones. Returns false if two overlap.
bool normalize(std::vector<Edit> &Edits);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_EDITOR_H
