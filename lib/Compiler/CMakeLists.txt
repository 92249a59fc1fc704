accel_library(AccelModelReader USES_MLIR
  ModelReader.cpp
  ModelReaderEntry.cpp
  ModelReaderParse.cpp
  ModelReaderShapes.cpp
  LINK AccelDialect AccelHostNesting
)

accel_library(AccelCompiler USES_MLIR
  Compiler.cpp
  Diagnostics.cpp
  HostPrograms.cpp
  Placement.cpp
  LINK AccelImport AccelModelReader AccelPartition AccelRuntime AccelToISA AccelTransforms
)
