accel_library(AccelTarget CostModel.cpp LINK AccelISA)
