"""accel's side of each comparison, through its command-line tools."""

import json
import math
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .process import MIN_REPEATS, REPEAT_SECONDS, Usage, run
from .workspace import Model

Stats = dict[str, Any]


class Program(NamedTuple):
    model: Model
    path: Path
    compilation: Usage

    def beside(self, name: str) -> Path:
        """A scratch file that lives as long as the program."""
        return self.path.with_name(name)

    def stats(self, *options: str, simd: str = "") -> Stats:
        file = self.beside("stats.json")
        run("accel-run", self.path, f"--stats={file}", *options, env={"ACCEL_SIMD": simd} if simd else None)
        stats: Stats = json.loads(file.read_text())
        return stats

    def run_once(self, *options: str) -> Usage:
        """A whole process that computes values on one thread."""
        return run("accel-run", self.path, f"--input={self.model.input}", "--threads=1", *options)

    def run_seconds(self, *options: str, threads: int = 1, batch: int = 1, simd: str = "") -> float:
        """The fastest of as many repeats as `fastest_call` makes. Checks the values, if they are known."""
        x, y = self.beside("x.npy"), self.beside("y.npy")
        np.save(x, np.repeat(np.load(self.model.input), batch, axis=0))
        words = [f"--input={x}", f"--threads={threads}", *options]
        checked = self.model.expected.exists()
        trial = self.stats(*words, f"--repeat={MIN_REPEATS}", *[f"--output={y}"] * checked, simd=simd)
        if checked:
            self.model.check(np.load(y)[-1], "accel")
        repeats = math.ceil(REPEAT_SECONDS / trial["run_seconds"])
        final = self.stats(*words, f"--repeat={repeats}", simd=simd) if repeats > MIN_REPEATS else trial
        return float(final["run_seconds"])


@contextmanager
def compiled(model: Model, *options: str) -> Iterator[Program]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.accel"
        yield Program(model, path, run("accel-compile", model.source, "-o", path, *options))


def timing(model: Model, *options: str) -> Stats:
    """The statistics of `model`, compiled with `options`."""
    with compiled(model, *options) as program:
        return program.stats("--timing-only")


def timing_on(model: Model, keys: Mapping[str, object], *options: str) -> Stats:
    """The same on the target whose file has these keys."""
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as target:
        print(json.dumps(keys), file=target, flush=True)
        return timing(model, f"--target={target.name}", *options)
