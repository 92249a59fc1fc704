accel_library(AccelPartition USES_MLIR
  Apply.cpp
  CoreSets.cpp
  Costs.cpp
  Halos.cpp
  Network.cpp
  Parts.cpp
  Plan.cpp
  Shares.cpp
  LINK AccelDialect AccelTarget
)
