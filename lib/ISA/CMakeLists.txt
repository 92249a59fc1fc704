accel_library(AccelISA
  CheckHostStep.cpp
  CheckInstruction.cpp
  Checker.cpp
  Clock.cpp
  ProgramFile.cpp
  Ranges.cpp
  Timing.cpp
  Verifier.cpp
  LINK AccelSupport
)
