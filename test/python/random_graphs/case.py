"""A model with its target and its expected outputs, and the search for a fault in it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

import accel
from support.models import load_model

from .builder import Array

ADVICE = re.compile(
    r"does not fit.*?(scratchpad|accumulators|DRAM)( of device \d+)?.*?(\d+) (bytes|KiB|MiB) would"
)
TOO_LONG = "the limit of 2000000 instructions"
UNITS = {"bytes": 1, "KiB": 1 << 10, "MiB": 1 << 20}


class Fault(NamedTuple):
    kind: str
    """What stays the same while a case shrinks."""
    details: str


@dataclass
class Case:
    model: str
    inputs: list[Array]
    expected: list[Array]
    tolerances: list[float]
    target: dict[str, Any]
    options: dict[str, Any]

    def save(self, folder: Path) -> None:
        """Write files that accel-compile and accel-run take as they are."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "model.mlir").write_text(self.model)
        (folder / "target.yaml").write_text(json.dumps(self.target) + "\n")
        settings = {"options": self.options, "tolerances": self.tolerances}
        (folder / "case.json").write_text(json.dumps(settings) + "\n")
        for stem, arrays in (("input", self.inputs), ("expected", self.expected)):
            for index, array in enumerate(arrays):
                np.save(folder / f"{stem}{index}.npy", array)

    @classmethod
    def load(cls, folder: Path) -> Self:
        path, inputs, expected = load_model(folder)
        target, settings = (json.loads((folder / name).read_text()) for name in ("target.yaml", "case.json"))
        return cls(path.read_text(), inputs, expected, target=target, **settings)


def enlarged(target: dict[str, Any], memory: str, size: int) -> dict[str, Any]:
    """`target` with at least `size` bytes of `memory` on every device."""

    def grow(keys: dict[str, Any]) -> dict[str, Any]:
        return keys | {memory: max(keys[memory], size)} if memory in keys else keys

    devices = target.get("devices", 1)
    return grow(target) | {"devices": list(map(grow, devices)) if isinstance(devices, list) else devices}


def compile_to_fit(case: Case, optimize: bool) -> accel.Program:
    """Compile with --check on. A memory that is too small gets the size that the error names, once."""
    target = case.target
    grown: set[tuple[str, ...]] = set()
    options: dict[str, Any] = {**case.options, "optimize": optimize}
    while True:
        try:
            return accel.compile(case.model, target=target, check=True, baseline=False, **options)
        except accel.CompileError as error:
            # A map for each input channel makes the program grow with the square of the channels.
            if TOO_LONG in str(error) and options.get("aggregation") == "channel-maps":
                options["aggregation"] = "partial-sums"
                continue
            advice = ADVICE.search(str(error))
            if not advice or advice.group(1, 2) in grown:
                raise
            if advice[1] == "DRAM":  # More of it may change the partition, and so what the chip needs.
                grown = {(memory, device) for memory, device in grown if memory == "DRAM"}
            grown.add(advice.group(1, 2))
            target = enlarged(target, advice[1].lower(), int(advice[3]) * UNITS[advice[4]])


def difference(actual: list[Array], expected: list[Array], tolerances: list[float]) -> str | None:
    for index, (got, want, tolerance) in enumerate(zip(actual, expected, tolerances, strict=True)):
        if (got.shape, got.dtype) != (want.shape, want.dtype):
            return f"output {index} is {got.dtype} {got.shape}, not {want.dtype} {want.shape}"
        wrong = ~(np.abs(got.astype(float) - want) <= tolerance)
        if wrong.any():
            first = tuple(np.argwhere(wrong)[0].tolist())
            return (
                f"{wrong.sum()} of {wrong.size} elements of output {index} are off by over {tolerance:.3g};"
                f" at {first} is {got[first]}, not {want[first]}"
            )
    return None


def find_fault(case: Case) -> Fault | None:
    """Compile at both levels, and run with and without --check."""
    for level, optimize in (("-O0", False), ("the default level", True)):
        try:
            program = compile_to_fit(case, optimize)
            checked = program.run(*case.inputs)
            plain = accel.Program(bytes(program), threads=2).run(*case.inputs)
        except accel.AccelError as error:
            words = re.findall(r"\b[a-z]+\b", str(error).rpartition("error:")[2])
            return Fault(" ".join(words[:8]), f"at {level}: {error}")
        if details := difference(checked, case.expected, case.tolerances):
            return Fault("wrong value", f"at {level}: {details}")
        if (floor := program.stats["barrier_floor_cycles"]) > program.stats["cycles"]:
            return Fault(
                "the floor is no bound", f"at {level}: {program.stats['cycles']} cycles, floor {floor}"
            )
        if details := difference(plain, checked, [0] * len(checked)):
            return Fault("--check changes a value", f"at {level}: {details}")
    return None
