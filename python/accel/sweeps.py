"""Explores designs: times every model on every target."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, Unpack

from tqdm.auto import tqdm

from . import _native
from .compiler import Model, Options, check_options, is_path, read_model, verify_if_possible
from .program import Program
from .source import Source
from .table import FIGURES, Row, Table
from .targets import Target, describe, name_of

T = TypeVar("T")


class _Point(NamedTuple):
    """All that a worker needs: it reads no file, and runs no front end."""

    source: Source
    target: str
    options: Options

    def key(self) -> str:
        digest = hashlib.sha256(
            repr((_compiler_digest(), self.target, sorted(self.options.items()))).encode()
        )
        digest.update(self.source.text)
        for data in self.source.resources.values():
            digest.update(data.data)
        return digest.hexdigest()


@functools.cache
def _compiler_digest() -> str:
    with open(_native.__file__, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sweep(
    models: Model | Iterable[Model] | Mapping[str, Model | tuple[Any, Any]],
    targets: Target | Iterable[Target],
    *,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    verify: bool = True,
    **options: Unpack[Options],
) -> Table:
    """Compile and time each of `models` on each of `targets`.

    A mapping names the models; give a PyTorch module there with its example inputs, as a pair. The work
    runs on `executor`, by default in local processes. A point that fails is a row with an "error".
    Ctrl-C returns the points that have finished. They are also kept in the folder `checkpoint`, if there
    is one, and a later sweep takes them from there. `progress` shows by default in a terminal or a notebook.
    `verify` and `options` are those of `compile`. A model is verified once, on `ref16`.
    """
    check_options(options)
    read = functools.partial(_read, options, verify)
    sources = {name: _attempt(read, model) for name, model in _name_models(models).items()}
    named = _name_targets(targets)
    descriptions = {name: _attempt(describe, target) for name, target in named.items()}

    rows, pending = [], []
    for model, source in sources.items():
        for target, description in descriptions.items():
            row = _blank_row(model, target, named[target])
            rows.append(row)
            if isinstance(source, Exception) or isinstance(description, Exception):
                row |= _failure(source if isinstance(source, Exception) else description)
            else:
                pending.append((row, _Point(source[0], description, source[1])))

    try:
        with contextlib.nullcontext(executor) if executor else _local_processes() as pool:
            _measure_all(pending, pool, _Checkpoint(checkpoint), progress)
    except KeyboardInterrupt:
        finished = sum(row["error"] is None for row in rows)
        print(f"accel.sweep: interrupted with {finished} of {len(rows)} points", file=sys.stderr)
        return Table(rows, named, interrupted=True)
    return Table(rows, named)


def _listed(items: Any, *single: type) -> list[Any]:
    return [items] if isinstance(items, (str, bytes, os.PathLike, *single)) else list(items)


def _name_targets(targets: Any) -> dict[str, Target]:
    named: dict[str, Target] = {}
    for target in _listed(targets, Mapping):
        name = name_of(target)
        if named.setdefault(name, target) != target:
            raise ValueError(f"two different targets are named {name!r}")
    return named


def _name_models(models: Any) -> Mapping[str, Any]:
    if isinstance(models, Mapping):
        return models
    return {os.fspath(m) if is_path(m) else f"model {i}": m for i, m in enumerate(_listed(models))}


def _read(options: Options, verify: bool, entry: Any) -> tuple[Source, Options]:
    model, inputs = entry if isinstance(entry, tuple) else (entry, None)
    source, framework, options = read_model(model, inputs, options)
    if verify and framework:
        verify_if_possible(framework, Program(_native.compile(source, describe("ref16"), False)[0]))
    return source, options


def _attempt(function: Callable[[Any], T], argument: Any) -> T | Exception:
    try:
        return function(argument)
    except Exception as error:
        return error


def _blank_row(model: str, name: str, target: Target) -> Row:
    keys = (
        {key: value for key, value in target.items() if key != "name"} if isinstance(target, Mapping) else {}
    )
    return {"model": model, "target": name, **keys, **dict.fromkeys(FIGURES), "error": "interrupted"}


def _failure(error: object) -> Row:
    return {"error": f"{type(error).__name__}: {error}"}


def _measure(point: _Point) -> Row:
    data, _ = _native.compile(point.source, point.target, baseline=False, **point.options)
    stats = Program(data).stats
    return {key: stats[key] for key in FIGURES} | {"error": None}


class _Checkpoint:
    """A file for each point that succeeded, named after all that decides its figures."""

    def __init__(self, folder: str | os.PathLike[str] | None) -> None:
        self.folder = None if folder is None else Path(folder)
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)

    def load(self, point: _Point) -> Row | None:
        if not self.folder or not (path := self.folder / f"{point.key()}.json").exists():
            return None
        figures: Row = json.loads(path.read_bytes())
        return figures

    def save(self, point: _Point, figures: Row) -> None:
        if self.folder:
            _native.write_files([(self.folder / f"{point.key()}.json", json.dumps(figures).encode())])


@contextlib.contextmanager
def _local_processes() -> Iterator[Executor]:
    """Processes that leave Ctrl-C to their parent, which then does not wait for them."""
    pool = ProcessPoolExecutor(initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _measure_all(
    points: list[tuple[Row, _Point]], executor: Executor, checkpoint: _Checkpoint, progress: bool | None
) -> None:
    """Fill in each point's row as it finishes."""
    running: dict[Future[Row], tuple[Row, _Point]] = {}

    def collect(future: Future[Row]) -> None:
        row, point = running[future]
        try:
            figures = future.result()
        except Exception as error:
            row |= _failure(error)
        else:
            row |= figures
            checkpoint.save(point, figures)
        del running[future]

    try:
        for row, point in points:
            if figures := checkpoint.load(point):
                row |= figures
                continue
            try:
                running[executor.submit(_measure, point)] = row, point
            except BrokenExecutor as error:
                row |= _failure(error)
        hidden = None if progress is None else not progress
        for future in tqdm(as_completed(list(running)), total=len(running), unit="point", disable=hidden):
            collect(future)
    finally:
        for future in [future for future in running if not future.cancel()]:
            if future.done() and not future.exception():
                collect(future)
