"""Cycles on one core. No figure here depends on the host."""

import zoo
from zoo import floor

from ..ours import timing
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
        stats, estimate = timing(space.trained_model(file), "--target=edge16"), vela(space, file).cycles
        rows[title] = [stats["cycles"], stats["floor_cycles"], estimate, stats["cycles"] / estimate]
    estimate_title = f"Vela {space.version('vela')}'s estimate"
    return table("Model", [count("`edge16`"), count("Floor"), count(estimate_title), ratio("Ratio")], rows)


def measure(space: Workspace) -> Blocks:
    yield "floor", _against_floor(space)
    yield "shuffles", _shuffles(space)
    if space.model_files:
        yield "edge", _beside_vela(space)
