"""linalg ops run on the accelerator, and give NumPy's results."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from support import stock, tools
from support.linalg import element, elementwise, function, random, tensor
from support.models import assert_outputs, zoo_model


def check(model, inputs, expected):
    result = tools.compile_and_run(model, inputs, "--no-host", outputs=len(expected))
    assert_outputs(result.outputs, expected)


def windows(x, axes, kernel, stride, dilation):
    """`x` with a position along each of `axes`, and then an axis of taps for each."""
    view = sliding_window_view(x, [(k - 1) * d + 1 for k, d in zip(kernel, dilation, strict=True)], axes)
    index = [slice(None)] * x.ndim + [slice(None, None, d) for d in dilation]
    for axis, step in zip(axes, stride, strict=True):
        index[axis] = slice(None, None, step)
    return view[tuple(index)]


def window_attributes(stride, dilation):
    vector = f"tensor<{len(stride)}xi64>"
    return f"{{strides = dense<{stride}> : {vector}, dilations = dense<{dilation}> : {vector}}}"


# The axes of the image, the filter and the result. p and q are the taps along h and w.
CONVS = {
    "conv_1d_nwc_wcf": "nwc,qcf,nwf",
    "conv_1d_ncw_fcw": "ncw,fcq,nfw",
    "conv_2d_nhwc_hwcf": "nhwc,pqcf,nhwf",
    "conv_2d_nhwc_hwcf_q": "nhwc,pqcf,nhwf",
    "conv_2d_nhwc_fhwc": "nhwc,fpqc,nhwf",
    "conv_2d_nhwc_fhwc_q": "nhwc,fpqc,nhwf",
    "conv_2d_nchw_fchw": "nchw,fcpq,nfhw",
    "conv_2d_nchw_fchw_q": "nchw,fcpq,nfhw",
    "conv_2d_ngchw_fgchw": "ngchw,fgcpq,ngfhw",
    "conv_2d_ngchw_gfchw": "ngchw,gfcpq,ngfhw",
    "conv_2d_ngchw_gfchw_q": "ngchw,gfcpq,ngfhw",
    "conv_2d_nhwgc_gfhwc": "nhwgc,gfpqc,nhwgf",
    "conv_2d_nhwgc_gfhwc_q": "nhwgc,gfpqc,nhwgf",
    "depthwise_conv_1d_nwc_wc": "nwc,qc,nwc",
    "depthwise_conv_1d_ncw_cw": "ncw,cq,ncw",
    "depthwise_conv_1d_nwc_wcm": "nwc,qcf,nwcf",
    "depthwise_conv_2d_nhwc_hwc": "nhwc,pqc,nhwc",
    "depthwise_conv_2d_nhwc_hwc_q": "nhwc,pqc,nhwc",
    "depthwise_conv_2d_nchw_chw": "nchw,cpq,nchw",
    "depthwise_conv_2d_nhwc_hwcm": "nhwc,pqcf,nhwcf",
    "depthwise_conv_2d_nhwc_hwcm_q": "nhwc,pqcf,nhwcf",
}
# As many groups as filters, so that no shape tells fgchw from gfchw.
SIZES = {"n": 2, "g": 3, "f": 3, "c": 5, "h": 8, "w": 9, "p": 3, "q": 2}


@pytest.mark.parametrize(
    ("name", "groups"), [(name, 3) for name in CONVS] + [(name, 2) for name in CONVS if "ngchw" in name]
)
def test_conv_layout(name, groups):
    image, filters, result = CONVS[name].split(",")
    quantized = name.endswith("_q")
    narrow, wide = ("int8", "int32") if quantized else ("float32", "float32")
    x, w = (random([(SIZES | {"g": groups})[axis] for axis in axes], narrow) for axes in (image, filters))
    axes = [image.index(axis) for axis in "hw" if axis in image]
    taps, stride, dilation = "pq"[-len(axes) :], [2, 1][-len(axes) :], [1, 3][-len(axes) :]
    patches = windows(x.astype(wide) - 5 * quantized, axes, [SIZES[tap] for tap in taps], stride, dilation)
    sums = np.einsum(f"{image}{taps},{filters}->{result}", patches, w.astype(wide) + 3 * quantized)
    init = random(sums.shape, narrow, seed=1).astype(wide)
    names, types = (", %x_zp, %w_zp", ", i32, i32") if quantized else ("", "")
    body = f"""
      %x_zp = arith.constant 5 : i32
      %w_zp = arith.constant -3 : i32
      %y = linalg.{name} {window_attributes(stride, dilation)}
          ins(%x, %w{names} : {tensor(x)}, {tensor(w)}{types})
          outs(%init : {tensor(init)}) -> {tensor(init)}"""
    check(function({"x": x}, body, {"y": init}, w=w, init=init), [x], [sums + init])


def test_conv_with_computed_weights_and_an_initial_one():
    x, w = random([1, 5, 5, 3]), random([4, 2, 2, 3])
    y = np.einsum("nhwcpq,fpqc->nhwf", windows(x, [1, 2], [2, 2], [1, 1], [1, 1]), w)[:, :3] + 1
    body = f"""
      %ones = arith.constant dense<1.0> : {tensor(y)}
      %y = linalg.conv_2d_nhwc_fhwc ins(%x, %w : {tensor(x)}, {tensor(w)})
          outs(%ones : {tensor(y)}) -> {tensor(y)}"""
    check(function({"x": x, "w": w}, body, {"y": y}), [x, w], [y])


TRANSPOSED = (
    "affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>"
)
PRODUCTS = {
    "matmul": "mk,kn->mn",
    f"matmul indexing_maps = [{TRANSPOSED}]": "km,nk->mn",
    "batch_matmul": "bmk,bkn->bmn",
    "batch_reduce_matmul": "bmk,bkn->mn",
    "matvec": "mk,k->m",
    "vecmat": "k,kn->n",
    "dot": "k,k->",
    "quantized_matmul": "mk,kn->mn",
    "quantized_batch_matmul": "bmk,bkn->bmn",
}


@pytest.mark.parametrize("constant", ["", "a", "b"])
@pytest.mark.parametrize("name", PRODUCTS, ids=lambda name: name[:24])
def test_product(name, constant):
    quantized = name.startswith("quantized")
    narrow, wide = ("int8", "int32") if quantized else ("float32", "float32")
    sizes = {"b": 2, "m": 3, "k": 19, "n": 5}
    left, right = PRODUCTS[name].split("->")[0].split(",")
    a, b = random([sizes[axis] for axis in left], narrow), random([sizes[axis] for axis in right], narrow, 1)
    y = np.asarray(np.einsum(PRODUCTS[name], a.astype(wide) - 5 * quantized, b.astype(wide) + 3 * quantized))
    names, types = (", %a_zp, %b_zp", ", i32, i32") if quantized else ("", "")
    body = f"""
      %a_zp = arith.constant 5 : i32
      %b_zp = arith.constant -3 : i32
      %y = linalg.{name} ins(%a, %b{names} : {tensor(a)}, {tensor(b)}{types})
          outs(%zeros : {tensor(y)}) -> {tensor(y)}"""
    arguments = {"a": a, "b": b}
    constants = {constant: arguments.pop(constant)} if constant else {}
    model = function(arguments, body, {"y": y}, zeros=np.zeros_like(y), **constants)
    check(model, list(arguments.values()), [y])


@pytest.mark.parametrize(
    ("name", "dtype", "pad", "start"),
    [
        ("nchw_max", "float32", -np.inf, -np.inf),
        ("nchw_max", "float32", 0, -np.inf),
        ("nhwc_max", "float32", -1, -0.5),
        ("nhwc_max", "int8", -128, -128),
        ("nhwc_min", "int8", 0, 127),
        ("nchw_sum", "float32", 0, 0),
        ("nhwc_sum", "float32", 2, 1),
    ],
)
def test_padded_pool(name, dtype, pad, start):
    axes = [name.index(axis) for axis in "hw"]
    x = random([2, 5, 6, 7], dtype)
    low, high = ([amount * (axis in axes) for axis in range(4)] for amount in (1, 2))
    padded = np.pad(x, list(zip(low, high, strict=True)), constant_values=pad)
    y = getattr(np, name[5:])(windows(padded, axes, [3, 3], [2, 2], [1, 1]), (4, 5), initial=start)
    body = f"""
      %value = tensor.extract %pad[] : tensor<{element(x)}>
      %padded = tensor.pad %x low{low} high{high} {{
        ^bb0(%i: index, %j: index, %k: index, %l: index):
        tensor.yield %value : {element(x)}
      }} : {tensor(x)} to {tensor(padded)}
      %window = tensor.empty() : tensor<3x3xf32>
      %y = linalg.pooling_{name} {window_attributes([2, 2], [1, 1])}
          ins(%padded, %window : {tensor(padded)}, tensor<3x3xf32>)
          outs(%init : {tensor(y)}) -> {tensor(y)}"""
    check(function({"x": x}, body, {"y": y}, pad=np.array(pad, dtype), init=np.full_like(y, start)), [x], [y])


@pytest.mark.parametrize(
    ("op", "reduce", "axes"),
    [("addf", np.add, (1, 2)), ("addf", np.add, (3,)), ("maximumf", np.maximum, (0, 2))],
)
def test_reduce(op, reduce, axes):
    x = random([2, 3, 4, 5])
    init = random(reduce.reduce(x, axes).shape)
    body = f"""%y = linalg.reduce {{arith.{op}}} ins(%x : {tensor(x)}) outs(%init : {tensor(init)})
        dimensions = {list(axes)}"""
    check(function({"x": x}, body, {"y": init}, init=init), [x], [reduce(reduce.reduce(x, axes), init)])


SPECIAL = np.array([-np.inf, -2.5, -0.5, 0, 0.5, 1, 1.5, 3e9, np.inf, np.nan], "float32")
ORDERS = {"eq": np.equal, "gt": np.greater, "ge": np.greater_equal, "lt": np.less, "le": np.less_equal}


@pytest.mark.parametrize("predicate", ["oeq", "ogt", "oge", "olt", "ole", "une", "ugt", "uge", "ult", "ule"])
@pytest.mark.parametrize("arms", ["%a, %one", "%one, %a", "%b, %a"])
def test_select_of_compare_treats_nan_as_written(predicate, arms):
    a, b = SPECIAL, SPECIAL[::-1]
    holds = a != 1 if predicate == "une" else ORDERS[predicate[1:]](a, 1) | (np.isnan(a) & ("u" in predicate))
    values = {"%a": a, "%b": b, "%one": np.float32(1)}
    y = np.where(holds, *(values[arm] for arm in arms.split(", ")))
    body = f"""
      %one = arith.constant 1.0 : f32
      %holds = arith.cmpf {predicate}, %a, %one : f32
      %r = arith.select %holds, {arms} : f32"""
    np.testing.assert_array_equal(tools.compile_and_run(elementwise([a, b], body, y), [a, b]).outputs[0], y)


REALS, BYTES = random([3, 7]) * 20, random([3, 7], "int8")
BODIES = {
    "towards_zero": ([REALS], "%r = arith.fptosi %a : f32 to i32", REALS.astype("int32")),
    "round_to_even": ([SPECIAL], "%r = math.roundeven %a : f32", np.round(SPECIAL)),
    "unsigned": ([BYTES], "%r = arith.uitofp %a : i8 to f32", BYTES.view("uint8").astype("float32")),
    "wrap": ([BYTES], "%r = arith.muli %a, %a : i8", BYTES * BYTES),
    "logical_shift": (
        [BYTES],
        "%two = arith.constant 2 : i8\n%r = arith.shrui %a, %two : i8",
        (BYTES.view("uint8") >> 2).view("int8"),
    ),
    "cube": ([REALS], "%n = arith.constant 3 : i64\n%r = math.fpowi %a, %n : f32, i64", REALS**3),
    "position": (
        [REALS],
        """%i = linalg.index 1 : index
           %n = arith.index_cast %i : index to i64
           %f = arith.sitofp %n : i64 to f32
           %p = arith.mulf %a, %f : f32
           %r = arith.addf %p, %a : f32""",
        REALS * np.arange(7, dtype="float32") + REALS,
    ),
    "reversal_and_repeat": (
        [REALS],
        """%i = linalg.index 0 : index
           %j = linalg.index 1 : index
           %two = arith.constant 2 : index
           %line = arith.subi %two, %i : index
           %column = arith.divui %j, %two : index
           %r = tensor.extract %x0[%line, %column] : tensor<3x7xf32>""",
        REALS[::-1, np.arange(7) // 2],
    ),
}


@pytest.mark.parametrize("name", BODIES)
def test_body(name):
    inputs, body, y = BODIES[name]
    check(elementwise(inputs, body, y), inputs, [y])


@pytest.mark.parametrize(
    "boxes",
    [
        [np.s_[0:1:1, 0:4:1, 0:5:1, 7:12:1], np.s_[0:1:1, 0:4:1, 0:5:1, 0:8:1]],
        [np.s_[0:1:1, 1:3:1, 0:5:1, 0:12:1]],
        [np.s_[0:1:1, 0:4:2, 1:5:2, 2:9:1], np.s_[0:1:1, 2:4:1, 0:2:1, 0:12:1]],
    ],
    ids=["overlapping_channels", "lines", "strided"],
)
def test_insert_slices(boxes):
    y = random([1, 4, 5, 12])
    arguments, body = {"y0": y.copy()}, ""
    for i, box in enumerate(boxes):
        y[box] = arguments[f"x{i}"] = part = random(y[box].shape, seed=i)
        body += f"""
          %y{i + 1} = tensor.insert_slice %x{i} into %y{i}{[s.start for s in box]} {list(part.shape)}
              {[s.step for s in box]} : {tensor(part)} into {tensor(y)}"""
    check(function(arguments, body, {f"y{len(boxes)}": y}), list(arguments.values()), [y])


@pytest.mark.parametrize("cleanup", ["", ", canonicalize, cse"], ids=["plain", "canonical"])
@pytest.mark.parametrize("expand", ["false", "true"])
@pytest.mark.parametrize(
    "name", ["pools_at_the_edge", "groups_with_squeeze_excite", "depthwise_multiplier_3"]
)
def test_tosa_that_stock_mlir_lowered(name, expand, cleanup):
    model = zoo_model(name)
    arithmetic = f"tosa-to-arith{{include-apply-rescale={expand}}}"
    passes = f"func.func(tosa-to-linalg-named, tosa-to-linalg, {arithmetic}, tosa-to-tensor{cleanup})"
    check(stock.opt(model.path, passes), model.inputs, model.expected)


def test_arith_and_math_on_tensors():
    a, b = random([3, 7]), random([3, 7], seed=1)
    body = f"""
      %t = math.tanh %a : {tensor(a)}
      %c = arith.cmpf olt, %t, %b : {tensor(a)}
      %y = arith.select %c, %a, %b : tensor<3x7xi1>, {tensor(a)}"""
    check(function({"a": a, "b": b}, body, {"y": a}), [a, b], [np.where(np.tanh(a) < b, a, b)])


def test_interpolating_table_that_stock_mlir_lowered():
    x, table = random([4, 50], "int16"), random([513], "int16") // 2
    wide = x.astype("int32") + 32768
    base, following = (table.astype("int32")[(wide >> 7) + i] for i in (0, 1))
    y = base * 128 + (following - base) * (wide & 127)
    body = f"%y = tosa.table %x, %table : ({tensor(x)}, {tensor(table)}) -> {tensor(y)}"
    check(stock.opt(function({"x": x}, body, {"y": y}, table=table), stock.TO_LINALG), [x], [y])


@pytest.mark.parametrize("form", ["tosa-i8", "linalg-f32"])
def test_exported_grouped_conv_imports_back(form):
    model = zoo_model("groups_of_24", form)
    exported = tools.opt(model.path, "--accel-align-groups=16", "--convert-accel-to-linalg")
    (grouped,) = (
        line for line in tools.opt(exported, "--convert-linalg-to-accel").split("\n") if "groups" in line
    )
    assert "groups = 4" in grouped
    assert "tensor<128x3x3x32x" in grouped
    check(exported, model.inputs, model.expected)
