# The installed tree and the packages of it. The tree has the build's layout,
# bin/ beside lib/, and its parts find each other by relative paths.

set_target_properties(cudactxPlugin PROPERTIES EXPORT_NAME plugin)
install(TARGETS cudactx cudactxPlugin EXPORT cudactxTargets
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS cudactxChecks LIBRARY DESTINATION lib)
if(TARGET cudactx-clangd)
  install(TARGETS cudactx-clangd RUNTIME DESTINATION bin)
  install(FILES packaging/help/cudactx-clangd.1 DESTINATION share/man/man1)
endif()
include(cmake/InstallHelp.cmake)

include(CMakePackageConfigHelpers)
configure_file(cmake/cudactxConfig.cmake.in package/cudactxConfig.cmake @ONLY)
write_basic_package_version_file(package/cudactxConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/cudactxFunctions.cmake
              ${PROJECT_BINARY_DIR}/package/cudactxConfig.cmake
              ${PROJECT_BINARY_DIR}/package/cudactxConfigVersion.cmake
        DESTINATION lib/cmake/cudactx)
install(EXPORT cudactxTargets NAMESPACE cudactx:: DESTINATION lib/cmake/cudactx)

set(CPACK_GENERATOR TGZ)
find_program(CUDACTX_SHLIBDEPS dpkg-shlibdeps)
# A .deb can only depend on an LLVM that came from a .deb.
if(CUDACTX_SHLIBDEPS AND LLVM_LIBRARY_DIR MATCHES "^/usr/lib/")
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/deb/Options.cmake)
set(CPACK_PACKAGE_DESCRIPTION
  "Finds leaked, misused and wrongly destroyed CUDA contexts, and fixes them:
a whole-program checker, a clang-tidy plugin and a language server.")
set(CPACK_PACKAGE_FILE_NAME
  cudactx-${PROJECT_VERSION}-llvm${LLVM_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps does not find: the plugin's host, Clang's own headers, and
# LLVM's library.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
  clang-tidy-${LLVM_VERSION_MAJOR} libclang-common-${LLVM_VERSION_MAJOR}-dev
  libllvm${LLVM_VERSION_MAJOR})
include(CPack)
