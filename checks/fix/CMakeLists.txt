cudactx_library(cudactxFix
  CreateToRetain.cpp Devices.cpp Editor.cpp Exits.cpp Fix.cpp Preconditions.cpp Program.cpp
  Rewrite.cpp Stack.cpp Statements.cpp
  LINK cudactxIR)
