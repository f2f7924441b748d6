# Each row of Checks.def names one source file.
set(registry ${PROJECT_SOURCE_DIR}/checks/support/Checks.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${registry})
file(STRINGS ${registry} checks REGEX "^CHECK\\(")
list(TRANSFORM checks REPLACE "^CHECK\\(([A-Za-z]+),.*" "checks/\\1Check.cpp")

cudactx_library(cudactxRules
  ${checks}
  Analyze.cpp
  DiagnosticBuilder.cpp
  DiagnosticNames.cpp
  Explain.cpp
  Families.cpp
  Filter.cpp
  FixRequests.cpp
  FreeFunctions.cpp
  LateUses.cpp
  Leaks.cpp
  Lending.cpp
  Lifetimes.cpp
  PythonExits.cpp
  Relations.cpp
  RuntimeStarts.cpp
  Selection.cpp
  Sharing.cpp
  Teardowns.cpp
  LINK cudactxContracts)
target_precompile_headers(cudactxRules REUSE_FROM cudactxModel)
