#!/usr/bin/env bash
# Cross-compiles the interpreter's unit tests for AArch64, and runs them under QEMU.
#
# For Debian on x86-64, after ./dev build. Needs the packages qemu-user and
# libstdc++-12-dev-arm64-cross. Arguments go to GoogleTest.
set -euo pipefail
shopt -s extglob

root=$(cd "$(dirname "$0")/.." && pwd)
work=$root/build/neon
llvm=$work/llvm/usr/lib/llvm-22
gtest=/usr/src/googletest
cxx=(clang++-22 --target=aarch64-linux-gnu)
mkdir -p "$work/lists/partial" "$work/objects"
cd "$work"

# LLVM Support for AArch64, unpacked here so that the system's packages stay as they are.
if [[ ! -d $llvm ]]; then
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
       -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
  "${apt[@]}" update
  "${apt[@]}" download llvm-22-dev:arm64
  dpkg-deb --extract llvm-22-dev_*_arm64.deb llvm
fi

rm -f objects/*
for source in "$root"/lib/Interpreter/{,Kernels/}*.cpp "$root"/test/unit/Interpreter/*.cpp \
  "$root"/lib/ISA/{Check*,Ranges,Timing,Verifier}.cpp "$root"/lib/Support/!(BackEndProfile|Tool).cpp \
  "$gtest"/googletest/src/gtest{-all,_main}.cc "$gtest/googlemock/src/gmock-all.cc"; do
  ccache "${cxx[@]}" -std=c++20 -O2 -DNDEBUG -fno-exceptions -ffp-contract=off -fwrapv \
    -ffunction-sections -I "$root/include" -isystem "$llvm/include" \
    -isystem "$gtest/googletest" -isystem "$gtest/googletest/include" \
    -isystem "$gtest/googlemock" -isystem "$gtest/googlemock/include" \
    -c "$source" -o "objects/$(basename "$(dirname "$source")")-$(basename "$source").o"
done
"${cxx[@]}" -fuse-ld=lld-22 -Wl,--gc-sections objects/*.o "$llvm"/lib/libLLVM{Support,Demangle}.a \
  -o test-Interpreter

qemu-aarch64 -cpu max -L /usr/aarch64-linux-gnu ./test-Interpreter "$@"
