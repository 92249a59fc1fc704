# libFuzzer targets for the readers of untrusted files. `./dev fuzz` builds and runs them.
foreach(library Interpreter ISA Runtime Support)
  target_compile_options(Accel${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
foreach(reader Npy Program Target)
  accel_tool(fuzz-${reader} ${reader}Fuzzer.cpp LINK AccelRuntime AccelStaticLLVMSupport)
  target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer -static-libsan)
endforeach()
target_sources(fuzz-Program PRIVATE ProgramMutator.cpp)
