# The shared MLIR lacks MLIR's own C API, and its `MLIRCAPIIR` target would bring in a second MLIR.
accel_library(AccelCAPI USES_MLIR
  Compiler.cpp
  Registration.cpp
  LINK AccelCompiler AccelRegistration $<TARGET_FILE:MLIRCAPIIR>
)
