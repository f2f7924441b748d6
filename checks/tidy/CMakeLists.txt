cudactx_library(cudactxConfiguration Configuration.cpp LINK cudactxApi)

# Objects, since nothing refers to the module: it registers itself.
add_library(cudactxTidy OBJECT
  CompileErrors.cpp LocationRemap.cpp TidyModule.cpp TidyReporter.cpp
  UnitAnalysis.cpp)
target_link_libraries(cudactxTidy PUBLIC
  cudactxConfiguration cudactxFix cudactxRules cudactxLower cudactxIR)

# It links no library of LLVM's: clang-tidy has them all.
add_library(cudactxChecks MODULE)
target_link_libraries(cudactxChecks PRIVATE cudactxTidy)
set_target_properties(cudactxChecks PROPERTIES
  OUTPUT_NAME cudactx-checks-${LLVM_VERSION_MAJOR})

add_library(cudactxPlugin MODULE Loader.cpp)
target_link_libraries(cudactxPlugin PRIVATE cudactxFlags ${CMAKE_DL_LIBS})
target_compile_definitions(cudactxPlugin PRIVATE
  CUDACTX_LLVM_MAJOR=${LLVM_VERSION_MAJOR}
  CUDACTX_CHECKS_LIBRARY="$<TARGET_FILE_NAME:cudactxChecks>")
set_target_properties(cudactxPlugin PROPERTIES OUTPUT_NAME cudactx)
add_dependencies(cudactxPlugin cudactxChecks)
