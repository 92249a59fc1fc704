accel_library(AccelOnnxToTosa USES_MLIR
  Builder.cpp
  Convs.cpp
  Elementwise.cpp
  Indexing.cpp
  IntegerLayers.cpp
  Moves.cpp
  Node.cpp
  OnnxToTosa.cpp
  Pools.cpp
  Products.cpp
  Quantization.cpp
  Recurrent.cpp
  Reductions.cpp
  Resize.cpp
  LINK AccelToTosa
)
