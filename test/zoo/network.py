"""A layer graph given seeded weights and evaluated in NumPy. Tensors are NHWC.

Integer layers follow TOSA 1.0 bit for bit. Scales are calibrated on the one input, so every
layer's output spans its range and an error anywhere reaches the result.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

Array = np.ndarray
SPREAD = 40.0  # standard deviation of an int8 tensor

CURVES: dict[str, Callable[[Array], Array]] = {
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "silu": lambda x: x / (1 + np.exp(-x)),
    "hardsigmoid": lambda x: np.clip(x + 3, 0, 6) / 6,
    "hardswish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
}


@dataclass
class Rescale:
    multiplier: Array
    shift: Array
    double_round: bool = True

    @staticmethod
    def of(scale: Array | float) -> Rescale:
        fraction, exponent = np.frexp(np.atleast_1d(scale))
        return Rescale((fraction * 2**31).astype(np.int64), 31 - exponent.astype(np.int64))

    def __call__(self, x: Array) -> Array:
        x = x.astype(np.int64)
        half = np.int64(1) << (self.shift - 1)
        if self.double_round:
            half = half + np.where(self.shift > 31, np.where(x >= 0, 1 << 30, -(1 << 30)), 0)
        return (x * self.multiplier + half) >> self.shift


@dataclass
class Layer:
    op: str
    inputs: list[Layer]
    attrs: dict[str, Any]
    shape: tuple[int, ...] = ()
    value: Array = field(default_factory=lambda: np.zeros(0))
    zero_point: int = 0
    params: dict[str, Any] = field(default_factory=dict)

    @property
    def channels(self) -> int:
        return self.shape[3]

    @property
    def is_depthwise(self) -> bool:
        return self.op == "conv" and 1 < self.attrs["groups"] == self.inputs[0].channels

    def window(self) -> tuple[list[int], list[int], list[int], list[int]]:
        """Kernel, stride, dilation and pad (top, bottom, left, right)."""
        a = self.attrs
        return a["kernel"], a["stride"], a.get("dilation", [1, 1]), a["pad"]


def load(path: Path, batch: int = 1) -> list[Layer]:
    """Read a graph, one JSON layer a line, and infer its shapes."""
    layers: list[Layer] = []
    for line in path.read_text().splitlines():
        attrs = json.loads(line)
        if attrs["op"] == "input":
            attrs["shape"][0] *= batch
        layer = Layer(attrs.pop("op"), [layers[i] for i in attrs.pop("in")], attrs)
        layer.shape = _shape(layer)
        layers.append(layer)
    return layers


def _shape(layer: Layer) -> tuple[int, ...]:
    if layer.op == "input":
        return tuple(layer.attrs["shape"])
    n, *size, channels = np.max([x.shape for x in layer.inputs], axis=0).tolist()
    if "kernel" in layer.attrs:
        k, s, d, p = layer.window()
        size = [(size[i] + p[2 * i] + p[2 * i + 1] - d[i] * (k[i] - 1) - 1) // s[i] + 1 for i in (0, 1)]
    if layer.op == "concat":
        channels = sum(x.channels for x in layer.inputs)
    return (n, *size, layer.attrs.get("out", layer.attrs.get("size", channels)))


def _taps(layer: Layer, x: Array, fill: float) -> Iterator[Array]:
    """The input as each kernel position sees it, row by row."""
    k, s, d, p = layer.window()
    x = np.pad(x, ((0, 0), p[:2], p[2:], (0, 0)), constant_values=fill)
    for i, j in np.ndindex(*k):
        yield x[:, i * d[0] :: s[0], j * d[1] :: s[1]][:, : layer.shape[1], : layer.shape[2]]


def _convolve(layer: Layer, x: Array, weights: Array) -> Array:
    """`weights` is (out, height, width, in per group)."""
    groups, width = layer.attrs["groups"], weights.shape[3]
    grouped = weights.reshape(groups, layer.channels // groups, -1, width).transpose(2, 0, 3, 1)
    total = sum(
        tap.reshape(-1, groups, width).swapaxes(0, 1) @ np.ascontiguousarray(w)
        for tap, w in zip(_taps(layer, x, 0), grouped, strict=True)
    )
    return np.swapaxes(total, 0, 1).reshape(layer.shape)


def window_sizes(layer: Layer) -> Array:
    """How many real (not padding) pixels each window of a pool holds."""
    return np.sum(list(_taps(layer, np.ones((1, *layer.inputs[0].shape[1:3], 1), np.int64), 0)), axis=0)


def _move(layer: Layer) -> Array | None:
    """The result of a layer that only selects values, whatever their type."""
    x, a = layer.inputs[0].value, layer.attrs
    match layer.op:
        case "output":
            return x
        case "concat":
            return np.concatenate([part.value for part in layer.inputs], axis=3)
        case "slice":
            return x[..., a["start"] : a["start"] + a["size"]]
        case "roll":
            return np.roll(x, a["shift"], axis=3)
        case "shuffle":
            return x.reshape(*x.shape[:3], a["groups"], -1).swapaxes(3, 4).reshape(x.shape)
        case "maxpool":
            return np.max(list(_taps(layer, x, x.min())), axis=0)
    return None


def _normalise(layer: Layer, raw: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """A per-channel offset and gain that bring `raw` near mean 0 and deviation 1."""
    if raw.size >= 16 * layer.channels:
        mean, deviation = raw.mean((0, 1, 2)), raw.std((0, 1, 2)) + 0.1 * raw.std()
    else:
        mean, deviation = 0.0, np.sqrt((raw**2).mean())
    deviation = deviation + 1e-3
    offset = deviation * rng.normal(0.2, 0.2, layer.channels) - mean
    return offset, rng.uniform(0.7, 1.3, layer.channels) / deviation


def _weights(layer: Layer, rng: np.random.Generator) -> Array:
    width = layer.inputs[0].channels // layer.attrs["groups"]
    return rng.integers(-127, 128, (layer.channels, *layer.attrs["kernel"], width)).astype(np.float64)


def _f32(x: Array) -> Array:
    return x.astype(np.float32).astype(np.float64)


def _float_layer(layer: Layer, rng: np.random.Generator) -> Array:
    x, last = layer.inputs[0].value, layer.inputs[-1].value
    match layer.op:
        case "conv":
            weights = _weights(layer, rng)
            offset, gain = _normalise(layer, _convolve(layer, x, weights), rng)
            layer.params = {"weights": _f32(weights * gain[:, None, None, None]), "bias": _f32(offset * gain)}
            return _convolve(layer, x, layer.params["weights"]) + layer.params["bias"]
        case "affine":
            offset, gain = _normalise(layer, x, rng)
            layer.params = {"weights": _f32(gain), "bias": _f32(offset * gain)}
            return x * layer.params["weights"] + layer.params["bias"]
        case "relu":
            return np.maximum(x, 0)
        case "relu6":
            return np.clip(x, 0, 6)
        case "add":
            return x + last
        case "mul":
            return x * last
        case "avgpool":
            return sum(_taps(layer, x, 0)) / window_sizes(layer)
    return CURVES[layer.op](x)


def _requantise(layer: Layer, total: Array, gain: Array | float, rng: np.random.Generator) -> Array:
    layer.zero_point = int(rng.integers(-20, 21))
    layer.params["rescale"] = Rescale.of(np.minimum(gain * SPREAD, 0.49))
    return np.clip(layer.params["rescale"](total) + layer.zero_point, -128, 127)


def _integer_layer(layer: Layer, rng: np.random.Generator) -> Array:
    centred = [x.value - x.zero_point for x in layer.inputs]
    x, zero = centred[0], layer.zero_point
    match layer.op:
        case "conv" | "affine":
            if layer.op == "conv":
                weights = _weights(layer, rng)
                raw = _convolve(layer, x.astype(np.float64), weights)
            else:
                weights = rng.integers(40, 128, layer.channels)
                raw = x * weights
            offset, gain = _normalise(layer, raw, rng)
            layer.params = {"weights": weights, "bias": np.round(offset)}
            return _requantise(layer, raw + layer.params["bias"], gain, rng)
        case "add":
            layer.params["widen"] = [Rescale.of(2**19 * rng.uniform(0.5, 1)) for _ in centred]
            total = layer.params["widen"][0](x) + layer.params["widen"][1](centred[1])
            return _requantise(layer, total, 1 / (total.std() + 1), rng)
        case "mul":
            total = x * centred[1]
            return _requantise(layer, total, 1 / (total.std() + 1), rng)
        case "relu" | "relu6":
            layer.params["range"] = zero, 127 if layer.op == "relu" else min(127, zero + 96)
            return np.clip(x + zero, *layer.params["range"])
        case "avgpool":
            count = window_sizes(layer)
            bits = np.ceil(np.log2(count)).astype(np.int64)
            divide = Rescale((((1 << 30) + 1) << bits) // count, 30 + bits, double_round=False)
            return np.clip(divide(np.sum(list(_taps(layer, x, 0)), axis=0)) + zero, -128, 127)
    is_gate = layer.op.endswith("sigmoid")
    layer.zero_point = -128 if is_gate else -20
    curve = CURVES[layer.op]((np.arange(-128, 128) - zero) / SPREAD) * (255 if is_gate else SPREAD)
    layer.params["table"] = np.clip(np.round(curve) + layer.zero_point, -128, 127).astype(np.int64)
    return layer.params["table"][x + zero + 128]


def evaluate(layers: list[Layer], integer: bool, seed: int) -> None:
    """Give every layer its parameters and its value."""
    rng = np.random.default_rng(seed)
    for layer in layers:
        if layer.op == "input":
            noise = rng.normal(size=layer.shape)
            layer.zero_point = int(rng.integers(-20, 21)) if integer else 0
            layer.value = np.clip(noise * SPREAD, -128, 127).astype(np.int64) if integer else _f32(noise)
            continue
        layer.zero_point = layer.inputs[0].zero_point
        moved = _move(layer)
        layer.value = (
            moved if moved is not None else (_integer_layer if integer else _float_layer)(layer, rng)
        )
