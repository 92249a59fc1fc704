accel_library(AccelModelReader USES_MLIR
  BatchEntries.cpp
  Diagnostics.cpp
  ModelReader.cpp
  ModelReaderEntry.cpp
  ModelReaderParse.cpp
  ModelReaderShapes.cpp
  ModelReaderVariables.cpp
  LINK AccelDialect AccelHostNesting AccelOnnxToTosa
)

accel_library(AccelCompiler USES_MLIR
  Compiler.cpp
  Convert.cpp
  FloatLayers.cpp
  HostPrograms.cpp
  Placement.cpp
  LINK AccelImport AccelModelReader AccelPartition AccelRuntime AccelToISA AccelToLinalg AccelTransforms
)
