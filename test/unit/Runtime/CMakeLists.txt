accel_unit_test(Runtime StatisticsTest.cpp LINK AccelRuntime)
