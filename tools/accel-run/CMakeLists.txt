accel_tool(accel-run accel-run.cpp LINK AccelRuntime AccelStaticLLVMSupport)
