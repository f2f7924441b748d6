// Edits the text of a Python file, line by line.

#ifndef CUDACTX_FIX_PLAN_PYTHONTEXT_H
#define CUDACTX_FIX_PLAN_PYTHONTEXT_H

#include "fix/Plan.h"

namespace cudactx::fix {

/// The file in which an operation is written. That is not always the file of
/// its function, since imports and generators are lowered in place.
class PythonFile {
public:
  PythonFile(const Program &Prog, const Site &At);

  explicit operator bool() const { return Text.Text; }
  const Source &source() const { return Text; }
  const Call *callAt(const ir::Location &Loc) const;
  /// The innermost statement, if it has its lines to itself.
  const Node *statementAt(uint32_t Offset) const;
  /// The innermost `def` or `class` around the offset, or null.
  const Node *functionAt(uint32_t Offset) const;
  /// The statements that follow \p First in its block.
  llvm::SmallVector<const Node *> after(const Node &First) const;
  llvm::StringRef text(const Node &Statement) const {
    return Text.text(Statement.Layout.Range);
  }

  /// Whether code in \p Part assigns to the name, imports it or deletes it.
  bool binds(llvm::StringRef Name, Span Part) const;

  void insertBefore(FixPlan &Plan, const Node &Next,
                    const llvm::Twine &Line) const;
  void insertAfter(FixPlan &Plan, const Node &Last,
                   const llvm::Twine &Line) const;
  void remove(FixPlan &Plan, const Node &Statement) const;
  /// Puts the lines from \p Begin to the end of \p Last under `try`, after the
  /// line \p Opening if there is one. The `finally` clause is \p Closing, or
  /// else Last itself.
  void wrap(FixPlan &Plan, uint32_t Begin, const Node &Last,
            llvm::StringRef Opening, llvm::StringRef Closing) const;

private:
  std::string indented(Span Lines) const;

  Source Text;
};

} // namespace cudactx::fix

#endif // CUDACTX_FIX_PLAN_PYTHONTEXT_H
