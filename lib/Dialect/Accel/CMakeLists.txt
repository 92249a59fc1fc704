accel_library(AccelDialect USES_MLIR
  Constants.cpp
  Dialect.cpp
  Folders.cpp
  Fusion.cpp
  HostSide.cpp
  Queries.cpp
  Verifiers.cpp
  LINK AccelSupport
)
