# libFuzzer targets for the readers of untrusted files. They need Clang and a build of their own:
#
#   cmake -S . -B build-fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++-22 -DACCEL_BUILD_FUZZERS=ON \
#     -DCMAKE_CXX_FLAGS="-O1 -g -DNDEBUG -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
#   ninja -C build-fuzz fuzz-Program fuzz-Npy fuzz-Target
#   build-fuzz/bin/fuzz-Program -max_total_time=1200 FOLDER
#
# Seed each folder with small files of its kind. For programs, assemble
# test/lit/Dialect/AccelISA/round-trip.mlir, which has every instruction.
foreach(reader Npy Program Target)
  accel_tool(fuzz-${reader} ${reader}Fuzzer.cpp LINK AccelRuntime AccelStaticLLVMSupport)
  target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer)
endforeach()
