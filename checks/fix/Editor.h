// Gathers the edits of one fix in the layout of the code around them, or else
// the reason why there can be none.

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
  /// The first line gets no \p Indent, and the last no line end.
  std::string onLines(const Body &Style, llvm::StringRef Indent) const;
  std::string onOneLine() const;

private:
  struct Line {
    unsigned Depth;
    std::string Text;
  };
  std::vector<Line> Lines;
};

/// A function that a fix adds, where one call has to stand for several.
struct Helper {
  llvm::StringRef Stem;
  std::string Comment;
  std::string Result;
  std::vector<std::string> Parameters;
  Code Statements;
  /// Later calls may use it too.
  bool IsShared = false;
};

/// The names of the helpers in the whole program, old and new.
using HelperNames = llvm::StringSet<>;

class Editor {
public:
  explicit Editor(HelperNames &Names) : Names(Names) {}

  /// Gives up, unless that has been done, and returns false.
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
  /// Adds braces where the statement is a body that has none.
  void replaceStatement(const EditableCall &Call, const Code &New);
  void insertBefore(const EditableCall &Near, const Statement &Old,
                    const Code &New);
  void removeStatement(const EditableCall &Call, const Statement &Old);
  void declare(const std::string &File, const InsertionPoint &At,
               llvm::StringRef Text);
  /// Defines the helper, and returns a call of it.
  std::string call(const EditableCall &From, const Helper &New,
                   std::vector<std::string> Arguments);
  /// The same, for a call in another helper for \p From.
  std::string callFromHelper(const EditableCall &From, const Helper &New,
                             llvm::StringRef Argument);

  /// The edits in order, with those that touch joined. Refuses if two overlap.
  std::optional<std::vector<Edit>> finish();

private:
  struct Defined {
    EditableCall For;
    llvm::StringRef Stem;
    std::string Name;
  };

  /// Returns its name.
  std::string define(const EditableCall &From, const Helper &New);
  /// Puts braces around \p Old, and returns what goes between them.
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
/// The same, in a helper for \p Near.
std::string callInHelper(const EditableCall &Near, llvm::StringRef Name,
                         const llvm::Twine &Arguments);

/// Sorts \p Edits and joins those that touch. Returns false if two overlap.
bool normalize(std::vector<Edit> &Edits);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_EDITOR_H
