accel_library(AccelNesting USES_MLIR Nesting.cpp)
accel_library(AccelModelReader USES_MLIR
  BatchEntries.cpp Diagnostics.cpp Entry.cpp ModelReader.cpp Parse.cpp Shapes.cpp Variables.cpp
  LINK AccelDialect AccelNesting AccelOnnxToTosa
)
