// Splits command lines into arguments, and expands response files.

#ifndef CUDACTX_DATABASE_ARGUMENTS_H
#define CUDACTX_DATABASE_ARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <string>
#include <vector>

namespace cudactx::database {

using Arguments = std::vector<std::string>;

/// Splits at white space, with shell rules for quotes and backslashes.
Arguments splitWords(llvm::StringRef Text);

/// Splits one of nvcc's lists at the commas that are neither quoted nor
/// escaped.
Arguments splitList(llvm::StringRef Text);

/// Replaces each `@FILE` by its contents, and for nvcc `--options-file FILE`
/// too. Relative paths start from \p Directory.
llvm::Expected<Arguments> expandFiles(llvm::ArrayRef<std::string> Args,
                                      bool IsNvcc, llvm::StringRef Directory,
                                      llvm::vfs::FileSystem &Files);

/// In lower case, and without the suffix that it has on Windows.
std::string programName(llvm::StringRef Path);

/// Resolves \p Path against \p Directory, and removes `.` components.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Directory);

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_ARGUMENTS_H
