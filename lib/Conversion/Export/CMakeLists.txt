accel_library(AccelExport USES_MLIR
  Arithmetic.cpp
  Lowerings.cpp
  PartGroups.cpp
  Patterns.cpp
  Preparations.cpp
  Rearrangements.cpp
  LINK AccelDialect AccelImport
)
