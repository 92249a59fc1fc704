"""Runs model files on LiteRT and ONNX Runtime, which the tests of the front ends compare with."""

import importlib.util

import pytest


def require(*packages):
    """Fail, rather than skip, a test that was asked for and cannot run."""
    if missing := [name for name in packages if not importlib.util.find_spec(name)]:
        pytest.fail(f"this test needs {', '.join(missing)}: pip install --group front-ends", pytrace=False)


def run_litert(path, inputs, reference=True):
    """The reference kernels round as TOSA does, but lack a few ops and let a sum wrap. XNNPACK rescales in floats."""
    from ai_edge_litert.interpreter import Interpreter, OpResolverType

    kernels = OpResolverType.BUILTIN_REF if reference else OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = Interpreter(str(path), experimental_op_resolver_type=kernels)
    interpreter.allocate_tensors()
    for details, array in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(details["index"], array)
    interpreter.invoke()
    return [interpreter.get_tensor(details["index"]) for details in interpreter.get_output_details()]


def run_onnxruntime(path, inputs):
    require("onnxruntime")
    from onnxruntime import InferenceSession

    session = InferenceSession(path, providers=["CPUExecutionProvider"])
    return session.run(None, dict(zip((given.name for given in session.get_inputs()), inputs, strict=True)))
