"""Cycles, mostly on one core. No figure here depends on the computer that measures it."""

from typing import NamedTuple

import zoo
from zoo import floor

from ..ours import timing, timing_on
from ..page import Blocks, count, megabytes, number, percent, ratio, table
from ..peers.compilers import vela
from ..process import in_parallel
from ..workspace import Workspace

SHUFFLES = [
    ("shufflenet_v1_g3", "ref16"),
    ("shufflenet_v1_g3", "ref16-rot"),
    ("cyclic_shufflenet_g3", "ref16"),
    ("cyclic_shufflenet_g3", "ref16-rot"),
]
# What `soc16` pays for and `ref16` does not.
CHIP_KEYS = {
    "host_unrolls": False,
    "scratchpad_rows_per_cycle": 4,
    "dram_burst_bytes": 64,
    "instruction_fetch": True,
}


class Nvdla(NamedTuple):
    """A row of the table in NVDLA's primer: github.com/nvdla/doc, doc/primer.rst."""

    buffer_kib: int
    dram_gb_per_second: int
    mm2_at_28_nm: float
    frames_per_second: float


# By the lanes whose tile has as many multipliers.
NVDLA = {8: Nvdla(128, 1, 0.91, 7.3), 16: Nvdla(256, 5, 1.7, 46), 32: Nvdla(256, 15, 3.0, 153)}
AREA_FROM_28_TO_45_NM = (45 / 28) ** 2


def _against_floor(space: Workspace) -> str:
    def row(network: str) -> list[float]:
        model, work = space.zoo_model(network), floor.total(zoo.GRAPHS[network])
        published, stats = timing(model, "-O0")["cycles"], timing(model)
        cycles, matrix = stats["cycles"], stats["busy"]["matrix"]
        ratios = [published / work.floor, cycles / work.floor, matrix / work.matrix]
        return [published, cycles, work.floor, *ratios, stats["shift_rows"] / matrix, stats["utilisation"]]

    columns = [
        *map(count, ["`-O0`", "Default", "Floor"]),
        *map(ratio, ["`-O0` / floor", "Default / floor", "Matrix busy / floor's"]),
        *map(percent, ["Shift rows", "Utilisation"]),
    ]
    return table("Network", columns, dict(zip(space.networks, in_parallel(row, space.networks), strict=True)))


def _on_a_chip(space: Workspace) -> str:
    def row(network: str) -> list[float]:
        stats = timing(space.zoo_model(network), "--target=soc16")
        cycles, least = stats["cycles"], floor.total(zoo.GRAPHS[network]).floor
        return [cycles, cycles / least, stats["utilisation"], stats["fetched_bytes"] / stats["dram_bytes"]]

    columns = [count("`soc16`"), ratio("`soc16` / floor"), percent("Utilisation"), percent("Code")]
    return table("Network", columns, dict(zip(space.networks, in_parallel(row, space.networks), strict=True)))


def _mobile(space: Workspace) -> str:
    def row(network: str) -> list[float]:
        model, least = space.zoo_model(network), floor.total(zoo.MOBILE[network]).floor
        one, chip, four = (timing(model, f"--target={t}")["cycles"] for t in ("ref16", "soc16", "ref16x4"))
        return [one, least, one / least, chip / least, one / four]

    columns = [
        *map(count, ["`ref16`", "Floor"]),
        *map(ratio, ["`ref16` / floor", "`soc16` / floor", "Speed-up on `ref16x4`"]),
    ]
    return table("Network", columns, dict(zip(zoo.MOBILE, in_parallel(row, zoo.MOBILE), strict=True)))


def _shuffles(space: Workspace) -> str:
    rows = {}
    for network, target in SHUFFLES:
        stats = timing(space.zoo_model(network), f"--target={target}")
        rows[f"{network} on `{target}`"] = [
            stats[k] for k in ("cycles", "shift_rows", "dram_bytes", "energy_pj")
        ]
    return table(
        "Network", [count("Cycles"), count("Shift rows"), megabytes("DRAM"), number("Energy, µJ", 1e6)], rows
    )


def _beside_vela(space: Workspace) -> str:
    rows = {}
    for title, file in space.tflite_files().items():
        stats = timing_on(space.trained_model(file), {"base": "edge16", **CHIP_KEYS})
        cycles, estimate = stats["cycles"] + stats["host_cycles"], vela(space, file).cycles
        rows[title] = [cycles, stats["floor_cycles"], estimate, cycles / estimate]
    estimate_title = f"Vela {space.version('vela')}'s estimate"
    return table("Model", [count("accel"), count("Floor"), count(estimate_title), ratio("Ratio")], rows)


def _beside_nvdla(space: Workspace) -> str:
    rows = {}
    for lanes, peer in NVDLA.items():
        accumulators = peer.buffer_kib // 8
        keys = {
            "base": "soc16",
            "lanes": lanes,
            "tile_load_cycles": lanes,
            "scratchpad": f"{peer.buffer_kib - accumulators} KiB",
            "accumulators": f"{accumulators} KiB",
            "dram_bytes_per_cycle": peer.dram_gb_per_second,  # At 1 GHz.
        }
        stats = timing_on(space.zoo_model("resnet50"), keys)
        rows[f"{lanes**2:,}"] = [
            peer.buffer_kib,
            peer.dram_gb_per_second,
            1 / stats["latency_seconds"],
            peer.frames_per_second,
            stats["area_mm2"],
            peer.mm2_at_28_nm * AREA_FROM_28_TO_45_NM,
            peer.mm2_at_28_nm,
        ]
    columns = [
        *map(count, ["Memory, KiB", "DRAM, GB/s"]),
        *map(number, ["Frames a second", "NVDLA's", "Area, mm²", "NVDLA's at 45 nm", "NVDLA's at 28 nm"]),
    ]
    return table("Multipliers", columns, rows)


def measure(space: Workspace) -> Blocks:
    yield "floor", _against_floor(space)
    yield "chip", _on_a_chip(space)
    yield "mobile", _mobile(space)
    yield "shuffles", _shuffles(space)
    yield "nvdla", _beside_nvdla(space)
    if space.model_files:
        yield "edge", _beside_vela(space)
