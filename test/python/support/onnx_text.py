"""Writes small `.onnx` files for tests."""

import numpy as np
import onnx


def save(path, graph, opset=17, **constants):
    """`graph` is in ONNX's own text form, and `constants` are arrays that it reads."""
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : {opset}, "local" : 1]> {graph}')
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(np.asarray(x), name) for name, x in constants.items()
    )
    onnx.save(model, path)
    return path
