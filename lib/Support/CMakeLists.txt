accel_library(AccelSupport
  ChannelMap.cpp
)
