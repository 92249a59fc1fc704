accel_unit_test(Compiler CostModelTest.cpp LINK AccelCompiler)
