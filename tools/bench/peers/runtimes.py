"""CPU runtimes: ONNX Runtime and LiteRT."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray
from onnxruntime import quantization
from onnxruntime.quantization import QuantFormat, QuantType

import zoo
from zoo import network as layer_graph

from ..process import fastest_call
from ..workspace import Workspace
from . import onnx_export

INT8_FORMATS = {"QOperator": QuantFormat.QOperator, "QDQ": QuantFormat.QDQ}


class _OneInput(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, x: NDArray[Any]) -> None:
        self.feeds = iter([{"x": x}])

    def get_next(self) -> dict[str, NDArray[Any]] | None:
        return next(self.feeds, None)


def _input(space: Workspace, network: str) -> NDArray[Any]:
    return onnx_export.to_nchw(np.load(space.zoo_model(network, "tosa-f32").input))


def onnx_file(space: Workspace, network: str, form: str) -> Path:
    """`form` is "f32" or one of INT8_FORMATS."""

    def export(path: Path) -> None:
        layers = layer_graph.load(zoo.GRAPHS[network])
        layer_graph.evaluate(layers, integer=False, seed=0)
        onnx.save(onnx_export.export(layers), path)

    def quantise(path: Path) -> None:
        quantization.quantize_static(
            onnx_file(space, network, "f32"),
            path,
            _OneInput(_input(space, network)),
            quant_format=INT8_FORMATS[form],
            activation_type=QuantType.QUInt8,  # u8 by s8 is what x86's dot product takes.
            weight_type=QuantType.QInt8,
            per_channel=True,
        )

    return space.file(f"onnx/{network}.{form}.onnx", export if form == "f32" else quantise)


def onnxruntime_seconds(space: Workspace, network: str, form: str, threads: int = 1) -> float:
    def measure() -> float:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(onnx_file(space, network, form), options)
        feed = {"x": _input(space, network)}
        if form == "f32":
            space.zoo_model(network, "tosa-f32").check(session.run(None, feed)[0], "ONNX Runtime")
        return fastest_call(lambda: session.run(None, feed))

    return space.figure("onnxruntime", f"{network}.{form}.{threads}", measure)


def fastest_int8_format(space: Workspace, network: str) -> str:
    return min(INT8_FORMATS, key=lambda form: onnxruntime_seconds(space, network, form))


def litert_seconds(space: Workspace, model: Path, x: NDArray[Any]) -> float:
    """On one thread, with its default delegate, XNNPACK."""

    def measure() -> float:
        interpreter = Interpreter(str(model), num_threads=1)
        interpreter.allocate_tensors()
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
        return fastest_call(interpreter.invoke)

    return space.figure("litert", model.stem, measure)
