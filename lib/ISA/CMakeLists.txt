accel_library(AccelISA
  CheckHostStep.cpp
  CheckInstruction.cpp
  Checker.cpp
  Clock.cpp
  ProgramFile.cpp
  Ranges.cpp
  Reference.cpp
  Timing.cpp
  Verifier.cpp
  LINK AccelSupport
)
