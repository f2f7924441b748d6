# Installs the manual, and makes the manual page and the shells' completion from
# the runner's --help.

find_program(CUDACTX_AWK awk REQUIRED)

# pip puts what is in this folder under the environment's prefix.
set(share share)
if(SKBUILD)
  set(share ${SKBUILD_DATA_DIR}/share)
endif()

function(cudactx_from_help format folder name)
  set(scripts ${PROJECT_SOURCE_DIR}/packaging/help)
  set(output ${PROJECT_BINARY_DIR}/package/${name})
  add_custom_command(OUTPUT ${output}
    COMMAND cudactx --help > ${output}.txt
    COMMAND ${CUDACTX_AWK} -v version=${PROJECT_VERSION} -f ${scripts}/read.awk
            -f ${scripts}/${format}.awk ${output}.txt > ${output}
    DEPENDS cudactx ${scripts}/read.awk ${scripts}/${format}.awk VERBATIM)
  add_custom_target(cudactx-${format} ALL DEPENDS ${output})
  install(FILES ${output} DESTINATION ${share}/${folder})
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
cudactx_from_help(man man/man1 cudactx.1)
cudactx_from_help(bash bash-completion/completions cudactx)
cudactx_from_help(zsh zsh/site-functions _cudactx)

install(FILES README.md DESTINATION ${share}/doc/cudactx OPTIONAL)
install(DIRECTORY docs DESTINATION ${share}/doc/cudactx)
