accel_library(AccelRegistration USES_MLIR Pipelines.cpp Registration.cpp LINK AccelCompiler)
