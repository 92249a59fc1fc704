add_subdirectory(Import)
add_subdirectory(LinalgToAccel)
add_subdirectory(TosaToAccel)
add_subdirectory(AccelToISA)
