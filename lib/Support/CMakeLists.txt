file(GLOB profiles CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/profiles/*.yaml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profiles})
set(entries "")
foreach(path IN LISTS profiles)
  cmake_path(GET path STEM name)
  file(READ "${path}" text)
  string(APPEND entries "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT BuiltInProfiles.inc CONTENT "@entries@" @ONLY)

accel_library(AccelSupport
  BackEndProfile.cpp
  ChannelMap.cpp
  ConvLanes.cpp
  Operations.cpp
  Relayout.cpp
  StridedCopy.cpp
  OutputFiles.cpp
  Target.cpp
  TargetFile.cpp
  TargetKeys.cpp
  Text.cpp
  Tool.cpp
)
set_property(SOURCE Tool.cpp PROPERTY COMPILE_DEFINITIONS ACCEL_VERSION="${PROJECT_VERSION}")
target_include_directories(AccelSupport PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
