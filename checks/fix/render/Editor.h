// Collects the edits of one fix, laid out like the code around them.

#ifndef CUDACTX_FIX_RENDER_EDITOR_H
#define CUDACTX_FIX_RENDER_EDITOR_H

#include "fix/Plan.h"

namespace cudactx::fix {

/// Statements to be written, without their indentation.
class Code {
public:
  Code() = default;
  explicit Code(llvm::ArrayRef<Operation> Ops);

  Code &line(const llvm::Twine &Text);
  Code &append(const Code &More);
  /// \p Head, and then \p Inner in braces.
  Code &block(const llvm::Twine &Head, const Code &Inner);
  /// `if (Condition)`, with braces if \p Then needs them.
  Code &when(const llvm::Twine &Condition, const Code &Then);

  size_t size() const { return Lines.size(); }
  /// The first line is not indented, and the last has no line ending.
  std::string onLines(const Body &Style, llvm::StringRef Indent) const;
  std::string onOneLine() const;

private:
  Code &indented(const Code &Inner);

  struct Line {
    unsigned Depth;
    std::string Text;
  };
  std::vector<Line> Lines;
};

/// What a fix does to one statement.
struct StatementEdit {
  Source In;
  const Statement *At = nullptr;
  Code Before, After;
  /// The text in its place, if that changes.
  std::optional<Code> Own;
  std::string Condition;
  /// What is added must be a block of its own, as it declares a variable.
  bool NeedsBlock = false;
  /// The same statement in the other branches of an `#if`.
  std::vector<Span> Alternatives;
  std::optional<Span> Conditional;
};

void layOut(const StatementEdit &What, std::vector<Edit> &Edits);

/// Sorts \p Edits and merges adjacent ones. Returns false if two overlap.
bool normalize(std::vector<Edit> &Edits);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_RENDER_EDITOR_H
