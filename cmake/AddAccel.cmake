# How accel's libraries, tools and generated headers are declared.

# Include paths and language level, for accel's code and for its users'.
add_library(AccelHeaders INTERFACE)
target_compile_features(AccelHeaders INTERFACE cxx_std_20)
target_include_directories(AccelHeaders INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_include_directories(AccelHeaders SYSTEM INTERFACE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})

add_custom_target(AccelGeneratedHeaders)

# LLVM Support as archives, for programs that must start quickly. LLVM's own `LLVMSupport` target
# would bring in zlib, zstd and Z3, which accel does not use.
find_package(Threads REQUIRED)
add_library(AccelStaticLLVMSupport INTERFACE)
target_link_libraries(AccelStaticLLVMSupport INTERFACE
  $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle> Threads::Threads ${CMAKE_DL_LIBS})

function(accel_configure target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
    -fno-exceptions -ffp-contract=off -fno-semantic-interposition -fvisibility-inlines-hidden
    $<$<BOOL:${ACCEL_ENABLE_ASSERTIONS}>:-UNDEBUG>)
endfunction()

if(ACCEL_PRECOMPILE_HEADERS)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/Precompiled.cpp" CONTENT "")
  add_library(AccelPrecompiled OBJECT "${PROJECT_BINARY_DIR}/Precompiled.cpp")
  accel_configure(AccelPrecompiled)
  target_link_libraries(AccelPrecompiled PRIVATE AccelHeaders)
  target_precompile_headers(AccelPrecompiled PRIVATE "${CMAKE_CURRENT_LIST_DIR}/Precompiled.h")
endif()

# accel_library(<name> <sources>... [USES_MLIR] [LINK <libraries>...])
#
# A library without USES_MLIR needs LLVM Support alone, and leaves it to the program to link that
# as `AccelStaticLLVMSupport` or as the shared `LLVM`.
function(accel_library name)
  cmake_parse_arguments(ARG "USES_MLIR" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  accel_configure(${name})
  target_link_libraries(${name} PUBLIC AccelHeaders ${ARG_LINK})
  if(ARG_USES_MLIR)
    target_link_libraries(${name} PUBLIC ${accel_mlir_libraries})
    add_dependencies(${name} AccelGeneratedHeaders)
    if(ACCEL_PRECOMPILE_HEADERS)
      target_precompile_headers(${name} REUSE_FROM AccelPrecompiled)
    endif()
  endif()
endfunction()

# accel_tool(<name> <sources>... LINK <libraries>...)
function(accel_tool name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  accel_configure(${name})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
endfunction()

# accel_tablegen(<input.td> <output> <mlir-tblgen options>...), with paths under include/accel.
function(accel_tablegen input output)
  set(source "${PROJECT_SOURCE_DIR}/include/accel/${input}")
  set(result "${PROJECT_BINARY_DIR}/include/accel/${output}")
  cmake_path(GET result PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT "${result}"
    COMMAND "${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen" ${ARGN} ${includes}
            "-I${PROJECT_SOURCE_DIR}/include" "${source}"
            --write-if-changed -o "${result}" -d "${result}.d"
    DEPENDS "${source}"
    DEPFILE "${result}.d")
  string(MAKE_C_IDENTIFIER "AccelGenerate_${output}" target)
  add_custom_target(${target} DEPENDS "${result}")
  add_dependencies(AccelGeneratedHeaders ${target})
endfunction()
