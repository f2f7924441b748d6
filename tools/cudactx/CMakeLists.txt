find_library(CUDACTX_CLANG_TIDY clangTidy PATHS ${LLVM_LIBRARY_DIR}
             NO_DEFAULT_PATH REQUIRED)

# Compile commands, apart from the runner so that the editor can use them too.
cudactx_library(cudactxDatabase
  database/Arguments.cpp
  database/Cl.cpp
  database/Database.cpp
  database/Gcc.cpp
  database/HostFlags.cpp
  database/Nvcc.cpp
  database/Text.cpp
  database/Toolkit.cpp
  database/Translate.cpp
  LINK cudactxClang)
target_include_directories(cudactxDatabase PUBLIC .)

include(Manual.cmake)
cudactx_library(cudactxRunner
  CommandLine.cpp
  Manual.cpp
  Run.cpp
  base/Console.cpp
  base/Files.cpp
  base/Folders.cpp
  base/Installation.cpp
  base/Paths.cpp
  base/Process.cpp
  base/Workers.cpp
  findings/Analysis.cpp
  findings/Baseline.cpp
  findings/Coverage.cpp
  findings/DiagnosticFilter.cpp
  findings/Fixer.cpp
  findings/NoLint.cpp
  findings/Patch.cpp
  findings/PatchVerifier.cpp
  findings/Program.cpp
  findings/ProgramResults.cpp
  findings/Sources.cpp
  output/Diff.cpp
  output/Fingerprints.cpp
  output/GitHub.cpp
  output/GitLab.cpp
  output/Json.cpp
  output/Map.cpp
  output/Sarif.cpp
  output/Statistics.cpp
  output/Text.cpp
  parse/BrokenBodies.cpp
  parse/Cache.cpp
  parse/EditedFileSystem.cpp
  parse/ErrorLog.cpp
  parse/FailureHints.cpp
  parse/Frontend.cpp
  parse/Inputs.cpp
  parse/NvccDialect.cpp
  parse/ParsedUnit.cpp
  parse/Parser.cpp
  parse/SkipBodies.cpp
  parse/SpacedLaunches.cpp
  project/ConfigFile.cpp
  project/Loader.cpp
  project/Project.cpp
  project/TidyConfig.cpp
  python/Interpreter.cpp
  python/Names.cpp
  python/PythonUnits.cpp
  python/Scan.cpp
  LINK cudactxConfiguration cudactxFix cudactxRules cudactxLower cudactxPython
       ${CUDACTX_CLANG_TIDY} cudactxDatabase ${CMAKE_DL_LIBS}
  PRECOMPILE
    <clang/Basic/SourceManager.h> <clang/Tooling/CompilationDatabase.h>
    <llvm/Support/JSON.h> <llvm/Support/VirtualFileSystem.h>)
target_compile_definitions(cudactxRunner PRIVATE
  CUDACTX_VERSION="${PROJECT_VERSION}")
set_property(SOURCE base/Installation.cpp PROPERTY COMPILE_DEFINITIONS
  CUDACTX_STANDALONE=$<BOOL:${CUDACTX_STANDALONE}>
  CUDACTX_LLVM_LIBRARY_DIR="$<$<NOT:$<BOOL:${CUDACTX_STANDALONE}>>:${LLVM_LIBRARY_DIR}>")

add_executable(cudactx Main.cpp)
target_link_libraries(cudactx PRIVATE cudactxRunner)
