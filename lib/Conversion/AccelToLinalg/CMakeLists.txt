accel_library(AccelToLinalg USES_MLIR
  AccelToLinalg.cpp
  Scalars.cpp
  LINK AccelExport
)
