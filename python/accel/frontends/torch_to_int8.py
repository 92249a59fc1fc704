"""Quantises a PyTorch module with LiteRT Torch and AI Edge Quantizer."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import litert_torch
import torch
from ai_edge_litert.interpreter import Interpreter
from ai_edge_quantizer import quantizer, recipe

from .model import as_array
from .torch_module import Flat, evaluating


def quantize(module: Any, calibration: Sequence[Sequence[Any] | Mapping[str, Any]]) -> bytes:
    """The contents of a `.tflite` file."""
    flat = Flat(module, calibration[0])
    with tempfile.TemporaryDirectory() as folder, evaluating(module), torch.no_grad():
        unquantized = str(Path(folder, "float.tflite"))
        litert_torch.convert(flat, flat.examples).export(unquantized)
        # The converter may have narrowed int64 tokens.
        types = Interpreter(unquantized).get_signature_runner().get_input_details()
        samples = [
            {
                (name := f"args_{i}"): as_array(x).astype(types[name]["dtype"])
                for i, x in enumerate(Flat(module, inputs).examples)
            }
            for inputs in calibration
        ]
        tool = quantizer.Quantizer(unquantized, recipe.static_wi8_ai8())
        return bytes(tool.quantize(tool.calibrate({"serving_default": samples})).quantized_model)
