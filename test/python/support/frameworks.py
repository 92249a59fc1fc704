"""Runs model files on LiteRT and ONNX Runtime, which the tests of the front ends compare with."""

import importlib.util

import onnxruntime
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from ai_edge_litert.tools import flatbuffer_utils


def require(*packages):
    """Fail, rather than skip, a test that was asked for and cannot run."""
    if missing := [name for name in packages if not importlib.util.find_spec(name)]:
        pytest.fail(f"this test needs {', '.join(missing)}: run ./dev test --all", pytrace=False)


def _interpreter(path, reference):
    kernels = OpResolverType.BUILTIN_REF if reference else OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    model = flatbuffer_utils.read_model(str(path))
    for tensor in model.subgraphs[0].tensors:  # LiteRT refuses the axis that old files give a bias.
        if tensor.quantization and tensor.shape is not None and len(tensor.shape) == 1:
            tensor.quantization.quantizedDimension = 0
    content = bytes(flatbuffer_utils.convert_object_to_bytearray(model))
    interpreter = Interpreter(model_content=content, experimental_op_resolver_type=kernels)
    interpreter.allocate_tensors()
    return interpreter


def _invoke(interpreter, inputs):
    for details, array in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(details["index"], array)
    interpreter.invoke()
    return [interpreter.get_tensor(details["index"]) for details in interpreter.get_output_details()]


def run_litert(path, inputs, reference=True):
    """The reference kernels round as TOSA does, but lack a few ops and let a sum wrap."""
    return _invoke(_interpreter(path, reference), inputs)


def run_litert_stream(path, xs):
    """The first result of each of a series of runs on one input."""
    interpreter = _interpreter(path, reference=False)
    return [_invoke(interpreter, [x])[0] for x in xs]


def run_onnxruntime(path, inputs):
    """Node by node, since its fused int8 kernels saturate on some processors."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return session.run(None, dict(zip((given.name for given in session.get_inputs()), inputs, strict=True)))
