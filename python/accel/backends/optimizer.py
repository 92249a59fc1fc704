"""Rewrites a model for another compiler's back end."""

from __future__ import annotations

import hashlib
import itertools
import math
import os
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import _native
from .. import verify as verifying
from ..compiler import Inputs, Model, Options, is_path, read_model, verify_if_possible
from ..frontends import is_framework_file
from ..frontends.tosa_file import to_flatbuffer
from ..program import Program
from ..source import Source
from ..targets import describe
from . import profiles
from .measures import Measure, MeasureError, Vela
from .profiles import Profile

# A profile's errors lie in the balance between these kinds of charge, and so do the other candidates.
_KINDS = {
    "multiply-adds": ("multiply_add", "uneven_inputs", "uneven_outputs"),
    "unaligned traffic": ("unaligned_read", "unaligned_write", "slow_unaligned_read", "slow_unaligned_write"),
    "narrow reads": ("narrow_read", "slow_narrow_read"),
    "copies": ("copy", "slice", "concat_piece"),
    "ops": ("op", "group"),
    "inserted zeros": ("inserted_zero",),
    "writes": ("write", "slow_write"),
    "conv outputs": ("conv_output", "refetch"),
    "shuffles": ("transpose", "narrow_transpose", "gather"),
}

_FILE = "the .tflite file"


def is_flatbuffer(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".tosa"


class Optimized(NamedTuple):
    """A model as MLIR in generic form, which later releases of MLIR read too."""

    text: bytes
    name: str
    """Which candidate it is."""
    costs: dict[str, float]
    """What the measure gave for each candidate that the back end took, in the order of the trials."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write MLIR, or a TOSA flatbuffer if the path ends in `.tosa`."""
        _native.write_files([(path, self.contents_for(path))])

    def contents_for(self, path: str | os.PathLike[str]) -> bytes:
        return to_flatbuffer(self.text, os.fspath(path)) if is_flatbuffer(path) else self.text

    def summary(self, unit: str = "") -> str:
        """Before and after, in a few lines."""
        if not self.costs:
            return "Rewritten by the profile alone, and not measured.\n"
        (first, before), after = next(iter(self.costs.items())), self.costs[self.name]
        gain = f"{before / after:.2f} times as fast; the best of {len(self.costs)}"
        lines = [
            f"before  {before:,.0f} {unit} ({first})",
            f"after   {after:,.0f} {unit} ({self.name}), {gain}",
        ]
        if after > before:
            lines.append("Vela does better on the .tflite file than on any of these, so keep that.")
        return "\n".join([*lines, ""])


def _variations(profile: Profile) -> Iterator[tuple[str, Profile]]:
    prices = profile["prices"]
    for factor, (kind, keys) in itertools.product((3, 10), _KINDS.items()):
        for name, scale in ((f"{kind} x{factor}", factor), (f"{kind} /{factor}", 1 / factor)):
            yield name, profile | {"prices": prices | {key: prices[key] * scale for key in keys}}
    for share in (0.5, 2):
        yield (
            f"fast memory x{share}",
            profile | {"fast_memory": min(int(profile["fast_memory"] * share), 1 << 30)},
        )


class _Search:
    def __init__(
        self, source: Source, options: Options, measure: Measure, trials: int, assume_finite: bool
    ) -> None:
        self._source, self._options, self._assume_finite = source, options, assume_finite
        self._measure, self._trials = measure, trials
        self._seen: set[bytes] = set()
        self.refusals: list[MeasureError] = []
        self.best = Optimized(b"", "", {})

    def _measure_file(self, model: Model) -> bool:
        """Vela reads a `.tflite` file itself, and does better on it than on the converter's TOSA."""
        if not (isinstance(self._measure, Vela) and is_path(model) and Path(model).suffix == ".tflite"):
            return False
        try:
            self.best.costs[_FILE] = self._measure.of_file(Path(model))
        except MeasureError:
            return False
        self._trials -= 1
        return True

    def attempt(self, name: str, step: str, profile: Profile) -> bool:
        """Whether this candidate is the best so far."""
        if len(self._seen) >= self._trials:
            return False
        text, _ = _native.rewrite(
            self._source, step, profiles.as_text(profile), self._assume_finite, **self._options
        )
        if (digest := hashlib.sha256(text).digest()) in self._seen:
            return False
        self._seen.add(digest)
        try:
            cost = float(self._measure(text))
        except MeasureError as error:
            self.refusals.append(error)
            return False
        if not 0 < cost < math.inf:
            raise ValueError(f"a measure gives a cost above 0, or raises MeasureError; this one gives {cost}")
        is_best = cost < self.best.costs.get(self.best.name, math.inf)
        self.best.costs[name] = cost
        if is_best:
            self.best = self.best._replace(text=text, name=name)
        return is_best

    def run(self, profile: Profile, model: Model) -> Optimized:
        if not self._measure_file(model):
            # A framework's model has no standard form but the one that accel gives it.
            self.attempt("the source", "export" if self._source.has_onnx else "read", profile)
        name, base = "the profile", profile
        self.attempt(name, "optimize", base)
        self.attempt("import and export alone", "export", profile)
        for other in profiles.PROFILES:
            if (tried := profiles.load(other))["dialect"] == profile["dialect"] and self.attempt(
                other, "optimize", tried
            ):
                name, base = other, tried
        for index in range(len(list(_variations(base)))):
            change, tried = next(itertools.islice(_variations(base), index, None))
            if self.attempt(f"{name}, {change}", "optimize", tried):
                name, base = self.best.name, tried
        if not self.best.text:
            raise self.refusals[0]
        return self.best


def optimize(
    model: Model,
    example_inputs: Inputs | None = None,
    *,
    profile: str | os.PathLike[str] = "ethos-u85",
    measure: Measure | None = None,
    trials: int = 24,
    assume_finite: bool = False,
    float_edges: bool = False,
    verify: bool = True,
    entry: str = "",
    batch: int | None = None,
    input_shapes: Sequence[Sequence[int]] = (),
) -> Optimized:
    """Rewrite any model that `accel.compile` takes, so that the back end of `profile` runs it faster.

    With `measure`, up to `trials` candidates are measured, the source first, and the best is kept. With
    `verify`, the result's values are compared with the source's, and those with its framework's.
    `assume_finite` lets groups of floats be merged. As TOSA, a framework's quantised model takes and gives
    its integers, unless it is to keep its `float_edges`.
    """
    if trials < 2:
        raise ValueError(f"trials must be 2 or more, not {trials}")
    prices, given = profiles.load(profile), Options(entry=entry, input_shapes=input_shapes)
    if batch is not None:
        given["batch"] = batch
    is_mlir = isinstance(model, str | bytes | os.PathLike) and not (
        is_path(model) and is_framework_file(model)
    )
    source, framework, options = read_model(model, None if is_mlir else example_inputs, given)
    whole = source
    if framework and prices["dialect"] == "tosa" and not float_edges:
        source, grids = framework.integer_source()
        for name, (scale, zero_point) in grids.items():
            change = f"{name} is now in integers, with the scale {scale:.9g} and the zero point {zero_point}"
            warnings.warn(f"{source.name}: remark: {change}", stacklevel=2)
    if measure:
        result = _Search(source, options, measure, trials, assume_finite).run(prices, model)
    else:
        text, _ = _native.rewrite(source, "optimize", profiles.as_text(prices), assume_finite, **options)
        result = Optimized(text, "the profile", {})
    if b"accel.state" in result.text:
        change = "its variables become the last inputs, and their next values the last outputs"
        warnings.warn(f"{source.name}: remark: {change}", stacklevel=2)
    if verify:
        before = _program(source, options)
        if framework:
            verify_if_possible(framework, before if source.text == whole.text else _program(whole, options))
        inputs = framework.inputs if framework else [np.asarray(x) for x in example_inputs or ()]
        verifying.compare_programs(
            source.name, before, _program(Source(result.text, "<optimized>"), {}), inputs
        )
    return result


def _program(source: Source, options: Options) -> Program:
    return Program(_native.compile(source, describe("ref16"), False, **options)[0])
