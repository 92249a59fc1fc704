"""ONNX files as exporters write them give ONNX Runtime's values, or a message in their own terms."""

import numpy as np
import onnx
import pytest

import accel
from support import onnx_text, tools
from support.frameworks import run_onnxruntime
from support.models import assert_outputs
from support.reference import random

pytestmark = pytest.mark.filterwarnings("ignore:.*remark")


@pytest.fixture
def save(tmp_path):
    return lambda *graph, **constants: onnx_text.save(tmp_path / "model.onnx", *graph, **constants)


def floats(*shape):
    return random(np.float32, *shape)


def check(path, *inputs, **options):
    program = accel.compile(path, verify=False, check=True, **options)
    assert_outputs(program.run(*inputs), run_onnxruntime(path, inputs))
    return program


def scales(factor):
    return np.float32([1, 1, factor, factor])


IMAGE = floats(1, 4, 7, 7)
HALVES = 'coordinate_transformation_mode = "half_pixel"'
CORNER = 'coordinate_transformation_mode = "asymmetric"'
BODIES = {
    "pixel shuffle": ('y = DepthToSpace <blocksize = 2, mode = "CRD"> (x)', {}),
    "grouped transposed conv": (
        "y = ConvTranspose <group = 2, strides = [2, 2]> (x, w, b)",
        {"w": floats(4, 3, 3, 3), "b": floats(6)},
    ),
    "norm after a reflection": (
        'p = Pad <mode = "reflect"> (x, pads)  y = InstanceNormalization (p, gain, bias)',
        {"pads": [0, 0, 1, 1] * 2, "gain": floats(4), "bias": floats(4)},
    ),
    "einsum": ('y = Einsum <equation = "nchw,ndhw->ncd"> (x, x)', {}),
    "negative pad": ("y = Pad (x, pads)", {"pads": [0, 0, -1, -1, 0, 0, 1, 1]}),
    "backward slice": (
        "y = Slice (x, from, to, axis, step)",
        {"from": [5], "to": [0], "axis": [2], "step": [-2]},
    ),
    "halving an odd size": ('y = Resize <mode = "linear"> (x, , s)', {"s": scales(0.5)}),
    "nearest by 1.7": (f'y = Resize <{CORNER}, nearest_mode = "floor"> (x, , s)', {"s": scales(1.7)}),
    "nearest from half pixels": (f'y = Resize <{HALVES}, nearest_mode = "floor"> (x, , s)', {"s": scales(2)}),
    "average past the pads": (
        "y = AveragePool <kernel_shape = [2, 2], strides = [3, 3], pads = [1, 1, 0, 0],"
        " ceil_mode = 1, count_include_pad = 1> (x)",
        {},
    ),
    "dilated maximum": ("y = MaxPool <kernel_shape = [3, 3], dilations = [2, 2]> (x)", {}),
    "cast through uint8": (
        "a = Abs (x)  b = Mul (a, most)  c = Min (b, most)  u = Cast <to = 2> (c)  y = Cast <to = 1> (u)",
        {"most": np.float32(255)},
    ),
    "uint8 steps": (
        "q = QuantizeLinear (x, s, z)  y = DequantizeLinear (q, s, z)",
        {"s": np.float32(0.003), "z": np.uint8(131)},
    ),
    "constants gathered along a long axis": (
        "g = GatherElements <axis = -1> (table, places)  y = Add (x, g)",
        {"table": floats(2, 512), "places": [[0, 511, -3, 70, 70, 1, 2]]},
    ),
    "a branch on a size": (
        """n = Size (x)  large = Greater (n, limit)
           y = If (large) <then_branch = a () => (float[] p) { p = Relu (x) },
                           else_branch = b () => (float[] q) { q = Neg (x) }>""",
        {"limit": 100},
    ),
}


@pytest.mark.parametrize("name", BODIES)
def test_a_small_model(save, name):
    body, constants = BODIES[name]
    check(save(f"main (float[1, 4, 7, 7] x) => (float[] y) {{ {body} }}", 19, **constants), IMAGE)


def test_functions_and_external_weights(save, tmp_path, monkeypatch):
    path = save(
        """main (float[1, 4, 7, 7] x) => (float[] y) { y = local.Block (x, w) }
           <domain: "local", opset_import: ["" : 17]>
           Block (a, k) => (b) { sums = Conv (a, k)  b = Relu (sums) }""",
        w=floats(40, 4, 3, 3),
    )
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="weights.bin")
    monkeypatch.chdir("/")
    check(path, IMAGE, no_host=True)
    (tmp_path / "weights.bin").unlink()
    with pytest.raises(accel.CompileError, match=r"weights\.bin"):
        accel.compile(path)


@pytest.mark.parametrize("dialect", ["tosa", "linalg"])
def test_as_mlir_for_another_compiler(save, dialect):
    path = save(
        "main (float[1, 4, 7, 7] x) => (float[] y) { y = Conv <group = 2> (x, w) }", w=floats(6, 2, 3, 3)
    )
    text = accel.frontends.from_onnx(path, dialect).decode()
    assert f"{dialect}.conv" in tools.run("mlir-opt", stdin=text).stdout
    assert_outputs(accel.compile(text).run(IMAGE), run_onnxruntime(path, [IMAGE]))


def test_dynamic_sizes_are_bound_before_shapes_are_computed(save):
    path = save(
        """main (float[n, 4, h, w] x) => (float[n, m] y) {
             shape = Shape (x)  first = Slice (shape, zero, one)  flat = Concat <axis = 0> (first, rest)
             y = Reshape (x, flat) }""",
        zero=[0], one=[1], rest=[-1],
    )  # fmt: skip
    with pytest.raises(
        accel.CompileError, match=r"input x is \?x4x\?x\?: give its dynamic sizes with --input-shape"
    ):
        accel.compile(path)
    check(path, floats(3, 4, 7, 5), input_shapes=[(1, 4, 7, 5)])
    assert accel.compile(path, {"x": IMAGE}).outputs[0].shape == (1, 196)


@pytest.mark.parametrize(
    "body",
    [
        "y = Softmax <axis = 0> (x)",
        "t = Transpose (x)  y = MatMul (x, t)",
        "y = CumSum (x, zero)",
        "y = Slice (x, last, far, axis, last)",
    ],
)
def test_a_first_axis_whose_entries_meet_is_no_batch(save, body):
    path = save(f"main (float[n, 2] x) => (float[] y) {{ {body} }}", zero=0, axis=[0], last=[-1], far=[-999])
    with pytest.raises(accel.CompileError, match="no batch: give its size with --batch or --input-shape"):
        accel.compile(path)
    program = check(path, floats(3, 2), batch=3)
    with pytest.raises(accel.AccelError, match="3x2"):
        program(floats(6, 2))


def test_ports_have_their_names_and_uint8_stays_uint8(save):
    path = save(
        """main (uint8[1, 4] pixels, float[1, 4] offset) => (float[1, 4] total, uint8[1, 4] largest) {
             real = Cast <to = 1> (pixels)  total = Add (real, offset)  largest = Max (pixels, floor) }""",
        floor=np.uint8(130),
    )
    pixels, offset = np.uint8([[0, 100, 200, 255]]), floats(1, 4)
    program = check(path, pixels, offset)
    assert [(port.name, port.dtype) for port in program.inputs] == [
        ("pixels", np.uint8),
        ("offset", np.float32),
    ]
    assert program(offset=offset, pixels=pixels).largest.tolist() == [[130, 130, 200, 255]]


def test_layers_and_refusals_have_their_nodes_names(save):
    graph = """main (float[1, 4, 7, 7] x) => (float[] y) {
      ["/stem/Conv"] a = Conv (x, w)  ["/head/Last"] y = LAST (a) }"""
    program = accel.compile(save(graph.replace("LAST", "GlobalMaxPool"), w=floats(16, 4, 3, 3)))
    assert [(layer["name"], layer["type"]) for layer in program.stats["layers"]] == [
        ("/stem/Conv", "f32"),
        ("/head/Last", "f32"),
    ]
    with pytest.raises(accel.CompileError, match=r"model\.onnx: /head/Last: error: .*Det"):
        accel.compile(save(graph.replace("LAST", "Det"), w=floats(16, 4, 3, 3)))
