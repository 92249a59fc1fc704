accel_library(AccelSupport
  ChannelMap.cpp
  ConvLanes.cpp
  Relayout.cpp
  StridedCopy.cpp
  OutputFiles.cpp
  Target.cpp
  TargetFile.cpp
  TargetKeys.cpp
  Text.cpp
  Tool.cpp
)
set_property(SOURCE Tool.cpp PROPERTY COMPILE_DEFINITIONS ACCEL_VERSION="${PROJECT_VERSION}")
