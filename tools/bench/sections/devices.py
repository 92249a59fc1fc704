"""One inference on several devices. No figure here depends on the host."""

import math
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure

from ..ours import Stats, timing, timing_on
from ..page import Blocks, ratio, table
from ..process import BenchError, in_parallel
from ..workspace import Model, Workspace

MODES = ["auto", "spatial", "channel", "switch"]
PLOTTED = ["resnet18", "resnet50", "mobilenet_v2"]


class Sweep(NamedTuple):
    title: str
    key: str
    values: list[float]
    unit: str = ""


SWEEPS = [
    Sweep("Link, bytes a cycle", "device_link_bytes_per_cycle", [0.25, 1, 4, 16, 64]),
    Sweep("DRAM of a device, MiB", "dram", [5, 6, 8, 10, 16], "MiB"),
    Sweep("Devices", "devices", [2, 3, 4, 6, 8]),
]


def _on_four_devices(model: Model, mode: str, changes: dict[str, object]) -> Stats:
    return timing_on(model, {"base": "ref16x4", **changes}, f"--partition={mode}")


def _speed_ups(space: Workspace) -> Blocks:
    def row(network: str) -> list[float]:
        model = space.zoo_model(network)
        runs = [_on_four_devices(model, mode, {}) for mode in MODES]
        runs.append(timing(model, "--target=ref16x2x2"))
        runs += [_on_four_devices(model, mode, {"io_device": 0}) for mode in MODES]
        alone = timing(model)["cycles"]
        return [alone / stats["cycles"] for stats in runs]

    rows = dict(zip(space.networks, in_parallel(row, space.networks), strict=True))
    modes = [ratio(f"`{mode}`") for mode in MODES]
    columns = [*modes, ratio("`auto` on `ref16x2x2`")]
    yield "modes", table("Network", columns, {name: row[: len(columns)] for name, row in rows.items()})
    yield "modes-io", table("Network", modes, {name: row[len(columns) :] for name, row in rows.items()})


def _switch_point(model: Model, sweep: Sweep, value: float) -> float:
    """The percentage of convs ahead of the first that is split by channels; NaN if the model does not fit."""
    try:
        stats = _on_four_devices(model, "switch", {sweep.key: f"{value}{sweep.unit}"})
    except BenchError as error:
        if sweep.key == "dram" and "DRAM" in str(error):
            return math.nan
        raise
    splits = [layer["split"] for layer in stats["layers"] if layer["useful_macs"]]
    first = next((i for i, split in enumerate(splits) if split.startswith("channel")), len(splits))
    return 100 * first / len(splits)


def _plot_switch(space: Workspace) -> str:
    networks = [network for network in PLOTTED if network in space.networks] or space.networks
    cases = [(network, sweep, value) for network in networks for sweep in SWEEPS for value in sweep.values]
    points = iter(in_parallel(lambda case: _switch_point(space.zoo_model(case[0]), *case[1:]), cases))
    figure = Figure((9, 3), layout="constrained")
    panels = figure.subplots(1, len(SWEEPS), sharey=True)
    for network in networks:
        for panel, sweep in zip(panels, SWEEPS, strict=True):
            panel.plot(
                list(map(str, sweep.values)), [next(points) for _ in sweep.values], "o-", label=network
            )
            panel.set(xlabel=sweep.title, ylim=(-5, 105))
    panels[0].set_ylabel("Convs ahead of the switch, %")
    figure.legend(handles=panels[0].lines, loc="outside upper center", ncols=len(networks), frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "accel"}):
        figure.savefig(space.plots / "switch.svg", metadata={"Date": None})
    return "![Where the switch from a spatial split to a channel split falls](switch.svg)"


def measure(space: Workspace) -> Blocks:
    yield from _speed_ups(space)
    yield "switch", _plot_switch(space)
