add_subdirectory(Support)
add_subdirectory(ISA)
add_subdirectory(Dialect/Accel)
add_subdirectory(Registration)
