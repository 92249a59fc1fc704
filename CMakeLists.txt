cmake_minimum_required(VERSION 3.25)
project(Accel VERSION 0.1.0 LANGUAGES C CXX)

option(ACCEL_BUILD_TESTS "Build accel's tests" ${PROJECT_IS_TOP_LEVEL})
option(ACCEL_BUILD_FUZZERS "Build the libFuzzer targets in test/fuzz" OFF)
option(ACCEL_PRECOMPILE_HEADERS "Parse MLIR's headers once for all libraries" OFF)

find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/AddAccel.cmake)

add_subdirectory(include/accel)
add_subdirectory(lib)
add_subdirectory(tools)
if(ACCEL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
