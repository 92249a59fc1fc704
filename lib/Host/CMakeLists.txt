accel_library(AccelHostNesting USES_MLIR Nesting.cpp)

accel_library(AccelHostLowering USES_MLIR
  AllowList.cpp
  Checks.cpp
  LowerTosa.cpp
  Lowering.cpp
  LINK AccelDialect AccelHostNesting
)

accel_library(AccelHostOutline USES_MLIR
  Outline.cpp
  Segments.cpp
  LINK AccelHostLowering AccelNormalizations
)

accel_library(AccelHostExecutable USES_MLIR Executable.cpp Heap.cpp
  LINK AccelHostLowering MLIRExecutionEngineShared
)

# The runtime loads this on demand.
add_library(AccelHost MODULE HostInterface.cpp)
accel_configure(AccelHost)
target_link_libraries(AccelHost PRIVATE AccelHostExecutable)
target_link_options(AccelHost PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
