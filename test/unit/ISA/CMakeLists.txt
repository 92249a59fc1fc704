accel_unit_test(ISA ClockTest.cpp LimitsTest.cpp NaiveClockTest.cpp ProgramFileTest.cpp LINK AccelISA)
