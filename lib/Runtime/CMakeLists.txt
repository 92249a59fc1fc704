accel_library(AccelRuntime
  Activity.cpp
  Array.cpp
  Batch.cpp
  Energy.cpp
  Floats.cpp
  HostSegments.cpp
  HostTime.cpp
  Inspection.cpp
  Npy.cpp
  PrintStatistics.cpp
  Report/Advice.cpp
  Report/Report.cpp
  Session.cpp
  Statistics.cpp
  LINK AccelInterpreter AccelISA ${CMAKE_DL_LIBS}
)

# The report's page as a C++ string, with each other file in place of its name between at signs.
block()
  foreach(name report.html style.css elements.js charts.js report.js)
    file(READ Report/${name} ${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Report/${name})
  endforeach()
  string(CONFIGURE "${report.html}" page @ONLY)
  file(CONFIGURE OUTPUT ReportPage.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
endblock()
target_include_directories(AccelRuntime PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
