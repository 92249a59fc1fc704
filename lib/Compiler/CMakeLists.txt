accel_library(AccelModelReader USES_MLIR
  ModelReader.cpp
  ModelReaderEntry.cpp
  ModelReaderParse.cpp
  ModelReaderShapes.cpp
  LINK AccelDialect
)
