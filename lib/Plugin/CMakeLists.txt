add_library(AccelPlugin MODULE Plugin.cpp)
accel_configure(AccelPlugin)
target_link_libraries(AccelPlugin PRIVATE AccelRegistration)
