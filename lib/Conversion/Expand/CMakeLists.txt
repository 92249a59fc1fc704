accel_library(AccelExpand USES_MLIR Expand.cpp LaneMoves.cpp Reductions.cpp Straighten.cpp Tabulate.cpp
  LINK AccelImportBuilder
)
