// Reads the options of Microsoft's cl.exe and of clang-cl.

#ifndef CUDACTX_DATABASE_CL_H
#define CUDACTX_DATABASE_CL_H

#include "database/Arguments.h"

namespace cudactx::database {

/// Those that bear on the parse of \p File, as GCC would spell them. \p Args
/// excludes the program's name.
Arguments readClOptions(llvm::ArrayRef<std::string> Args, llvm::StringRef File);

/// Whether the program's name is that of cl.exe or clang-cl.
bool isCl(llvm::StringRef Program);

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_CL_H
