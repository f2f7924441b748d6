# Arranges the installed tree as Debian's policy asks, before CPack packs it.

set(usr ${CPACK_TEMPORARY_DIRECTORY}/usr)

# Plugins go in a folder of their own, two deep, or CPack would call ldconfig for
# them. The link keeps the documented path.
file(GLOB plugins RELATIVE ${usr}/lib ${usr}/lib/*.so)
file(MAKE_DIRECTORY ${usr}/lib/cudactx/plugin)
foreach(plugin IN LISTS plugins)
  file(RENAME ${usr}/lib/${plugin} ${usr}/lib/cudactx/plugin/${plugin})
endforeach()
file(CREATE_LINK cudactx/plugin/libcudactx.so ${usr}/lib/libcudactx.so SYMBOLIC)

file(RENAME ${usr}/share/zsh/site-functions ${usr}/share/zsh/vendor-completions)

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${usr}/share/doc/cudactx/changelog
  "cudactx (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
  "  * Version ${CPACK_PACKAGE_VERSION}.\n\n"
  " -- ${CPACK_DEBIAN_PACKAGE_MAINTAINER}  ${date}\n")

file(GLOB pages ${usr}/share/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} ${usr}/share/doc/cudactx/changelog
                COMMAND_ERROR_IS_FATAL ANY)
