cmake_minimum_required(VERSION 3.20)
project(cudactx VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)

add_subdirectory(checks)
