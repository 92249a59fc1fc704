accel_library(AccelCompiler USES_MLIR
  Compiler.cpp Convert.cpp FloatLayers.cpp Passes.cpp Search.cpp SearchPasses.cpp
  LINK AccelExpand AccelISADialect AccelModelReader AccelPartition AccelRuntime AccelToISA AccelTransforms
)
