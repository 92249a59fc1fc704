"""Writes small `.onnx` files for tests."""

import numpy as np
import onnx
from onnxruntime import quantization


def save(path, graph, opset=17, **constants):
    """`graph` is in ONNX's own text form, and `constants` are arrays that it reads."""
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : {opset}, "local" : 1]> {graph}')
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(np.asarray(x), name) for name, x in constants.items()
    )
    onnx.save(model, path)
    return path


def quantize(path, xs, **scheme):
    """The file that ONNX Runtime's quantiser makes of a model with one input, `x`."""
    samples = iter(xs)

    class Samples(quantization.CalibrationDataReader):
        def get_next(self):
            return next(({"x": x} for x in samples), None)

    quantization.quantize_static(path, path.with_name("int8.onnx"), Samples(), **scheme)
    return path.with_name("int8.onnx")
