"""Small random models, each with one kind of layer, to which a profile is fitted."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

_MOST_MULTIPLY_ADDS = 150e6


class _Map(NamedTuple):
    name: str
    type: str
    side: int = 0
    channels: int = 0


class _Net:
    """Writes `accel` ops. Without `has_data`, each constant is one number, which is enough to count by."""

    def __init__(self, element: str, seed: int, has_data: bool) -> None:
        self.element, self.has_data = element, has_data
        self.dice, self._values = random.Random(seed), np.random.default_rng(seed)
        self.lines: list[str] = []
        self.activates = self.dice.random() < 0.5

    def map(self, name: str, side: int, channels: int, element: str = "") -> _Map:
        return _Map(name, f"tensor<1x{side}x{side}x{channels}x{element or self.element}>", side, channels)

    def op(
        self, head: str, operands: Sequence[_Map], middle: str, side: int, channels: int, element: str = ""
    ) -> _Map:
        y = self.map(f"%v{len(self.lines)}", side, channels, element)
        names, types = ", ".join(x.name for x in operands), ", ".join(x.type for x in operands)
        self.lines.append(f"{y.name} = accel.{head} {names} {middle} : ({types}) -> {y.type}")
        return y

    def constant(self, element: str, shape: Sequence[int], values: np.ndarray | int) -> _Map:  # type: ignore[type-arg]
        y = _Map(f"%v{len(self.lines)}", f"tensor<{'x'.join(map(str, shape))}x{element}>")
        data = np.asarray(values, {"i8": "i1", "i32": "i4", "f32": "f4"}[element])
        self.lines.append(f'{y.name} = arith.constant dense<"0x{data.tobytes().hex()}"> : {y.type}')
        return y

    def weights(self, *shape: int, element: str = "") -> _Map:
        spread = 0.02 if self.element == "f32" else 30
        values = (spread * self._values.standard_normal(shape)).clip(-127, 127) if self.has_data else 1
        return self.constant(element or self.element, shape, values)

    def rescale(self, x: _Map, element: str, shift: int, by_channel: bool = False) -> _Map:
        if self.element == "f32":
            return x
        multiplier = self._values.integers(2**30, 2**31, x.channels if by_channel else 1)
        factors = self.constant("i32", [x.channels], multiplier), self.constant("i8", [x.channels], shift)
        return self.op("rescale", [x, *factors], "{double_round}", x.side, x.channels, element)

    def finish_layer(self, sums: _Map) -> _Map:
        x = self.rescale(sums, "i8", 40, by_channel=True)
        if not self.activates:
            return x
        y = x._replace(name=f"%v{len(self.lines)}")
        self.lines.append(f"{y.name} = accel.clamp {x.name} {{low = 0.0, high = 127.0}} : {x.type}")
        return y

    @property
    def wide(self) -> str:
        return "f32" if self.element == "f32" else "i32"

    def conv(
        self, x: _Map, outputs: int, kernel: int = 1, groups: int = 1, merged: int = 1, stride: int = 1
    ) -> _Map:
        """Every `merged` groups share a block of weights."""
        weights = self.weights(outputs, kernel, kernel, x.channels // groups)
        if merged > 1:
            y = _Map(
                f"%v{len(self.lines)}",
                f"tensor<{outputs}x{kernel}x{kernel}x{x.channels // groups * merged}x{self.element}>",
            )
            lanes = f"outputs [0 to {outputs - 1}] inputs [0 to {x.channels - 1}] {{groups = {groups}}}"
            self.lines.append(
                f"{y.name} = accel.arrange_weights {weights.name} {lanes} : ({weights.type}) -> {y.type}"
            )
            weights = y
        pad = (kernel - 1) // 2
        window = f"stride = array<i64: {stride}, {stride}>, pad = array<i64: {pad}, {pad}, {pad}, {pad}>"
        settings, side = (
            f"{{groups = {groups // merged}, {window}}}",
            (x.side + 2 * pad - kernel) // stride + 1,
        )
        operands = [x, weights, self.weights(outputs, element=self.wide)]
        return self.finish_layer(self.op("grouped_conv", operands, settings, side, outputs, self.wide))

    def pick(self, sources: Sequence[_Map], lanes: Sequence[int]) -> _Map:
        return self.op("channel_map", sources, str(list(lanes)), sources[0].side, len(lanes))

    def concat(self, parts: Sequence[_Map]) -> _Map:
        return self.pick(parts, range(sum(x.channels for x in parts)))

    def text(self, x: _Map, y: _Map) -> bytes:
        lines = [
            f"func.func @main(%x: {x.type}) -> {y.type} {{",
            *self.lines,
            f"return {y.name} : {y.type}",
            "}",
        ]
        return "\n".join(lines).encode()

    def width(self, least: int, most: int) -> int:
        """As likely to be small as large, and often a multiple of a power of two."""
        width = math.exp(self.dice.uniform(math.log(least), math.log(max(least, most))))
        step = self.dice.choice([1, 2, 4, 8, 8, 16, 16, 16, 32])
        return max(round(width / step), 1) * step if step <= 2 * width else round(width)


_Body = Callable[[_Map], _Map]
_WINDOW = "pad = array<i64: 1, 1, 1, 1>"


def _dense(net: _Net, widest: int) -> tuple[int, _Body]:
    kernel = net.dice.choice([1, 1, 3])
    outer, inner = net.width(8, widest // kernel), net.width(8, widest // kernel)
    return outer, lambda x: net.conv(net.conv(x, inner, kernel), outer)


def _add(net: _Net, a: _Map, b: _Map) -> _Map:
    terms = [net.rescale(term, "i32", 12) for term in (a, b)]
    return net.rescale(net.op("elementwise add", terms, "", a.side, a.channels, net.wide), "i8", 50)


def _residual(net: _Net, widest: int) -> tuple[int, _Body]:
    groups = net.dice.choice([1, 2, 3])
    outer, inner = groups * net.width(16, widest // groups), groups * net.width(4, widest // 3 // groups)
    return outer, lambda x: _add(net, x, net.conv(net.conv(x, inner), outer, groups=groups))


def _halving(net: _Net, widest: int) -> tuple[int, _Body]:
    """Two convs of stride 2 side by side, of which one may leave the last column unread."""
    first, inner, kernel = net.width(16, 2 * widest), net.width(8, widest // 3), net.dice.choice([1, 2])

    def body(x: _Map) -> _Map:
        shortcut = net.conv(x, x.channels, kernel if x.side % 2 == 0 else 1, stride=2)
        return _add(net, shortcut, net.conv(net.conv(net.conv(x, inner), inner, 3, stride=2), x.channels))

    return first, body


def _depthwise(net: _Net, widest: int) -> tuple[int, _Body]:
    def body(x: _Map) -> _Map:
        operands = [x, net.weights(3, 3, x.channels)]
        return net.finish_layer(
            net.op("depthwise_conv", operands, f"{{{_WINDOW}}}", x.side, x.channels, net.wide)
        )

    return net.width(8, widest), body


def _pool(net: _Net, widest: int) -> tuple[int, _Body]:
    head, window = f"pool {net.dice.choice(['max', 'average'])}", f"{{kernel = array<i64: 3, 3>, {_WINDOW}}}"
    return net.width(8, widest), lambda x: net.op(head, [x], window, x.side, x.channels)


def _grouped(net: _Net, widest: int) -> tuple[int, _Body]:
    kernel, width = net.dice.choice([1, 3, 3]), net.width(4, widest // 4)
    merged = net.dice.choice([1, 1, 2, 4]) if net.element == "i8" and width < widest // 8 else 1
    groups = merged * net.dice.randint(1 if merged > 1 else 2, max(2, min(24, widest // width // merged)))
    return groups * width, lambda x: net.conv(x, x.channels, kernel, groups, merged)


def _pieces(net: _Net, widest: int) -> tuple[int, _Body]:
    """A grouped conv in which each piece has its own activation."""
    kernel, width = net.dice.choice([1, 3, 3]), net.width(4, widest // 4)
    starts = range(0, width * net.dice.randint(2, max(2, min(16, widest // width))), width)
    return len(starts) * width, lambda x: net.concat(
        [net.conv(net.pick([x], range(at, at + width)), width, kernel) for at in starts]
    )


def _split(net: _Net, widest: int) -> tuple[int, _Body]:
    """One part goes through a conv, and the others are copied."""
    widths = [net.width(4, widest // 3) for _ in range(net.dice.randint(2, 5))]
    starts = [sum(widths[:index]) for index in range(len(widths))]

    def body(x: _Map) -> _Map:
        parts = [net.pick([x], range(at, at + width)) for at, width in zip(starts, widths, strict=True)]
        return net.conv(net.concat([*reversed(parts[1:]), net.conv(parts[0], widths[0])]), x.channels)

    return sum(widths), body


def _shuffle(net: _Net, widest: int) -> tuple[int, _Body]:
    groups = net.dice.choice([2, 2, 3, 4, 8])
    width = net.width(4, widest // groups)
    lanes = [lane % groups * width + lane // groups for lane in range(groups * width)]
    if net.element == "f32" and net.dice.random() < 0.4:  # An export makes a conv of this for int8.
        net.dice.shuffle(lanes)
    return groups * width, lambda x: net.conv(net.pick([x], lanes), x.channels)


_KINDS = [
    _dense,
    _grouped,
    _pieces,
    _split,
    _shuffle,
    _residual,
    _grouped,
    _pieces,
    _residual,
    _halving,
    _depthwise,
    _pool,
]


def probe(element: str, seed: int, has_data: bool = True) -> bytes:
    """Two layers of one kind, between two 1x1 convs that keep the model's input and output small."""
    net = _Net(element, seed, has_data)
    side = net.dice.choice([7, 14, 14, 28, 28, 56, 56, 112])
    channels, body = _KINDS[seed % len(_KINDS)](net, min(1024, round(math.sqrt(_MOST_MULTIPLY_ADDS) / side)))
    x = net.map("%x", side, 16)
    return net.text(x, net.conv(body(body(net.conv(x, channels))), 16))


def stem(element: str, kernel: int, is_folded: bool) -> bytes:
    """A network's first conv, of stride 2 on an image; or the same with every two columns as one."""
    net, outputs = _Net(element, kernel, has_data=True), 16 * (kernel - 3) or 24
    x = _Map("%x", f"tensor<1x224x{'112x6' if is_folded else '224x3'}x{element}>")
    pad = kernel // 2
    columns, before = ((pad + 1) // 2 + (pad + 2) // 2, (pad + 1) // 2) if is_folded else (kernel, pad)
    after = columns - 1 - before if is_folded else pad - 1
    stride = f"stride = array<i64: 2, {1 if is_folded else 2}>"
    window = f"{{{stride}, pad = array<i64: {pad}, {pad - 1}, {before}, {after}>}}"
    weights = net.weights(outputs, kernel, columns, 6 if is_folded else 3)
    y = net.finish_layer(net.op("grouped_conv", [x, weights], window, 112, outputs, net.wide))
    return net.text(x, net.conv(y, 16, 3, stride=2))


def mean(element: str, side: int, is_conv: bool) -> bytes:
    """A sum over all pixels between two convs, as a pool or as a depthwise conv."""
    net, channels = _Net(element, side, has_data=True), 4096 // side // 8 * 8
    x = net.map("%x", side, 16)
    y = net.conv(x, channels)
    if is_conv:
        ones = net.constant(element, [side, side, channels], 1)
        y = net.op("depthwise_conv", [y, ones], "", 1, channels, net.wide)
    else:
        y = net.op("pool sum", [y], f"{{kernel = array<i64: {side}, {side}>}}", 1, channels, net.wide)
    return net.text(x, net.conv(net.rescale(y, "i8", 40), 16))


def pointwise(element: str, filters: int) -> bytes:
    """One 1x1 conv, on as few pixels as a network has at that width."""
    net = _Net(element, filters, has_data=True)
    x = net.map("%x", max(7168 // filters, 7), filters)
    return net.text(x, net.conv(x, filters))
