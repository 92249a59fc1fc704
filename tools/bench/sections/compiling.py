"""The time and memory of accel-compile: against other compilers, against limits, and as models grow."""

import json
from pathlib import Path
from typing import Any

import zoo

from ..ours import compiled
from ..page import Blocks, megabytes, milliseconds, number, ratio, table
from ..peers.compilers import VELA_RUNS, iree_cpu_seconds, stock_cpu_seconds, vela
from ..process import best_of
from ..workspace import MLPERF_TINY, Model, Workspace

IREE_NETWORKS = ["mobilenet_v2", "resnet18", "squeezenet1_1"]
# Blocks, height and width.
SIZES = {"Base": (10, 40, 30), "10x the layers": (100, 40, 30), "10x the pixels": (10, 120, 100)}


def _zoo_tables(space: Workspace) -> Blocks:
    stock, iree, memory = {}, {}, {}
    for network in space.networks:
        model = space.zoo_model(network)
        with compiled(model) as program:
            usage, running = program.compilation, program.run_once()
            loaded = sum(path.stat().st_size for path in (program.path, model.input, model.expected))
        peer = stock_cpu_seconds(space, network)
        stock[network] = [usage.cpu_seconds, peer, peer / usage.cpu_seconds]
        if network in IREE_NETWORKS:
            peer = iree_cpu_seconds(space, network)
            iree[network] = [peer, peer / usage.cpu_seconds]
        source = model.source.stat().st_size
        memory[network] = [
            source,
            usage.peak_bytes,
            4 * source + 200e6,
            running.peak_bytes,
            2.5 * loaded + 50e6,
        ]
    yield (
        "stock",
        table("Network", [number("accel, s"), number("MLIR and Clang, s"), ratio("Speed-up")], stock),
    )
    yield "iree", table("Network", [number("IREE, s"), ratio("Speed-up")], iree)
    titles = ["Input file", "Compiling", "Its limit", "Running", "Its limit"]
    yield "memory", table("Network", list(map(megabytes, titles)), memory)


def _against_vela(space: Workspace) -> str:
    rows = {}
    for title, file in space.tflite_files(MLPERF_TINY).items():
        source = space.trained_model(file).source
        seconds = best_of(VELA_RUNS, "accel-compile", source, "--target=edge16", "-o", "/dev/null").seconds
        peer = vela(space, file).seconds
        rows[title] = [seconds, peer, peer / seconds]
    return table("Model", [milliseconds("accel"), milliseconds("Vela"), ratio("Speed-up")], rows)


def _chain(blocks: int, height: int, width: int) -> list[dict[str, Any]]:
    """A zoo graph of residual blocks, each with grouped convs, a shuffle, a depthwise conv and a concat."""
    layers: list[dict[str, Any]] = []

    def add(op: str, *inputs: int, **attributes: Any) -> int:
        layers.append({"op": op, "in": inputs, **attributes})
        return len(layers) - 1

    def conv(x: int, out: int, size: int, groups: int) -> int:
        window = {"kernel": [size] * 2, "stride": [1, 1], "pad": [size // 2] * 4, "dilation": [1, 1]}
        return add("conv", x, out=out, groups=groups, **window)

    x = add("input", shape=[1, height, width, 72])
    for _ in range(blocks):
        narrow = add("relu", conv(x, 36, 1, groups=3))
        mixed = conv(add("shuffle", narrow, groups=3), 36, 3, groups=36)
        x = add("add", x, conv(add("concat", narrow, mixed), 72, 3, groups=6))
    add("output", x)
    return layers


def _chain_model(space: Workspace, size: tuple[int, int, int]) -> Model:
    def write(folder: Path) -> None:
        graph = folder.with_suffix(".jsonl")
        graph.write_text("\n".join(map(json.dumps, _chain(*size))))
        zoo.write(graph, "tosa-i8", folder)

    return Model(space.file(f"chains/{'x'.join(map(str, size))}", write))


def _scaling(space: Workspace) -> str:
    figures = {}
    for title, size in SIZES.items():
        with compiled(_chain_model(space, size)) as program:
            usage, running = program.compilation, program.run_once()
            figures[title] = [usage.cpu_seconds, usage.peak_bytes, program.run_seconds(), running.peak_bytes]
    rows = {
        title: [
            cell for value, base in zip(row, figures["Base"], strict=True) for cell in (value, value / base)
        ]
        for title, row in figures.items()
    }
    measures = [milliseconds("Compiling"), megabytes("Peak"), milliseconds("A run"), megabytes("Peak")]
    return table("Chain", [column for measure in measures for column in (measure, number("Growth"))], rows)


def measure(space: Workspace) -> Blocks:
    yield from _zoo_tables(space)
    if space.model_files:
        yield "vela", _against_vela(space)
    yield "scaling", _scaling(space)
