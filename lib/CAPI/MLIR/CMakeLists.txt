# The shared MLIR lacks MLIR's own C API, and its `MLIRCAPIIR` target would bring in a second MLIR.
accel_library(AccelCAPI USES_MLIR
  Registration.cpp
  LINK AccelRegistration $<TARGET_FILE:MLIRCAPIIR>
)
