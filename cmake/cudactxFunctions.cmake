# What a project that uses cudactx can call, through find_package or
# FetchContent.

# cudactx_add_check(NAME [ALL] [DEPENDS TARGET...] [OPTIONS ARGUMENT...])
#
# Adds the target NAME, which checks every C, C++ and CUDA source of the project
# as one program, and fails on any finding. ALL makes it part of the default
# build. DEPENDS names the targets that generate sources or headers. OPTIONS go
# to cudactx, which runs in the current source directory.
function(cudactx_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "" "DEPENDS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "cudactx_add_check: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "cudactx_add_check: the ${CMAKE_GENERATOR} generator "
      "writes no compile_commands.json; use Ninja or Makefiles")
  endif()

  set(all)
  if(arg_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all}
    COMMAND cudactx::cudactx -p "${CMAKE_BINARY_DIR}" ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Checking CUDA contexts"
    USES_TERMINAL VERBATIM)
  if(arg_DEPENDS)
    add_dependencies(${name} ${arg_DEPENDS})
  endif()

  # Deferred, so that it covers the targets that are added after this call.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
                 CALL _cudactx_export_commands "${CMAKE_SOURCE_DIR}")
endfunction()

function(_cudactx_export_commands directory)
  if(directory STREQUAL "${cudactx_SOURCE_DIR}")
    return()
  endif()
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _cudactx_export_commands("${child}")
  endforeach()
endfunction()
