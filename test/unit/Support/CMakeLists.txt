accel_unit_test(Support
  TargetTest.cpp
  LINK AccelSupport
)
