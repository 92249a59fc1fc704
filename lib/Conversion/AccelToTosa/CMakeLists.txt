accel_library(AccelToTosa USES_MLIR
  AccelToTosa.cpp
  Elementwise.cpp
  Windows.cpp
  LINK AccelExport
)
