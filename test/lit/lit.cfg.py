"""Runs the .mlir and .test files here with the tools of the build tree and of LLVM."""

import os
from pathlib import Path

import lit.formats

root = Path(__file__).parents[2]
build = Path(os.environ.get("ACCEL_BUILD_DIR", root / "build")).resolve()
llvm = Path(os.environ.get("LLVM_ROOT", "/usr/lib/llvm-22"))

config.name = "accel"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(build / "test/lit")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), str(llvm / "bin"), os.environ["PATH"]])
config.substitutions += [("%{root}", str(root)), ("%{build}", str(build))]
