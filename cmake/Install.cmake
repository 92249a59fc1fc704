# Installs the tools, the libraries and the headers, and the package for `find_package(Accel)`.
# A library AccelX is `Accel::X` there, and the same after `add_subdirectory`.
include(CMakePackageConfigHelpers)

function(accel_targets_under folder result)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    accel_targets_under("${inner}" more)
    list(APPEND targets ${more})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

accel_targets_under(lib libraries)
list(APPEND libraries AccelHeaders AccelStaticLLVMSupport)
foreach(library IN LISTS libraries)
  string(REGEX REPLACE "^Accel" "" name ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
  add_library(Accel::${name} ALIAS ${library})
endforeach()

set(tools "")
if(NOT ACCEL_PASSES_ONLY)
  accel_targets_under(tools tools)
endif()
foreach(tool IN LISTS tools)
  add_executable(Accel::${tool} ALIAS ${tool})
endforeach()

if(SKBUILD)
  include("${CMAKE_CURRENT_LIST_DIR}/InstallWheel.cmake")
  return()
endif()

# The runtime looks for its host library in `lib`, so that name holds on every system.
set_target_properties(${libraries} ${tools} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${libraries} ${tools} EXPORT Accel
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib
  INCLUDES DESTINATION include)
install(DIRECTORY include "${PROJECT_BINARY_DIR}/include" DESTINATION .
  FILES_MATCHING PATTERN *.h PATTERN *.h.inc PATTERN *.td PATTERN CMakeFiles EXCLUDE)

install(EXPORT Accel NAMESPACE Accel:: FILE AccelTargets.cmake DESTINATION lib/cmake/Accel)
configure_file(cmake/AccelConfig.cmake.in AccelConfig.cmake @ONLY)
write_basic_package_version_file(AccelConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/AccelConfig.cmake" "${PROJECT_BINARY_DIR}/AccelConfigVersion.cmake"
  DESTINATION lib/cmake/Accel)
