add_subdirectory(Import)
add_subdirectory(TosaToAccel)
