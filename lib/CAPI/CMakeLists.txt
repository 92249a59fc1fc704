# The runtime for C, as a shared library that stands alone and exports nothing but its API.
add_library(AccelCAPIRuntime SHARED Runtime.cpp)
accel_configure(AccelCAPIRuntime)
set_target_properties(AccelCAPIRuntime PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(AccelCAPIRuntime PRIVATE AccelRuntime AccelStaticLLVMSupport)
target_link_options(AccelCAPIRuntime PRIVATE LINKER:--exclude-libs,ALL)
target_include_directories(AccelCAPIRuntime INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
