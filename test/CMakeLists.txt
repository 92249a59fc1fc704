find_package(GTest REQUIRED)
add_subdirectory(unit)
if(ACCEL_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()

# The unit tests and the lit tests. It needs `lit` on the path.
get_property(accel_unit_tests GLOBAL PROPERTY ACCEL_UNIT_TESTS)
add_custom_target(check-accel
  COMMAND "${CMAKE_CTEST_COMMAND}" --test-dir "${PROJECT_BINARY_DIR}" --output-on-failure
  COMMAND "${CMAKE_COMMAND}" -E env "ACCEL_BUILD_DIR=${PROJECT_BINARY_DIR}" "LLVM_ROOT=${LLVM_INSTALL_PREFIX}"
          lit -sv "${CMAKE_CURRENT_SOURCE_DIR}/lit"
  DEPENDS ${accel_unit_tests} accel-compile accel-diff accel-opt accel-run accel-translate AccelPlugin
  USES_TERMINAL)
