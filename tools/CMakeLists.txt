accel_tool(accel-opt accel-opt/accel-opt.cpp LINK AccelRegistration)
