accel_library(AccelPartition USES_MLIR
  Apply.cpp
  Costs.cpp
  Halos.cpp
  Network.cpp
  Parts.cpp
  Pass.cpp
  Plan.cpp
  Shares.cpp
  LINK AccelDialect AccelImport AccelISA
)
