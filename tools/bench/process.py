"""Runs a command and measures it from process start."""

import os
import resource
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")
U = TypeVar("U")

MIN_REPEATS = 3
REPEAT_SECONDS = 1.0


class BenchError(Exception):
    """Something that was to be measured failed, or gave wrong values."""


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float  # User and system, children included.
    peak_bytes: int
    stopped: bool


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(
    *command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None, cpu_limit: int = 0
) -> Usage:
    """With `cpu_limit`, the command is stopped after about that many seconds of CPU time."""
    limit = ["prlimit", f"--cpu={cpu_limit}"] if cpu_limit else []
    # A process that Python starts inherits Python's peak memory, so GNU time starts it.
    with tempfile.NamedTemporaryFile("r") as peak:
        start, cpu_start = time.perf_counter(), _children_cpu_seconds()
        result = subprocess.run(
            ["time", "--quiet", "--format=%M", f"--output={peak.name}", *limit, *command],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        seconds, cpu_seconds = time.perf_counter() - start, _children_cpu_seconds() - cpu_start
        stopped = cpu_limit > 0 and result.returncode == 128 + signal.SIGKILL
        if result.returncode and not stopped:
            raise BenchError(f"{' '.join(map(str, command))} failed:\n{result.stdout[-2000:]}")
        return Usage(seconds, cpu_seconds, 1024 * int(peak.read()), stopped)


def cpu_seconds(*command: str | Path) -> float:
    """The least CPU time of MIN_REPEATS runs, for a command so short that GNU time's own would count."""
    times = []
    for _ in range(MIN_REPEATS):
        start = _children_cpu_seconds()
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            raise BenchError(f"{' '.join(map(str, command))} failed")
        times.append(_children_cpu_seconds() - start)
    return min(times)


def best_of(count: int, *command: str | Path) -> Usage:
    """The quickest of `count` runs."""
    return min(run(*command) for _ in range(count))


def fastest_call(function: Callable[[], object]) -> float:
    """The least time of `function` over at least MIN_REPEATS calls, which take at least REPEAT_SECONDS."""
    times: list[float] = []
    deadline = time.perf_counter() + REPEAT_SECONDS
    while len(times) < MIN_REPEATS or time.perf_counter() < deadline:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def in_parallel(function: Callable[[T], U], items: Iterable[T]) -> list[U]:
    """For work that is not timed."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, items))
