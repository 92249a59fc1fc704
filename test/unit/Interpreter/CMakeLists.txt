accel_unit_test(Interpreter
  ArithmeticTest.cpp
  Bench.cpp
  CheckTest.cpp
  HostTest.cpp
  MachineTest.cpp
  RandomTest.cpp
  Reference.cpp
  LINK AccelInterpreter
)
