accel_library(AccelDialect USES_MLIR
  Constants.cpp
  ConvForms.cpp
  Dialect.cpp
  Folders.cpp
  Fusion.cpp
  HostSide.cpp
  Interfaces.cpp
  Normalizations.cpp
  Queries.cpp
  Trips.cpp
  Verifiers.cpp
  LINK AccelSupport
)
