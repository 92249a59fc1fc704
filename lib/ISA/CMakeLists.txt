accel_library(AccelISA
  Binary.cpp
  BinaryFolder.cpp
  BinaryLayout.cpp
  CheckHostStep.cpp
  CheckInstruction.cpp
  Checker.cpp
  Clock.cpp
  Floor.cpp
  ProgramFile.cpp
  Ranges.cpp
  Reference.cpp
  ScratchpadPorts.cpp
  Timing.cpp
  Traffic.cpp
  Verifier.cpp
  LINK AccelSupport
)
