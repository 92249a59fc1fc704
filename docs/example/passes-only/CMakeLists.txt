cmake_minimum_required(VERSION 3.25)
project(MyOpt LANGUAGES C CXX)

find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)

set(ACCEL_PASSES_ONLY ON)
set(ACCEL_STATIC_MLIR ON)
add_subdirectory(../../.. accel EXCLUDE_FROM_ALL)

add_executable(my-opt my-opt.cpp)
target_link_libraries(my-opt PRIVATE Accel::Transforms MLIRMLProgramDialect MLIROptLib)
