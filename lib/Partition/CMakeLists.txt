accel_library(AccelPartition USES_MLIR
  Apply.cpp
  Costs.cpp
  Halos.cpp
  Network.cpp
  Parts.cpp
  Plan.cpp
  Shares.cpp
  LINK AccelDialect AccelTarget
)
