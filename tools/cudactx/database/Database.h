// Finds, reads and writes compile_commands.json.

#ifndef CUDACTX_DATABASE_DATABASE_H
#define CUDACTX_DATABASE_DATABASE_H

#include "database/Translate.h"

namespace cudactx::database {

/// \p Path is absolute, and names the file or its folder.
std::string databaseAt(llvm::StringRef Path);

/// Looks in \p Start and each folder above it, and in their `build` folders.
std::optional<std::string> findDatabase(llvm::StringRef Start);

/// The commands for source files, untranslated but with absolute paths.
/// \p Unknown gets the files whose language is not known.
llvm::Expected<std::vector<Command>>
readDatabase(llvm::StringRef File, std::vector<std::string> *Unknown);

/// A relative "directory" starts from \p Folder.
llvm::Expected<std::vector<Command>>
parseDatabase(llvm::StringRef Bytes, llvm::StringRef Folder,
              std::vector<std::string> *Unknown = nullptr);

/// The object folder of the CMake or Meson target that an untranslated command
/// builds. Empty if unknown.
std::string targetOf(const Command &C);

std::string formatDatabase(llvm::ArrayRef<Command> Commands);

/// Infers a command for \p File from the best match among \p Commands, which
/// must be translated.
std::optional<Command> inferCommand(llvm::ArrayRef<Command> Commands,
                                    llvm::StringRef File);

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_DATABASE_H
