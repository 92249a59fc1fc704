"""accel-diff names the first layer that differs."""

import numpy as np
import pytest

from support import tools
from support.linalg import function, tensor
from support.models import zoo_model


@pytest.mark.parametrize("form", ["tosa-i8", "linalg-f32"])
def test_a_right_program_agrees(form):
    path = zoo_model("groups_with_squeeze_excite", form).path
    result = tools.run("accel-diff", path, f"--input={path.parent}/input0.npy")
    assert result.stdout == "The program gives the source's results.\n"


def test_names_the_layer_whose_sums_round_differently(tmp_path):
    # The source adds in f16, where 2048 + 1 is 2048. The machine's accumulators are f32.
    x, y = np.array([[2048, 1, 1, 1, 1]], "float16"), np.zeros((1, 1), "float16")
    body = """
      %a = math.absf %x : tensor<1x5xf16> loc("first")
      %b = tosa.abs %a : (tensor<1x5xf16>) -> tensor<1x5xf16> loc("second")
      %c = linalg.matmul ins(%b, %w : tensor<1x5xf16>, tensor<5x1xf16>)
          outs(%zero : tensor<1x1xf16>) -> tensor<1x1xf16> loc("sum")
      %d = tosa.abs %c : (tensor<1x1xf16>) -> tensor<1x1xf16> loc("fourth")
      %y = tosa.add %d, %c : (tensor<1x1xf16>, tensor<1x1xf16>) -> tensor<1x1xf16> loc("last")"""
    model = function({"x": x}, body, {"y": y}, w=np.ones((5, 1), "float16"), zero=y)
    np.save(tmp_path / "x.npy", x)
    command = ["accel-diff", "-", f"--input={tmp_path}/x.npy"]
    message = tools.run(*command, stdin=model, status=1).stderr
    assert (
        "the first layer that differs is sum (linalg.matmul): 1 of 1 elements differ, by up to 4.00"
        in message
    )
    assert "at [0, 0] the source gives 2048 and the program 2052" in message
    tools.run(*command, "--tolerance=0.01", stdin=model)


def test_an_input_of_the_wrong_type_is_an_error(tmp_path):
    model = zoo_model("groups_of_24")
    np.save(tmp_path / "x.npy", model.inputs[0].astype("float32"))
    assert "f32" in tools.run("accel-diff", model.path, f"--input={tmp_path}/x.npy", status=1).stderr


def test_an_i48_input_comes_as_int64(tmp_path):
    x = np.array([-(2**40), 5], "int64")
    model = function({"x": x}, f"%y = tosa.identity %x : ({tensor(x)}) -> {tensor(x)}", {"y": x})
    np.save(tmp_path / "x.npy", x)
    result = tools.run("accel-diff", "-", f"--input={tmp_path}/x.npy", stdin=model.replace("xi64", "xi48"))
    assert result.stdout == "The program gives the source's results.\n"
