if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "accel's kernels use Clang's vector types: configure with clang++")
endif()

set(levels Kernels/Avx2.cpp Kernels/Avx512.cpp Kernels/Neon.cpp Kernels/Portable.cpp)
accel_library(AccelInterpreter
  ${levels}
  AxisPlan.cpp
  Batch.cpp
  Buffer.cpp
  Channel.cpp
  Decoder.cpp
  Executor.cpp
  Host.cpp
  LaneTracker.cpp
  Liveness.cpp
  Machine.cpp
  Memories.cpp
  Overflow.cpp
  ParallelRun.cpp
  Repeats.cpp
  RowRules.cpp
  Schedule.cpp
  SimdLevel.cpp
  Threads.cpp
  Transfers.cpp
  View.cpp
  LINK AccelISA Threads::Threads
)
# Vectors wider than the host's registers never leave their own file, so their ABI is no concern.
set_source_files_properties(${levels} PROPERTIES COMPILE_OPTIONS "-fwrapv;-Wno-psabi")
