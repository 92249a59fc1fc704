accel_unit_test(Support
  ChannelMapTest.cpp
  ConvLanesTest.cpp
  RelayoutTest.cpp
  TargetTest.cpp
  LINK AccelSupport
)
