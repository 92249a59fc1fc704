accel_library(AccelISA
  Ranges.cpp
  Timing.cpp
  LINK AccelSupport
)
