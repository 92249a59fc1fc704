accel_library(AccelRuntime
  Activity.cpp
  Array.cpp
  Batch.cpp
  Energy.cpp
  HostSegments.cpp
  Inspection.cpp
  Npy.cpp
  PrintStatistics.cpp
  Session.cpp
  Statistics.cpp
  LINK AccelInterpreter AccelISA ${CMAKE_DL_LIBS}
)
