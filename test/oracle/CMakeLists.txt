# The oracle compiles its model itself. This shows it to clang-tidy and clangd.
file(GLOB model CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/oracle/model/*.cpp)
add_library(cudactxOracleModel OBJECT EXCLUDE_FROM_ALL ${model})
target_include_directories(cudactxOracleModel PRIVATE
  ${PROJECT_SOURCE_DIR}/tools/oracle/include)
target_compile_definitions(cudactxOracleModel PRIVATE ORACLE_RUN)
