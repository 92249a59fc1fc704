"""Single LiteRT ops give the values of LiteRT's reference kernels, in floats and in 8 bits."""

import numpy as np
import pytest

import accel
from support.frameworks import run_litert
from support.litert import Model, Spec
from support.models import assert_outputs
from support.reference import random

MAP, ROWS = (1, 5, 6, 4), (3, 10)
GRIDS = {"float32": (None, None, None), "int8": ((0.05, 3), (0.03, -7), (0.04, -11))}
GRIDS["uint8"] = tuple((scale, zero_point + 128) for scale, zero_point in GRIDS["int8"])
# The output scales that LiteRT's kernels demand, with the zero point of int8.
FIXED = {"LOGISTIC": (1 / 256, -128), "SOFTMAX": (1 / 256, -128), "TANH": (1 / 128, 0)}
FIXED |= {"LOG_SOFTMAX": (1 / 16, 127), "L2_NORMALIZATION": (1 / 128, 0)}
POOL = {"options": "Pool2D", "strideH": 2, "strideW": 2, "filterHeight": 3, "filterWidth": 3}
F, Q, U = ["float32"], ["float32", "int8"], ["float32", "int8", "uint8"]
CASES = {}


def case(
    kind,
    types,
    shapes=(ROWS,),
    result=ROWS,
    constants=(),
    tag="",
    moves=False,
    positive=False,
    element=None,
    **settings,
):
    """An op that `moves` values has one scale throughout. `element` is its result's, if that is another."""
    for dtype in types:
        CASES[f"{kind}{tag}-{dtype}"] = (
            kind,
            dtype,
            shapes,
            result,
            constants,
            moves,
            positive,
            element,
            settings,
        )


for name in ("ABS", "RELU", "RELU6", "HARD_SWISH", "LOGISTIC", "TANH", "EXP", "RELU_N1_TO_1"):
    case(name, Q)
for name in ("NEG", "FLOOR", "CEIL", "ROUND", "SIN", "COS", "SQUARE", "ELU", "SIGN", "RELU_0_TO_1"):
    case(name, F)
for name in ("RSQRT", "SQRT", "LOG"):
    case(name, Q, positive=True)
for name, options in {"ADD": "Add", "SUB": "Sub", "MUL": "Mul"}.items():
    case(name, U, (ROWS, (10,)), options=options, fusedActivationFunction=1)
for name in ("MAXIMUM", "MINIMUM"):
    case(name, Q, (ROWS, ROWS), moves=True)
for name in ("FLOOR_DIV", "FLOOR_MOD"):
    case(name, ["float32", "int32"], (ROWS, ROWS))
for name in ("LESS", "GREATER_EQUAL", "NOT_EQUAL"):
    case(name, Q, (ROWS, ROWS), element="bool")
for name in ("MEAN", "SUM", "REDUCE_MAX", "REDUCE_MIN"):
    case(name, Q, (MAP,), (1, 4), [[1, 2]], moves=name != "MEAN", options="Reducer")
for element in ("int32", "int8", "int64", "bool", "float16"):
    case("CAST", F, tag=f"-to-{element}", element=element)
case("CAST", F, tag="-to-uint8", element="uint8", positive=True)
case("DIV", ["float32", "int32"], (ROWS, ROWS), options="Div")
case("POW", F, (ROWS, ROWS), positive=True)
case("SQUARED_DIFFERENCE", Q, (ROWS, ROWS))
case("PRELU", Q, (MAP, (4,)), MAP)
case("LEAKY_RELU", Q, options="LeakyRelu", alpha=0.1)
case("LEAKY_RELU", Q, tag="-steep", options="LeakyRelu", alpha=1.5)
case("GELU", Q, options="Gelu")
case("GELU", Q, tag="-tanh", options="Gelu", approximate=True)
case("SOFTMAX", U, options="Softmax", beta=1.0)
case("SOFTMAX", Q, tag="-beta", options="Softmax", beta=0.5)
case("LOG_SOFTMAX", Q)
case("L2_NORMALIZATION", Q, options="L2Norm")
case("ARG_MAX", Q, result=(3,), constants=[np.int32(1)], element="int32", options="ArgMax", outputType=2)
case("ARG_MIN", Q, result=(3,), constants=[np.int32(1)], element="int64", options="ArgMin", outputType=4)
case("AVERAGE_POOL_2D", U, (MAP,), (1, 3, 3, 4), moves=True, **POOL)
case("MAX_POOL_2D", U, (MAP,), (1, 3, 3, 4), moves=True, **POOL)
case("CONCATENATION", ["float32", "uint8"], (ROWS, ROWS), (3, 20), options="Concatenation", axis=-1)
case("PAD", U, (ROWS,), (4, 13), [[[1, 0], [1, 2]]], moves=True)
case("MIRROR_PAD", Q, (ROWS,), (4, 13), [[[1, 0], [1, 2]]], moves=True, options="MirrorPad")
case("MIRROR_PAD", Q, (ROWS,), (4, 13), [[[1, 0], [1, 2]]], "-symmetric", True, options="MirrorPad", mode=1)
case("DEPTH_TO_SPACE", Q, ((1, 2, 3, 8),), (1, 4, 6, 2), moves=True, options="DepthToSpace", blockSize=2)
case("SPACE_TO_DEPTH", Q, ((1, 4, 6, 2),), (1, 2, 3, 8), moves=True, options="SpaceToDepth", blockSize=2)
case(
    "STRIDED_SLICE", Q, result=(2, 3), constants=[[0, 8], [3, 1], [2, -3]], moves=True, options="StridedSlice"
)
case("GATHER", Q, result=(3, 3), constants=[[7, 0, 7]], moves=True, options="Gather", axis=1)
case("REVERSE_V2", F, constants=[[1]])
case("TILE", Q, result=(6, 10), constants=[[2, 1]], moves=True)
case("BATCH_MATMUL", Q, ((2, 3, 4), (5, 4)), (2, 3, 5), options="BatchMatMul", adjY=True)
case("CUMSUM", F, constants=[np.int32(1)], options="Cumsum", reverse=True)
for kind, options in {
    "RESIZE_BILINEAR": "ResizeBilinear",
    "RESIZE_NEAREST_NEIGHBOR": "ResizeNearestNeighbor",
}.items():
    for mode in ({}, {"alignCorners": True}, {"halfPixelCenters": True}):
        for size in ([10, 12], [7, 4], [1, 13]):
            tag = f"-{size[0]}{''.join(mode)}"
            case(kind, Q, (MAP,), (1, *size, 4), [size], tag, True, options=options, **mode)


@pytest.mark.parametrize("name", CASES)
def test_an_op(name, tmp_path):
    kind, dtype, shapes, result, constants, moves, positive, element, settings = CASES[name]
    grids = GRIDS.get(dtype, GRIDS["float32"])
    grids = [grids[0]] * 3 if moves else list(grids)
    if grids[2] and kind in FIXED:
        grids[2] = FIXED[kind][0], FIXED[kind][1] + 128 * (dtype == "uint8")
    inputs = [random(dtype, *shape, seed=seed) for seed, shape in enumerate(shapes)]
    if dtype == "float32":
        inputs = [np.abs(4 * x) if positive else 4 * x for x in inputs]
    elif dtype == "int32":
        inputs = [x % 41 - 20 | 1 for x in inputs]
    elif positive:
        inputs = [np.maximum(x, 10) for x in inputs]

    model = Model()
    operands = [model.input(Spec(shape, dtype, grid)) for shape, grid in zip(shapes, grids, strict=False)]
    y = model.op(
        kind,
        [*operands, *constants],
        Spec(result, element or dtype, None if element else grids[2]),
        **settings,
    )
    path = model.save(tmp_path / "model.tflite", y)
    (expected,), (actual,) = (
        run_litert(path, inputs, kind not in ("CEIL", "ELU", "ROUND", "SUM")),
        accel.compile(path, inputs).run(*inputs),
    )
    if expected.dtype.kind == "f" or element or dtype == "int32":
        assert_outputs([actual], [expected])
    else:
        np.testing.assert_allclose(actual, expected, rtol=0, atol=1, strict=True)
