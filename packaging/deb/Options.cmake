# CPack reads this for each kind of package, when it makes it.

if(CPACK_GENERATOR STREQUAL DEB)
  # Debian's tools take the packager from these variables.
  set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The cudactx developers")
  if(DEFINED ENV{DEBFULLNAME})
    set(CPACK_DEBIAN_PACKAGE_MAINTAINER "$ENV{DEBFULLNAME}")
  endif()
  if(DEFINED ENV{DEBEMAIL})
    string(APPEND CPACK_DEBIAN_PACKAGE_MAINTAINER " <$ENV{DEBEMAIL}>")
  endif()
  set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/Policy.cmake)
endif()
