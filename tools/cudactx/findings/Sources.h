// The text of the files that findings point into.

#ifndef CUDACTX_RUNNER_FINDINGS_SOURCES_H
#define CUDACTX_RUNNER_FINDINGS_SOURCES_H

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringMap.h"

namespace cudactx::runner {

class SourceFile {
public:
  /// A file that cannot be read is taken to be empty.
  explicit SourceFile(llvm::StringRef Path);

  llvm::StringRef text() const { return Text; }
  bool has(unsigned Offset) const { return Offset < Text.size(); }

  /// A SourceManager with only this file, and a DiagnosticsEngine with no
  /// client.
  clang::SourceManager &manager() { return Manager.get(); }
  clang::FullSourceLoc locate(unsigned Offset);

  /// The line that contains \p Offset, without its line ending.
  llvm::StringRef lineAt(unsigned Offset) const;

  struct Position {
    unsigned Line;
    /// In characters, as editors count; Clang counts bytes.
    unsigned Column;
  };
  Position positionOf(unsigned Offset);

private:
  std::string Text;
  clang::SourceManagerForFile Manager;
};

/// Reads each file once, so that all output refers to the same contents.
class Sources {
public:
  SourceFile &operator[](llvm::StringRef Path) {
    return Files.try_emplace(Path, Path).first->second;
  }

private:
  llvm::StringMap<SourceFile> Files;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_SOURCES_H
