accel_library(AccelSupport
  ChannelMap.cpp
  ConvLanes.cpp
  Relayout.cpp
  StridedCopy.cpp
)
