accel_library(AccelTosaToAccel USES_MLIR
  ElementwiseOps.cpp
  LayoutOps.cpp
  Normalisations.cpp
  Patterns.cpp
  TensorOps.cpp
  LINK AccelImportBuilder
)
