# The tree of the standalone archive and of the wheel: the runner, and Clang's
# own headers beside it.

install(TARGETS cudactx RUNTIME DESTINATION bin)
include(cmake/InstallHelp.cmake)

set(headers clang/${LLVM_VERSION_MAJOR}/include)
file(REAL_PATH ${LLVM_LIBRARY_DIR}/${headers} source)
if(NOT EXISTS ${source}/stddef.h)
  cudactx_missing("Clang's own headers" ${LLVM_VERSION_MAJOR})
endif()
# One by one, since some are links to files elsewhere, as conda-forge's omp.h is.
file(GLOB_RECURSE names RELATIVE ${source} ${source}/*)
foreach(name IN LISTS names)
  file(REAL_PATH ${source}/${name} header)
  install(FILES ${header} DESTINATION lib/${headers} RENAME ${name})
endforeach()
