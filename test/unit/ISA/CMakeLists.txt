accel_unit_test(ISA ClockTest.cpp NaiveClockTest.cpp ProgramFileTest.cpp LINK AccelISA)
