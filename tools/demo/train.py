"""Train and quantise the demo's digit classifier, and write it as int8 TOSA with sample data.

The network has one of each thing that does not fit 16 lanes: a concat of 10 + 14 channels, convs with
groups of 12, and a cyclic shuffle between them.
"""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from sklearn.datasets import load_digits  # type: ignore[import-untyped]
from torch import Tensor, nn

Integers = NDArray[np.int64]

ROLL = 5
HELD_OUT = 360
EPOCHS = 40
RELU_ZERO = -128  # Images and ReLU outputs are never negative, so zero is the lowest code.


class Network(nn.Module):
    """The float model, NCHW."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Conv2d(1, 10, 3, padding=1)
        self.wide = nn.Conv2d(1, 14, 5, padding=2)
        self.grouped1 = nn.Conv2d(24, 36, 3, padding=1, groups=2)
        self.grouped2 = nn.Conv2d(36, 36, 3, padding=1, groups=3)
        self.classifier = nn.Conv2d(36, 10, 2)

    def forward(self, x: Tensor) -> dict[str, Tensor]:
        """Return every tensor that needs a scale."""
        stem = torch.cat([self.narrow(x), self.wide(x)], 1).relu()
        first = self.grouped1(stem).relu()
        second = self.grouped2(torch.max_pool2d(first, 2).roll(ROLL, 1)).relu()
        logits = self.classifier(torch.max_pool2d(second, 2)).flatten(1)
        return {"stem": stem, "grouped1": first, "grouped2": second, "logits": logits}


def train(images: Tensor, labels: Tensor) -> Network:
    """Fit the float model."""
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), lr=3e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, EPOCHS)
    for _ in range(EPOCHS):
        for batch in torch.split(torch.randperm(len(images)), 32):
            optimiser.zero_grad()
            logits = network(images[batch])["logits"]
            loss = nn.functional.cross_entropy(logits, labels[batch], label_smoothing=0.1)
            torch.autograd.backward(loss)
            optimiser.step()
        schedule.step()
    return network.eval()


class Value(NamedTuple):
    """An SSA value, with its contents; those of an activation cover a whole batch of images."""

    name: str
    type: str
    data: Integers


class Coding(NamedTuple):
    """A real number is `scale * (code - zero)`."""

    scale: float
    zero: int


def tensor_type(shape: Sequence[int], element: str) -> str:
    """Spell a tensor type."""
    return f"tensor<{'x'.join(map(str, shape))}x{element}>"


@dataclass
class Graph:
    """Writes TOSA ops for batch 1 and evaluates each with NumPy integers, NHWC."""

    lines: list[str]
    layer: str = ""

    def emit(self, text: str, result: str, data: ArrayLike) -> Value:
        """Append one op, located at the current layer."""
        name = f"%{len(self.lines)}"
        self.lines.append(f'  {name} = {text} -> {result} loc("{self.layer}")')
        return Value(name, result, np.asarray(data, np.int64))

    def op(
        self, name: str, operands: Sequence[Value], data: Integers, attrs: str = "", element: str = "i8"
    ) -> Value:
        """Append an op whose result is the activation `data`."""
        names, types = ", ".join(x.name for x in operands), ", ".join(x.type for x in operands)
        text = f"tosa.{name} {names}{f' {{{attrs}}}' if attrs else ''} : ({types})"
        return self.emit(text, tensor_type([1, *data.shape[1:]], element), data)

    def const(self, values: ArrayLike, element: str) -> Value:
        """Append a tensor constant."""
        data = np.asarray(values).astype({"i8": "i1", "i32": "<i4"}[element])
        body = data.item() if data.size == 1 else f'"0x{data.tobytes().hex().upper()}"'
        result = tensor_type(data.shape, element)
        return self.emit(f'"tosa.const"() <{{values = dense<{body}> : {result}}}> : ()', result, data)

    def shape(self, *dims: int) -> Value:
        """Append a shape constant."""
        text = f"tosa.const_shape {{values = dense<{list(dims)}> : tensor<{len(dims)}xindex>}} : ()"
        return self.emit(text, f"!tosa.shape<{len(dims)}>", dims)

    def slice(self, x: Value, start: int, stop: int) -> Value:
        """Take a range of channels."""
        data = x.data[..., start:stop]
        return self.op("slice", [x, self.shape(0, 0, 0, start), self.shape(1, *data.shape[1:])], data)

    def concat(self, parts: Sequence[Value]) -> Value:
        """Join channels."""
        return self.op("concat", parts, np.concatenate([x.data for x in parts], 3), "axis = 3 : i32")

    def roll(self, x: Value, amount: int) -> Value:
        """Move channel `c` to `c + amount`, cyclically."""
        channels = x.data.shape[3]
        return self.concat([self.slice(x, channels - amount, channels), self.slice(x, 0, channels - amount)])

    def max_pool(self, x: Value) -> Value:
        """Halve the height and the width."""
        n, h, w, c = x.data.shape
        attrs = "kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>"
        return self.op("max_pool2d", [x], x.data.reshape(n, h // 2, 2, w // 2, 2, c).max((2, 4)), attrs)

    def sums(self, x: Value, zero: int, weights: Integers, bias: Integers, pad: int) -> Value:
        """Convolve one group into 32 bits."""
        padded = np.pad(x.data - zero, [(0, 0), (pad, pad), (pad, pad), (0, 0)])
        windows = np.lib.stride_tricks.sliding_window_view(padded, weights.shape[1], 1)
        windows = np.lib.stride_tricks.sliding_window_view(windows, weights.shape[2], 2)
        data = np.einsum("nhwcyx,oyxc->nhwo", windows, weights) + bias
        constants = [self.const(weights, "i8"), self.const(bias, "i32")]
        zeros = [self.const([zero], "i8"), self.const([0], "i8")]
        attrs = (
            f"pad = array<i64: {pad}, {pad}, {pad}, {pad}>, stride = array<i64: 1, 1>, "
            "dilation = array<i64: 1, 1>, acc_type = i32"
        )
        return self.op("conv2d", [x, *constants, *zeros], data, attrs, "i32")

    def rescale(self, x: Value, scales: NDArray[np.float64], zero: int) -> Value:
        """Scale each channel into 8 bits. With `RELU_ZERO`, saturation is the ReLU."""
        fraction, exponent = np.frexp(scales)
        multiplier, shift = (fraction * 2**31).astype(np.int64), 31 - exponent.astype(np.int64)
        data = np.clip(((x.data * multiplier + (1 << (shift - 1))) >> shift) + zero, -128, 127)
        factors = [self.const(multiplier, "i32"), self.const(shift, "i8")]
        zeros = [self.const([0], "i32"), self.const([zero], "i8")]
        attrs = (
            "scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = true, "
            "input_unsigned = false, output_unsigned = false"
        )
        return self.op("rescale", [x, *factors, *zeros], data, attrs)

    def conv(self, x: Value, layer: nn.Conv2d, source: Coding, result: Coding) -> Value:
        """Quantise a layer per output channel. TOSA has no groups, so they are slices, convs and a concat."""
        assert layer.bias is not None
        real = layer.weight.detach().double().numpy().transpose(0, 2, 3, 1)
        steps = np.abs(real).max((1, 2, 3)) / 127
        weights = np.rint(real / steps[:, None, None, None]).astype(np.int64)
        bias = np.rint(layer.bias.detach().double().numpy() / (steps * source.scale)).astype(np.int64)
        width, parts = real.shape[3], []
        for g, filters in enumerate(np.split(np.arange(len(real)), layer.groups)):
            group = self.slice(x, g * width, (g + 1) * width) if layer.groups > 1 else x
            sums = self.sums(group, source.zero, weights[filters], bias[filters], int(layer.padding[0]))
            parts.append(self.rescale(sums, steps[filters] * source.scale / result.scale, result.zero))
        return self.concat(parts) if layer.groups > 1 else parts[0]

    def at(self, layer: str) -> Graph:
        """Name the ops that follow."""
        self.layer = layer
        return self


def quantise(network: Network, calibration: Tensor, codes: Integers) -> tuple[str, Integers]:
    """Return the int8 model's MLIR and its logits for the images `codes`."""
    with torch.no_grad():
        peak = {name: float(x.abs().max()) for name, x in network(calibration).items()}
    stem, first, second = (Coding(peak[name] / 255, RELU_ZERO) for name in ("stem", "grouped1", "grouped2"))
    pixels, logits = Coding(1 / 255, RELU_ZERO), Coding(peak["logits"] / 127, 0)

    graph = Graph([])
    image = Value("%image", "tensor<1x8x8x1xi8>", codes)
    narrow = graph.at("stem 3x3").conv(image, network.narrow, pixels, stem)
    wide = graph.at("stem 5x5").conv(image, network.wide, pixels, stem)
    x = graph.at("concat").concat([narrow, wide])
    x = graph.at("grouped conv 1").conv(x, network.grouped1, stem, first)
    x = graph.at("pool 1").max_pool(x)
    x = graph.at("shuffle").roll(x, ROLL)
    x = graph.at("grouped conv 2").conv(x, network.grouped2, first, second)
    x = graph.at("pool 2").max_pool(x)
    x = graph.at("classifier").conv(x, network.classifier, second, logits)
    x = graph.op("reshape", [x, graph.shape(1, 10)], x.data.reshape(-1, 10))

    head = ["// Generated by train.py.", f"func.func @main({image.name}: {image.type}) -> {x.type} {{"]
    return "\n".join([*head, *graph.lines, f"  return {x.name} : {x.type}", "}", ""]), x.data


def main() -> None:
    """Write digits.mlir, images.npy, labels.txt and logits.npy."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path(__file__).parent, help="folder to write to")
    output = parser.parse_args().output

    torch.manual_seed(0)
    torch.set_num_threads(1)
    digits = load_digits()
    order = np.random.default_rng(0).permutation(len(digits.target))
    levels, labels = np.rint(digits.images[order] * 255 / 16), digits.target[order]
    images = torch.tensor(levels[:, None] / 255, dtype=torch.float32)

    network = train(images[HELD_OUT:], torch.tensor(labels[HELD_OUT:]))
    codes, labels = levels[:HELD_OUT, :, :, None].astype(np.int64) + RELU_ZERO, labels[:HELD_OUT]
    mlir, logits = quantise(network, images[HELD_OUT:], codes)
    for name, scores in ("float", network(images[:HELD_OUT])["logits"].detach().numpy()), ("int8", logits):
        print(f"{name}: {(scores.argmax(1) == labels).sum()} of {HELD_OUT} held-out digits right")

    samples = [labels.tolist().index(digit) for digit in range(10)]
    output.mkdir(parents=True, exist_ok=True)
    (output / "digits.mlir").write_text(mlir)
    (output / "labels.txt").write_text("".join(f"{label}\n" for label in labels[samples]))
    np.save(output / "images.npy", codes[samples].astype(np.int8))
    np.save(output / "logits.npy", np.ascontiguousarray(logits[samples], np.int8))


if __name__ == "__main__":
    main()
