"""Improves random machines in one way each, and finds where that makes a network slower."""

import argparse
import random
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import accel
import zoo
from support.models import zoo_model

NETWORKS = {**zoo.GRAPHS, **zoo.MOBILE}
MACHINES = {
    "lanes": [8, 16, 16, 32, 64],
    "scratchpad": [64 << 10, 128 << 10, 256 << 10, 512 << 10, 1 << 20],
    "accumulators": [8 << 10, 16 << 10, 32 << 10, 64 << 10],
    "dram_bytes_per_cycle": [2, 4, 8, 16, 32],
    "dram_latency": [50, 100, 500],
    "matrix_rows_per_cycle": [0.5, 1, 1, 2],
    "drain_rows_per_cycle": [0.5, 1, 1],
    "vector_steps_per_cycle": [1, 2, 4],
    "devices": [1, 1, 1, 1, 2],
    "device_link_bytes_per_cycle": [0.5, 4, 16],
}
FIXED = {"lanes", "dram_latency"}


class Trial(NamedTuple):
    network: str
    machine: dict[str, Any]
    doubled: str
    """A key of the machine, or "batch"."""


def random_trial(seed: int) -> Trial:
    rng = random.Random(seed)
    machine = {key: rng.choice(values) for key, values in MACHINES.items()}
    machine["tile_load_cycles"] = machine["lanes"]
    unused = {"device_link_bytes_per_cycle"} if machine["devices"] == 1 else set()
    return Trial(
        rng.choice(list(NETWORKS)), machine, rng.choice(sorted({"batch", *MACHINES} - FIXED - unused))
    )


def cycles_of_an_image(name: str, machine: dict[str, Any], batch: int = 1) -> float:
    model = zoo_model(name, batch=batch).path
    return float(accel.compile(model, target=machine, baseline=False).stats["cycles"]) / batch


def slowdown(seed: int) -> float:
    """An image's cycles on the better machine, over those on the worse."""
    name, machine, doubled = random_trial(seed)
    before = cycles_of_an_image(name, machine)
    if doubled == "batch":
        return cycles_of_an_image(name, machine, batch=2) / before
    return cycles_of_an_image(name, machine | {doubled: 2 * machine[doubled]}) / before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000, help="how many seeds to try")
    args = parser.parse_args()
    seeds, ratios = range(args.first, args.first + args.count), []
    with ProcessPoolExecutor() as pool:
        for seed, ratio in zip(seeds, pool.map(slowdown, seeds), strict=True):
            ratios.append(ratio)
            if ratio > 1.02:
                print(f"seed {seed}: {ratio:.3f} times the cycles, {random_trial(seed)}", flush=True)
    counts = ", ".join(f"{sum(r > 1 + p / 100 for r in ratios)} by over {p}%" for p in (2, 5, 10))
    print(f"Of {len(ratios)} improvements, these raise the cycles: {counts}")


if __name__ == "__main__":
    main()
