accel_library(AccelHostLowering USES_MLIR
  Lowering/AllowList.cpp Lowering/Checks.cpp Lowering/LowerTosa.cpp Lowering/Lowering.cpp
  LINK AccelDialect AccelNesting
)
accel_library(AccelHostOutline USES_MLIR Outline/Outline.cpp Outline/Price.cpp Outline/Segments.cpp
  LINK AccelHostLowering
)
accel_library(AccelHostExecutable USES_MLIR JIT/Executable.cpp JIT/Heap.cpp
  LINK AccelHostLowering MLIRExecutionEngineShared
)

# The runtime loads this on demand.
add_library(AccelHost MODULE JIT/HostInterface.cpp)
accel_configure(AccelHost)
target_link_libraries(AccelHost PRIVATE AccelHostExecutable)
target_link_options(AccelHost PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
