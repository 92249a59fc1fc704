accel_unit_test(ISA BinaryTest.cpp ClockTest.cpp LimitsTest.cpp NaiveClockTest.cpp ProgramFileTest.cpp LINK AccelISA)
