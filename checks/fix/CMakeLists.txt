cudactx_library(cudactxFix
  Fix.cpp Plan.cpp Program.cpp
  plan/Activation.cpp plan/Conversion.cpp plan/Devices.cpp plan/Exits.cpp
  plan/Preconditions.cpp plan/Python.cpp plan/PythonText.cpp
  plan/Statements.cpp plan/Undoing.cpp
  render/Editor.cpp render/Render.cpp
  verify/Patch.cpp verify/Verifier.cpp
  LINK cudactxRules)
target_precompile_headers(cudactxFix REUSE_FROM cudactxModel)
