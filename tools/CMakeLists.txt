accel_tool(accel-opt accel-opt/accel-opt.cpp LINK AccelRegistration)
accel_tool(accel-translate accel-translate/accel-translate.cpp LINK AccelISADialect)
accel_tool(accel-run accel-run/accel-run.cpp LINK AccelRuntime AccelStaticLLVMSupport)
accel_tool(accel-compile accel-compile/accel-compile.cpp LINK AccelCompiler AccelISADialect)
