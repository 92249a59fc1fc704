accel_library(AccelLinalgToAccel USES_MLIR
  Contractions.cpp
  Elementwise.cpp
  FixedPoint.cpp
  Grid.cpp
  KnownValues.cpp
  LinalgToAccel.cpp
  Loops.cpp
  Magnitudes.cpp
  Reductions.cpp
  ScalarArithmetic.cpp
  ScalarOps.cpp
  Tables.cpp
  TensorOps.cpp
  LINK AccelImportBuilder
)
