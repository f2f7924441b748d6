// Shows findings as clang-tidy diagnostics.

#ifndef CUDACTX_TIDY_TIDYREPORTER_H
#define CUDACTX_TIDY_TIDYREPORTER_H

#include "support/Finding.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace clang::tidy {
class ClangTidyContext;
} // namespace clang::tidy

namespace cudactx {

class TidyReporter {
public:
  TidyReporter(clang::tidy::ClangTidyContext &Context,
               clang::SourceManager &Sources)
      : Context(Context), Sources(Sources) {}

  void report(const Finding &F);
  void reportBadConfiguration(llvm::Error E);

  bool inEditor() const;

private:
  struct SourceFile {
    /// Invalid if it cannot be read.
    clang::FileID Id;
    bool IsInUnit = false;
  };

  SourceFile file(llvm::StringRef Path);
  clang::SourceLocation locate(llvm::StringRef Path, unsigned Offset);
  /// Empty unless this host can apply every edit.
  std::vector<clang::FixItHint> hints(const Fix &Repair);
  bool canEdit(llvm::StringRef Path);

  clang::tidy::ClangTidyContext &Context;
  clang::SourceManager &Sources;
  llvm::StringMap<SourceFile> Files;
};

} // namespace cudactx

#endif // CUDACTX_TIDY_TIDYREPORTER_H
