"""A model with over 2 GiB of weights compiles and runs, within the bounds on memory."""

import os
import shutil
import subprocess

import numpy as np
import pytest

from support import tools

WIDTH, OUTPUTS, CLASSES = 16384, 33800, 10
MB = 10**6


def dense(x, w, y, inputs, outputs):
    weights, bias = f"tensor<{outputs}x1x1x{inputs}xf32>", f"tensor<{outputs}xf32>"
    return f"""
      %{w} = arith.constant dense_resource<{w}> : {weights}
      %{w}_bias = arith.constant dense<0.0> : {bias}
      %{y} = tosa.conv2d %{x}, %{w}, %{w}_bias, %zero, %zero {{acc_type = f32, dilation = array<i64: 1, 1>,
          pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}}
          : (tensor<1x1x1x{inputs}xf32>, {weights}, {bias}, tensor<1xf32>, tensor<1xf32>)
          -> tensor<1x1x1x{outputs}xf32>"""


def write_model(path, x, rng):
    """Write two dense layers, and give both results. Small integers make every sum exact."""
    results = f"tensor<1x1x1x{OUTPUTS}xf32>, tensor<1x1x1x{CLASSES}xf32>"
    text = f"""func.func @main(%x: tensor<1x1x1x{WIDTH}xf32>) -> ({results}) {{
      %zero = arith.constant dense<0.0> : tensor<1xf32>
      {dense("x", "first", "h", WIDTH, OUTPUTS)}
      {dense("h", "second", "y", OUTPUTS, CLASSES)}
      return %h, %y : {results}
    }}
    {{-# dialect_resources: {{builtin: {{"""

    def write_blob(name, rows, vector):
        file.write(f'{name}: "0x04000000')
        sums = []
        for first in range(0, rows, 256):
            weights = rng.integers(-1, 2, (min(256, rows - first), len(vector)), "int8").astype("float32")
            file.write(weights.data.hex())
            sums.append(weights @ vector)
        file.write('"')
        return np.concatenate(sums)

    with path.open("w") as file:
        file.write(text)
        h = write_blob("first", OUTPUTS, x)
        file.write(", ")
        y = write_blob("second", CLASSES, h)
        file.write("}} #-}\n")
    return h, y


def peak_bytes(tool, *arguments, cwd):
    with subprocess.Popen([tools.BUILD / "bin" / tool, *arguments], cwd=cwd) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss * 1024


@pytest.fixture
def folder(tmp_path):
    """pytest would keep the 7 GB."""
    yield tmp_path
    shutil.rmtree(tmp_path)


@pytest.mark.large
def test_one_tensor_of_over_2_gib(folder):
    assert 4 * WIDTH * OUTPUTS > 2**31
    rng = np.random.default_rng(0)
    x = rng.integers(-1, 2, WIDTH).astype("float32")
    h, y = write_model(folder / "model.mlir", x, rng)
    np.save(folder / "x.npy", x.reshape(1, 1, 1, -1))

    compiling = peak_bytes("accel-compile", "model.mlir", "--no-host", "-o", "model.accel", cwd=folder)
    files = ["--input=x.npy", "--output=h.npy", "--output=y.npy"]
    running = peak_bytes("accel-run", "model.accel", *files, cwd=folder)
    np.testing.assert_array_equal(np.load(folder / "h.npy").ravel(), h)
    np.testing.assert_array_equal(np.load(folder / "y.npy").ravel(), y)

    model, program = ((folder / name).stat().st_size for name in ("model.mlir", "model.accel"))
    print(f"{model=} {compiling=} {program=} {running=}")
    assert program > 2**31
    assert compiling < 4 * model + 200 * MB
    assert running < 2.5 * program + 50 * MB
