accel_unit_test(Interpreter
  Bench.cpp
  RandomTest.cpp
  Reference.cpp
  LINK AccelInterpreter
)
