# Installs the native part of the Python package: the extension, the tools, and every shared library
# that they need beyond the C and C++ runtimes. So the wheel needs no MLIR on the system.
set(binaries AccelPython AccelHost ${tools})
set_target_properties(${binaries} PROPERTIES INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/../lib")
foreach(binary IN LISTS binaries)
  # Unlike a RUNPATH, an RPATH also serves the libraries that a library needs.
  target_link_options(${binary} PRIVATE LINKER:--disable-new-dtags)
endforeach()

install(TARGETS AccelPython LIBRARY DESTINATION accel)
install(TARGETS AccelHost ${tools} RUNTIME DESTINATION accel/bin LIBRARY DESTINATION accel/lib)
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES
    MODULES "$<TARGET_FILE:AccelPython>" "$<TARGET_FILE:AccelHost>"
    RESOLVED_DEPENDENCIES_VAR needed
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+)\\.so")
  foreach(library IN LISTS needed)
    # A wheel holds no links, so each library is copied under the name by which it is needed.
    cmake_path(GET library FILENAME name)
    file(COPY_FILE "${library}" "${CMAKE_INSTALL_PREFIX}/accel/lib/${name}")
  endforeach()
]])
