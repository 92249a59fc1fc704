accel_library(AccelToISA USES_MLIR
  AccelToISA.cpp
  ChannelMaps.cpp
  DescribeLayers.cpp
  GraphBuilder.cpp
  HostSteps.cpp
  Layers.cpp
  Legalize.cpp
  Matrices.cpp
  PixelMoves.cpp
  Reductions.cpp
  Signature.cpp
  LINK AccelDialect AccelHostOutline AccelSchedule
)
