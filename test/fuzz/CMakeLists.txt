# A libFuzzer program for the parsers that the project wrote.
if(CUDACTX_FUZZ)
  add_executable(cudactx-fuzz Fuzzer.cpp)
  target_link_libraries(cudactx-fuzz PRIVATE cudactxRunner)
  target_link_options(cudactx-fuzz PRIVATE -fsanitize=fuzzer)
endif()
