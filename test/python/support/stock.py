"""Runs TOSA or linalg with stock mlir-opt and mlir-runner, which share no code with accel."""

import math
import re
import subprocess
import tempfile

import numpy as np

from . import tools

DTYPES = {"i1": "?", "i8": "i1", "i16": "i2", "i32": "i4", "i64": "i8", "f16": "f2", "f32": "f4"}
DTYPES |= {"ui8": "u1", "ui16": "u2"}

TO_LINALG = (
    "func.func(tosa-to-linalg-named, tosa-to-linalg, tosa-to-scf, tosa-to-arith{include-apply-rescale},"
    " tosa-to-tensor, canonicalize)"
)
TO_LLVM = (
    "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},"
    " convert-linalg-to-loops, expand-strided-metadata, lower-affine, convert-scf-to-cf, arith-expand,"
    " convert-math-to-llvm, convert-math-to-libm, convert-to-llvm, reconcile-unrealized-casts"
)


def layout(tensor):
    """The shape and the dtype of a type such as `1x4xi8`."""
    *shape, element = tensor.split("x")
    return [int(size) for size in shape], np.dtype(DTYPES[element])


def size_in_bytes(tensor):
    shape, dtype = layout(tensor)
    return math.prod(shape) * dtype.itemsize


def transfer(call, stream, name, tensor):
    """Reads or writes the whole of the memref `name`."""
    return f"""
      {name}_index = memref.extract_aligned_pointer_as_index {name} : memref<{tensor}> -> index
      {name}_address = arith.index_cast {name}_index : index to i64
      {name}_stream = arith.constant {stream} : i32
      {name}_size = arith.constant {size_in_bytes(tensor)} : i64
      func.call @{call}({name}_stream, {name}_address, {name}_size) : (i32, i64, i64) -> i64"""


def driver(function, arguments, results):
    """A function that calls `function` on standard input's bytes, and writes out those of its results."""
    lines = [f"func.func private @{call}(i32, i64, i64) -> i64" for call in ("read", "write")]
    lines.append("func.func @stock_driver() {")
    for i, t in enumerate(arguments):
        lines.append(f"%in{i} = memref.alloc() : memref<{t}>" + transfer("read", 0, f"%in{i}", t))
        lines.append(f"%x{i} = bufferization.to_tensor %in{i} restrict : memref<{t}> to tensor<{t}>")
    names = ", ".join(f"%x{i}" for i in range(len(arguments)))
    takes, gives = (", ".join(f"tensor<{t}>" for t in types) for types in (arguments, results))
    lines.append(f"%y:{len(results)} = func.call {function}({names}) : ({takes}) -> ({gives})")
    for i, t in enumerate(results):
        lines.append(f"%out{i} = memref.alloc() : memref<{t}>")
        lines.append(
            f"bufferization.materialize_in_destination %y#{i} in writable %out{i}"
            f" : (tensor<{t}>, memref<{t}>) -> ()" + transfer("write", 1, f"%out{i}", t)
        )
    return "\n".join([*lines, "return", "}", ""])


def opt(model, pipeline):
    """What mlir-opt prints after the passes of `pipeline`."""
    return tools.run(
        "mlir-opt", f"--pass-pipeline=builtin.module({pipeline})", stdin=tools.source(model)
    ).stdout


def validate_tosa(model):
    target = "level=8k profiles=pro_int,pro_fp extensions=int16,doubleround,dynamic"
    opt(model, f"tosa-attach-target{{{target}}}, tosa-validate")


def run(model, inputs):
    """The results of the first function of `model`, which is text or a Path."""
    module = opt(model, TO_LINALG)
    signature = re.search(r"func\.func (@[^(]+)\((.*?)\) -> (.*)", module)
    arguments, results = (re.findall(r"tensor<(\w+)>", signature[i]) for i in (2, 3))
    assert [(list(x.shape), x.dtype) for x in inputs] == [layout(t) for t in arguments]
    module = module.replace(signature[0], driver(signature[1], arguments, results) + signature[0], 1)
    utilities = f"--shared-libs={tools.LLVM}/lib/libmlir_c_runner_utils.so"
    with tempfile.NamedTemporaryFile("w") as lowered, tempfile.TemporaryFile() as stdin:
        print(opt(module, TO_LLVM), file=lowered, flush=True)
        stdin.write(b"".join(x.tobytes() for x in inputs))
        stdin.seek(0)
        runner = [
            tools.LLVM / "bin/mlir-runner",
            lowered.name,
            "-e=stock_driver",
            "--entry-point-result=void",
        ]
        data = subprocess.run([*runner, utilities], stdin=stdin, stdout=subprocess.PIPE, check=True).stdout
    outputs = []
    for tensor in results:
        (shape, dtype), size = layout(tensor), size_in_bytes(tensor)
        outputs.append(np.frombuffer(data[:size], dtype).reshape(shape))
        data = data[size:]
    return outputs
