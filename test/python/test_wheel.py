"""The package, installed in a clean environment away from the checkout.

A wheel is a second build of everything, so this runs only when ACCEL_INSTALL names something for pip
to install: a wheel, or git+file:///path/to/accel.
"""

import os
import re
import sys

import numpy as np
import pytest

from support import tools
from support.models import assert_outputs

pytestmark = pytest.mark.skipif("ACCEL_INSTALL" not in os.environ, reason="ACCEL_INSTALL is not set")

DEMO = tools.ROOT / "tools/demo"
HOST_OP = """
import pathlib, accel, numpy
program = accel.compile('''func.func @main(%x: tensor<1x3xf32>) -> tensor<1xi32> {
  %y = tosa.argmax %x {axis = 1 : i32} : (tensor<1x3xf32>) -> tensor<1xi32>
  return %y : tensor<1xi32>
}''')
assert program(numpy.float32([[1, 5, 2]])) == [1]
print(pathlib.Path("/proc/self/maps").read_text())
"""


def test_the_installed_package_stands_alone(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    tools.run(sys.executable, "-m", "venv", tmp_path / "env")

    def run(command, *arguments):
        return tools.run(tmp_path / "env/bin" / command, *arguments, cwd=tmp_path).stdout

    run("pip", "install", os.environ["ACCEL_INSTALL"])
    run("accel", "run", DEMO / "digits.mlir", f"--input={DEMO}/images.npy", "--output=one-step.npy")
    run("accel-compile", DEMO / "digits.mlir", "-o", "digits.accel")
    run("accel-run", "digits.accel", f"--input={DEMO}/images.npy", "--output=two-steps.npy")
    for name in ("one-step.npy", "two-steps.npy"):
        assert_outputs([np.load(tmp_path / name)], [np.load(DEMO / "logits.npy")])

    loaded = set(re.findall(r"/\S+\.so\S*", run("python", "-c", HOST_OP)))
    theirs = [path for path in loaded if re.search("MLIR|LLVM|z3|xml2|icu|edit", path)]
    assert theirs
    assert all(path.startswith(str(tmp_path)) for path in theirs)
