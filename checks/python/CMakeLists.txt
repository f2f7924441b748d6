# The runner carries the script inside it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS parse.py)
file(READ parse.py script)
file(CONFIGURE OUTPUT ParserScript.inc CONTENT "R\"script(@script@)script\"" @ONLY)

cudactx_library(cudactxPython
  Ast.cpp Importer.cpp Program.cpp Signature.cpp
  infer/Calls.cpp infer/Expressions.cpp infer/Imports.cpp infer/Libraries.cpp
  infer/Relevance.cpp infer/Scopes.cpp infer/Statements.cpp
  lower/Calls.cpp lower/Constants.cpp lower/Cuda.cpp lower/Expressions.cpp
  lower/Functions.cpp lower/Imports.cpp lower/Libraries.cpp lower/Modules.cpp
  lower/Regions.cpp lower/Statements.cpp lower/Syntax.cpp lower/Tasks.cpp lower/With.cpp
  LINK cudactxApi cudactxIR
  PRECOMPILE Program.h)
target_include_directories(cudactxPython PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
