"""accel-compile reads files as exporters save them, and says where and why it cannot."""

import subprocess

import numpy as np
import pytest

from support import tools
from support.models import assert_outputs
from support.tosa import Graph

X = np.arange(-3, 3, dtype="f4").reshape(2, 3)
T = "tensor<2x3xf32>"


def function(name="main", body="tosa.abs %x : (T) -> T", tensor=T, visibility=""):
    text = f"func.func {visibility} @{name}(%x: T) -> T {{\n  %y = {body}\n  return %y : T\n}}\n"
    return text.replace("T", tensor)


def result_of(model, *options, inputs=(X,)):
    return tools.compile_and_run(model, inputs, *options).outputs[0]


@pytest.fixture
def refusal(tmp_path):
    """Compiles a file that must fail, and gives the message."""

    def compile_(contents, *options):
        model, program = tmp_path / "model.mlir", tmp_path / "model.accel"
        model.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        errors = tools.run("accel-compile", model, "-o", program, *options, status=1).stderr
        assert not program.exists()
        return errors

    return compile_


@pytest.fixture
def conv():
    """A model with weights large enough for the reader's own hex decoder, its inputs and its outputs."""
    g = Graph()
    y = g.conv(g.input("f32", 1, 4, 4, 16), g.weights("f32", 8, 3, 3, 16))
    return g.finish(y), [g.arguments[0].data], [y.data]


def as_resource(text):
    """Move the first hex constant into a blob."""
    before, _, rest = text.partition('dense<"0x')
    data, _, after = rest.partition('">')
    resources = f'{{-# dialect_resources: {{builtin: {{w: "0x04000000{data}"}}}} #-}}'
    return f"{before}dense_resource<w>{after}\n{resources}"


def reprinted(text, option):
    command = [tools.LLVM / "bin/mlir-opt", option]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


FORMS = {
    "text": str.encode,
    "generic": lambda text: reprinted(text, "--mlir-print-op-generic"),
    "bytecode": lambda text: reprinted(text, "--emit-bytecode"),
    "resource": lambda text: as_resource(text).encode(),
    "resource in bytecode": lambda text: reprinted(as_resource(text), "--emit-bytecode"),
    "BOM and CRLF": lambda text: as_resource(text).replace("\n", "\r\n").encode("utf-8-sig"),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(tmp_path, conv, form):
    text, inputs, expected = conv
    (tmp_path / "model.mlir").write_bytes(FORMS[form](text))
    assert_outputs(tools.compile_and_run(tmp_path / "model.mlir", inputs).outputs, expected)


def test_inline_weights_beside_a_resource_of_any_name():
    """The reader turns large inline constants into resources, whose names must be new."""
    a, b = np.arange(1024, dtype="f4"), np.full(1024, 0.5, "f4")
    model = f"""func.func @main(%x: T) -> T {{
      %a = arith.constant dense<"0x{a.tobytes().hex()}"> : T
      %b = arith.constant dense_resource<inline_weights_1> : T
      %s = tosa.add %x, %a : (T, T) -> T
      %y = tosa.sub %s, %b : (T, T) -> T
      return %y : T
    }}
    {{-# dialect_resources: {{builtin: {{inline_weights_1: "0x04000000{b.tobytes().hex()}"}}}} #-}}"""
    np.testing.assert_array_equal(result_of(model.replace("T", "tensor<1024xf32>"), inputs=[a]), a + a - b)


@pytest.mark.parametrize("size", [8, 4096])
def test_unsigned_quantised_weights(size):
    data, quantised = np.arange(size).astype("u1"), f"tensor<{size}x!quant.uniform<u8:f32, 0.5:3>>"
    values = f'dense<"0x{data.tobytes().hex()}"> : tensor<{size}xui8>'
    model = f"""func.func @main(%x: {T}) -> {quantised} {{
      %y = "tosa.const"() <{{values = {values}}}> : () -> {quantised}
      return %y : {quantised}
    }}"""
    np.testing.assert_array_equal(result_of(model), data)


def test_foreign_attributes_globals_and_unused_arguments():
    model = f"""
    module attributes {{tf_saved_model.semantics, tfl.note = #tf_type.shape<2x3>}} {{
      ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
      ml_program.global private @offset(dense<2.0> : {T}) : {T}
      func.func @"torch-jit-export"(%unused: {T}, %x: {T} {{ml_program.identifier = "x"}})
          -> ({T} {{tf_saved_model.index_path = ["y"]}})
          attributes {{tf.entry_function = {{inputs = "a,b"}}}} {{
        %offset = ml_program.global_load_const @offset : {T}
        %y = tosa.add %x, %offset : ({T}, {T}) -> {T}
        return %y : {T}
      }}
    }}"""
    np.testing.assert_array_equal(result_of(model, inputs=[-X, X]), X + 2)


def test_entry_is_chosen_and_its_calls_are_inlined(refusal):
    helper = function("helper", "tosa.add %x, %x : (T, T) -> T")
    model = helper + function("forward", "call @helper(%x) : (T) -> T")
    np.testing.assert_array_equal(result_of(model), 2 * X)
    np.testing.assert_array_equal(result_of(model + function()), abs(X))
    np.testing.assert_array_equal(result_of(model + function(), "--entry=forward"), 2 * X)
    assert "--entry: helper, forward, other" in refusal(model + function("other"))
    assert "there is no function @nothing" in refusal(model, "--entry=nothing")


@pytest.mark.parametrize(("storage", "dtype", "unsigned"), [("i8", "i1", "false"), ("u8", "u1", "true")])
def test_quantised_types_are_their_storage(storage, dtype, unsigned):
    quantised, stored = f"!quant.uniform<{storage}:f32, 0.5:3>", storage.replace("u", "ui")
    model = f"""
    func.func @main(%x: tensor<3x{quantised}>) -> tensor<3xi32> {{
      %m = "tosa.const"() <{{values = dense<1073741824> : tensor<1xi32>}}> : () -> tensor<1xi32>
      %s = "tosa.const"() <{{values = dense<30> : tensor<1xi8>}}> : () -> tensor<1xi8>
      %in = "tosa.const"() <{{values = dense<3> : tensor<1x{stored}>}}> : () -> tensor<1x{stored}>
      %out = "tosa.const"() <{{values = dense<0> : tensor<1xi32>}}> : () -> tensor<1xi32>
      %y = tosa.rescale %x, %m, %s, %in, %out {{scale32 = true, rounding_mode = SINGLE_ROUND,
          per_channel = false, input_unsigned = {unsigned}, output_unsigned = false}}
          : (tensor<3x{quantised}>, tensor<1xi32>, tensor<1xi8>, tensor<1x{stored}>, tensor<1xi32>)
          -> tensor<3xi32>
      return %y : tensor<3xi32>
    }}"""
    x = np.array([0, 100, 200]).astype(dtype)
    np.testing.assert_array_equal(result_of(model, inputs=[x]), x.astype(int) - 3)


DYNAMIC_LINALG = """
func.func @main(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %zero = arith.constant 0 : index
  %batch = tensor.dim %x, %zero : tensor<?x3xf32>
  %empty = tensor.empty(%batch) : tensor<?x3xf32>
  %y = linalg.abs ins(%x : tensor<?x3xf32>) outs(%empty : tensor<?x3xf32>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}"""


@pytest.mark.parametrize(
    "model", [function(tensor="tensor<?x3xf32>"), DYNAMIC_LINALG], ids=["tosa", "linalg"]
)
@pytest.mark.parametrize("options", [[], ["--batch=2"], ["--input-shape=2x3"]])
def test_dynamic_batch(model, options):
    run = tools.compile_and_run(model, [X], *options)
    np.testing.assert_array_equal(run.outputs[0], abs(X))
    assert run.stats["host_ops"] == 0


@pytest.mark.parametrize("tensor", ["tensor<2x?xf32>", "tensor<*xf32>"])
def test_other_dynamic_sizes(refusal, tensor):
    model = function(tensor=tensor)
    np.testing.assert_array_equal(result_of(model, "--input-shape=2x3"), abs(X))
    assert (
        f"model.mlir:1:1: error: input 0 is '{tensor}': give its dynamic sizes with --input-shape"
        in refusal(model)
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--input-shape=2x4"], "cannot have the shape 2x4"),
        (["--input-shape=2xx3"], "'2xx3' is no shape"),
        (["--input-shape=2x3", "--input-shape=2x3"], "given 2 times, but the model has 1 inputs"),
        (["--batch=5"], "no input has a first size that can be that"),
    ],
)
def test_options_that_do_not_fit(refusal, options, message):
    assert message in refusal(function(), *options)


CUSTOM = 'tosa.custom %x {operator_name = "nms", domain_name = "d", implementation_attrs = ""} : (T) -> T'
UNEVEN_GROUPS = "accel.grouped_conv %x, %x {groups = 3} : (T, T) -> T"
REFUSED = {
    "uneven groups": (function(body=UNEVEN_GROUPS, tensor="tensor<1x1x1x10xf32>"), "do not make 3 groups"),
    "empty": ("", "defines no function"),
    "zero size": (
        function(body="math.absf %x : T", tensor="tensor<0x3xf32>"),
        ":1:1: error: 'tensor<0x3xf32>' has a size of zero",
    ),
    "huge": (function(tensor="tensor<65536x65536xf32>"), "2^31 elements or more"),
    "f64": (function(body="math.absf %x : T", tensor="tensor<2xf64>"), "input 0 is 'tensor<2xf64>'"),
    "unknown op": (function(body='"mine.op"(%x) : (T) -> T'), ":2:8: error: cannot compile 'mine.op'"),
    "framework op": (function(body="torch.aten.relu %x : T -> T"), "still in a framework's dialect"),
    "custom": (function(body=CUSTOM), ":2:8: error: cannot compile the custom operator 'nms'"),
    "recursion": (function(body="call @main(%x) : (T) -> T"), ":2:8: error: the call of @main is recursive"),
    "no body": (
        function(body="call @f(%x) : (T) -> T") + f"func.func private @f({T}) -> {T}",
        "cannot inline @f",
    ),
    "no return": (
        function(body="call @f(%x) : (T) -> T")
        + f'func.func @f(%x: {T}) -> {T} {{ "mine.end"() : () -> () }}',
        "cannot inline @f",
    ),
    "old TOSA": (
        function(body="tosa.reshape %x {new_shape = array<i64: 2, 3>} : (T) -> T"),
        "from before version 1.0",
    ),
    "new TOSA": (
        function(body="tosa.reverse %x axis(0) : (T) -> T"),
        "newer than MLIR 22; print the model in generic form",
    ),
    "new TOSA on two lines": (function(body="tosa.reverse %x\n axis(0) : (T) -> T"), "newer than MLIR 22"),
    "program": (b"\x89ACCEL\r\n" + bytes(64), "this is a compiled program"),
    "array": (b"\x93NUMPY" + bytes(64), "this is a NumPy array"),
    "elided": (
        function(body="arith.constant dense_resource<__elided__> : T"),
        ":2:8: error: the file has no data",
    ),
    "nesting": ("module attributes {a.b = " + "[" * 100_000, "the text nests more than 200 deep"),
    "tflite": (b"\x1c\0\0\0TFL3" + bytes(64), "this is not MLIR"),
    "bytecode": (b"ML\xefR\xff" + bytes(64), "bytecode from another version"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals(refusal, name):
    contents, message = REFUSED[name]
    assert message in refusal(contents)


def test_accel_opt_explains_newer_tosa():
    assert "newer than MLIR 22" in tools.run("accel-opt", stdin=REFUSED["new TOSA"][0], status=1).stderr


@pytest.mark.parametrize(
    "body",
    [
        "tosa.reverse %x {axis = 0 : i32} : (T) -> T",
        "tosa.reduce_max %x {axis = 0 : i32} : (T) -> tensor<1x3xf32>\n"
        "%z = tosa.sub %x, %y : (T, tensor<1x3xf32>) -> T",
    ],
    ids=["reversed", "centred"],
)
def test_a_dynamic_first_axis_whose_entries_meet_must_be_bound(refusal, body):
    model = function(body=body, tensor="tensor<?x3xf32>")
    model = model.replace("return %y", "return %z") if "%z" in body else model
    assert "model.mlir:2:8: error: " in (message := refusal(model))
    assert "no batch: give its size with --batch or --input-shape" in message
    np.testing.assert_array_equal(result_of(model, "--batch=2"), X - X.max(0) if "%z" in body else X[::-1])


def test_calls_that_multiply_without_end(refusal):
    twice = "call @f{0}(%x) : (T) -> T\n  %z = call @f{0}(%y) : (T) -> T\n"
    model = "".join(function(f"f{i}", twice.format(i + 1)) for i in range(40)) + function("f40")
    assert "the model has more than" in refusal(model)


@pytest.mark.parametrize("form", [str, as_resource], ids=["inline", "resource"])
def test_damaged_weights(refusal, conv, form):
    text = conv[0]
    start = text.index('"0x') + 3
    assert "bytes, but" in refusal(form(text[:start] + text[start + 64 :]))
    assert "hex" in refusal(form(text[:start] + "g" + text[start + 1 :]))
    assert "error" in refusal(form(text)[:-3000])
