"""`accel optimize` and `accel fit`, with Vela and with measures of the tests' own."""

import re
import shlex
import sys

import numpy as np
import pytest
from onnxruntime.quantization import QuantType

import accel
from accel.backends import MeasureError, Vela, profiles
from accel.frontends.model import Binding
from support import onnx_text, reference_model, stock, tools
from support.frameworks import run_onnxruntime
from support.litert import Model, Spec
from support.models import assert_outputs, zoo_model
from support.reference import random

SHUFFLED = zoo_model("shuffle_between_groups")


def count_convs(text):
    return text.count(b'"tosa.conv2d"')


def test_vela_estimates_fewer_cycles_for_the_same_values(tmp_path):
    result = tmp_path / "model.tosa"
    options = "--for=ethos-u85", "--vela", "--trials=3", "-o", result
    printed = tools.run(*tools.ACCEL, "optimize", SHUFFLED.path, *options).stdout
    before, after = (int(n.replace(",", "")) for n in re.findall(r"^\w+ +([\d,]+) cycles", printed, re.M))
    assert after < before / 1.2
    assert_outputs(reference_model.run(result.read_bytes(), SHUFFLED.inputs), SHUFFLED.expected)


def test_vela_s_own_message_says_why_it_refuses():
    with pytest.raises(MeasureError, match=r"vela fails: .*ethos-u99"):
        accel.optimize(SHUFFLED.path, measure=Vela("--accelerator-config ethos-u99"), trials=2)


def test_any_function_is_a_measure():
    result = accel.optimize(SHUFFLED.path, measure=count_convs)
    assert count_convs(result.text) == min(result.costs.values()) < result.costs["the source"]
    assert_outputs(stock.run(result.text.decode(), SHUFFLED.inputs), SHUFFLED.expected)


def test_the_source_is_kept_if_nothing_beats_it():
    result = accel.optimize(SHUFFLED.path, measure=lambda text: 1 / count_convs(text), trials=4)
    assert result.name == "the source"
    assert 2 <= len(result.costs) <= 4
    assert result.text.count(b'"tosa.transpose"') == 1


def test_a_candidate_that_the_back_end_refuses_is_passed_over():
    def measure(text):
        if b'"tosa.transpose"' in text:
            raise MeasureError("no transposes here")
        return len(text)

    result = accel.optimize(SHUFFLED.path, measure=measure)
    assert "the source" not in result.costs
    assert b'"tosa.transpose"' not in result.text


@pytest.mark.parametrize("cost", [0, -1, np.nan])
def test_a_measure_gives_a_positive_cost(cost):
    with pytest.raises(ValueError, match="a cost above 0"):
        accel.optimize(SHUFFLED.path, measure=lambda _: cost)


def test_a_rewrite_that_changes_a_value_is_an_error(monkeypatch):
    rewrite = accel._native.rewrite

    def faulty(*arguments, **options):
        text, remarks = rewrite(*arguments, **options)
        return re.sub(rb"max_val = 127", b"max_val = 50", text), remarks

    monkeypatch.setattr(accel._native, "rewrite", faulty)
    with pytest.raises(accel.CompileError, match="rewriting it has changed output 0"):
        accel.optimize(zoo_model("groups_of_24").path)


def test_a_command_is_a_measure(tmp_path):
    command = shlex.join(
        [sys.executable, "-c", "import sys; print('convs:', open(sys.argv[1]).read().count('conv2d'))"]
    )
    options = "--for=ethos-u55", f"--measure={command}", "--trials=3", "-o", tmp_path / "out.mlir"
    printed = tools.run(*tools.ACCEL, "optimize", SHUFFLED.path, *options).stdout
    assert re.search(rf"after +{count_convs((tmp_path / 'out.mlir').read_bytes())} ", printed)


def test_the_result_does_not_replace_the_model(tmp_path):
    model = tmp_path / "model.mlir"
    model.write_bytes(SHUFFLED.path.read_bytes())
    tools.run(*tools.ACCEL, "optimize", model, "--for=ethos-u85", "-o", model, status=1)
    assert model.read_bytes() == SHUFFLED.path.read_bytes()


def test_linalg_cannot_be_a_tosa_file(tmp_path):
    options = "--for=iree-cpu", "-o", tmp_path / "out.tosa"
    done = tools.run(*tools.ACCEL, "optimize", SHUFFLED.path, *options, status=1)
    assert "write MLIR" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_fit_finds_a_back_end_s_prices(tmp_path):
    """This one takes 5,000 for a conv, and 1 for every 64 of its multiply-adds."""

    def measure(text):
        convs = re.findall(rb'"tosa.conv2d".*, tensor<\d+x(\d+x\d+x\d+)xi8>.* -> tensor<(.*)xi32>', text)
        return sum(5000 + np.prod([int(n) for n in b"x".join(conv).split(b"x")]) / 64 for conv in convs)

    (tmp_path / "mine.yaml").write_text(accel.fit_profile(measure, probes=96))
    fitted = profiles.load(tmp_path / "mine.yaml")
    assert fitted["prices"]["multiply_add"] == pytest.approx(1 / 64, rel=0.15)
    assert fitted["prices"]["op"] == pytest.approx(5000, rel=0.4)
    assert (fitted["input_step"], fitted["output_step"]) == (1, 1)


def test_a_fit_says_why_it_has_no_costs(tmp_path):
    options = "--like=ethos-u85", "--measure=false", "--probes=4", "-o", tmp_path / "mine.yaml"
    assert "too few to fit to: false fails" in tools.run(*tools.ACCEL, "fit", *options, status=1).stderr


def quantised_onnx(folder, **scheme):
    body = """c = Conv <pads = [1, 1, 1, 1]> (x, w)  s = Sigmoid (c)  m = Mul (c, s)  a = Add (m, x)
        u = Resize <mode = "nearest"> (a, , scales)  d = Conv (u, w)  p = GlobalAveragePool (d)
        f = Flatten (p)  y = Gemm <transB = 1> (f, matrix, b)"""
    shapes = {"w": (16, 16, 3, 3), "matrix": (10, 16), "b": (10,)}
    constants = {name: random(np.float32, *shape) / 8 for name, shape in shapes.items()}
    graph = f"main (float[1, 16, 12, 12] x) => (float[1, 10] y) {{ {body} }}"
    floats = onnx_text.save(folder / "float.onnx", graph, scales=np.float32([1, 1, 2, 2]), **constants)
    return onnx_text.quantize(floats, random(np.float32, 4, 1, 16, 12, 12), **scheme)


@pytest.mark.parametrize("activations", [QuantType.QInt8, QuantType.QUInt8])
def test_vela_takes_a_quantised_onnx_file(activations, tmp_path):
    model = quantised_onnx(tmp_path, activation_type=activations)
    with pytest.warns(match=r"(x|y) is now in integers, with the scale"):
        result = accel.optimize(model, measure=Vela(Vela.OPTIONS["ethos-u85"]), trials=2)
    assert result.costs["the profile"] < result.costs["the source"]
    assert b'"tosa.resize"' in result.text
    assert not re.search(rb"xf32>|matmul|gather|reduce_sum", result.text)
    x, program = random(np.float32, 1, 16, 12, 12), accel.compile(result.text)
    np.testing.assert_allclose(
        program(x, floats=True), run_onnxruntime(model, [x])[0], atol=1.01 * program.outputs[0].scale
    )


def test_float_edges_stay_on_request_and_vela_says_why_it_refuses_them(tmp_path):
    model = quantised_onnx(tmp_path)
    assert accel.compile(accel.optimize(model, float_edges=True).text).inputs[0].dtype == np.float32
    with pytest.raises(MeasureError, match="data type not supported"):
        accel.optimize(model, float_edges=True, measure=Vela(), trials=2)


def litert_add(path, seed, kind="ADD"):
    """Every pair of bytes meets in an add, between a quantiser and a dequantiser."""
    dice, model, shape = np.random.default_rng(seed), Model(), (1, 16, 256, 16)
    grids = [(float(np.float32(dice.uniform(0.02, 0.08))), int(dice.integers(-100, 100))) for _ in range(3)]
    a, b = (
        model.op("QUANTIZE", [model.input(Spec(shape, "float32"), name)], Spec(shape, "int8", grid))
        for name, grid in zip("ab", grids, strict=False)
    )
    total = model.op(kind, [a, b], Spec(shape, "int8", grids[2]), kind.title())
    pairs = [x.reshape(shape).astype(np.int8) for x in np.mgrid[-128:128, -128:128]]
    return model.save(path, model.op("DEQUANTIZE", [total], Spec(shape))), pairs


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(20))
def test_an_add_from_litert_has_one_rescale_for_each_operand(seed, tmp_path):
    path, pairs = litert_add(tmp_path / "add.tflite", seed, ["ADD", "SUB"][seed % 2])
    source = accel._native.convert(
        accel.frontends.read_file(path, None, Binding()).integer_source()[0], "tosa"
    )[0]
    result = accel.optimize(path)
    assert (source.count(b"tosa.rescale"), result.text.count(b"tosa.rescale")) == (4, 3)
    assert_outputs(stock.run(result.text.decode(), pairs), stock.run(source.decode(), pairs))


@pytest.mark.parametrize("seed", range(24))
def test_a_constant_operand_stays_in_bytes(seed, tmp_path):
    dice, model, shape = np.random.default_rng(seed), Model(), (1, 16, 16, 40)
    kind = ["ADD", "SUB", "MUL"][seed % 3]
    grids = [(float(np.float32(dice.uniform(0.02, 0.08))), int(dice.integers(-100, 100))) for _ in range(3)]
    constant = model.constant(dice.integers(-128, 128, (1, 1, 1, 40), np.int8), grids[1])
    operands = [model.input(Spec(shape, "int8", grids[0])), constant][:: (-1) ** seed]
    path = model.save(
        tmp_path / "m.tflite", model.op(kind, operands, Spec(shape, "int8", grids[2]), kind.title())
    )
    result = accel.optimize(path).text
    # A product whose factors fit a byte is a depthwise conv.
    assert result.count(b"tosa.rescale") == (1 if b"depthwise" in result else 3)
    assert not re.search(rb'"tosa.const".*tensor<1x1x1x40xi32>', result)
    x = np.arange(-128, 128).astype(np.int8).repeat(40).reshape(shape)
    assert_outputs(
        stock.run(result.decode(), [x]), stock.run(accel.frontends.from_tflite(path).decode(), [x])
    )


@pytest.mark.filterwarnings("ignore")
def test_vela_measures_a_tflite_file_as_it_is(tmp_path):
    result = accel.optimize(litert_add(tmp_path / "add.tflite", 0)[0], measure=Vela(), trials=2)
    assert list(result.costs) == ["the .tflite file", "the profile"]
    assert "so keep that" in result._replace(costs={"the .tflite file": 1, "the profile": 2}).summary()
