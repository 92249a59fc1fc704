cmake_minimum_required(VERSION 3.25)
project(NpuCompiler LANGUAGES C CXX)

if(DEFINED ACCEL_SOURCE)
  add_subdirectory("${ACCEL_SOURCE}" accel EXCLUDE_FROM_ALL)
else()
  find_package(Accel 0.1 REQUIRED CONFIG)
endif()

add_executable(npu-compile npu-compile.cpp)
target_link_libraries(npu-compile PRIVATE Accel::Transforms Accel::ToLinalg)

add_executable(from-c from-c.c)
target_link_libraries(from-c PRIVATE Accel::CAPI Accel::CAPIRuntime)
