# Each folder here is one GoogleTest program, built as bin/test-<folder>.
function(accel_unit_test name)
  accel_tool(test-${name} ${ARGN} GTest::gmock GTest::gtest_main LLVM)
  add_test(NAME ${name} COMMAND test-${name})
  set_property(GLOBAL APPEND PROPERTY ACCEL_UNIT_TESTS test-${name})
endfunction()

add_subdirectory(Compiler)
add_subdirectory(Interpreter)
add_subdirectory(ISA)
add_subdirectory(Support)
add_subdirectory(Runtime)
add_subdirectory(Transforms)
