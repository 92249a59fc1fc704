accel_library(AccelCompiler USES_MLIR
  Compiler.cpp Convert.cpp FloatLayers.cpp HostPrograms.cpp Passes.cpp Search.cpp SearchPasses.cpp
  LINK AccelISADialect AccelModelReader AccelPartition AccelRuntime AccelToISA AccelTransforms
)
