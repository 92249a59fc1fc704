find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The package as a wheel lays it out, made of links: put this folder's build tree on Python's path.
set(package "${CMAKE_CURRENT_BINARY_DIR}/accel")
file(MAKE_DIRECTORY "${package}")
file(GLOB sources CONFIGURE_DEPENDS accel/*)
list(FILTER sources EXCLUDE REGEX __pycache__)
foreach(path IN LISTS sources CMAKE_RUNTIME_OUTPUT_DIRECTORY CMAKE_LIBRARY_OUTPUT_DIRECTORY)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK "${path}" "${package}/${name}" SYMBOLIC)
endforeach()

nanobind_add_module(AccelPython NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS
  native/Compiler.cpp native/Module.cpp native/Session.cpp)
set_target_properties(AccelPython PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
target_compile_definitions(AccelPython PRIVATE ACCEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(AccelPython PRIVATE AccelCompiler AccelRuntime)
target_link_options(AccelPython PRIVATE LINKER:--exclude-libs,ALL)
add_dependencies(AccelPython AccelHost)
