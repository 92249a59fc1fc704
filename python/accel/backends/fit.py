"""Fits a profile to a back end's costs for small layers."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm.auto import tqdm

from .. import _native
from ..source import Source
from . import profiles
from .measures import Measure, MeasureError
from .probes import mean, pointwise, probe, stem
from .profiles import Profile

_Floats = NDArray[np.float64]
_USUAL_ERROR = 0.15

# The keys that are searched one at a time, from their first values. The prices are fitted anew for each.
_CHOICES: dict[str, Sequence[Any]] = {
    "activation_writes_concat": [False, True],
    "slices_misalign": [False, True],
    "overlap": [0.9, 0, 0.5, 1],
    "input_step": [1, 4, 8, 16, 32],
    "output_step": [1, 4, 8, 16, 32],
    "fast_memory": [0, *(2**power << 10 for power in range(7, 13)), 384 << 10],
    "streamed_share": [0, 0.5, 1],
    "outputs_per_pass": [4096, 16, 32, 64, 128],
    "alignment": [16, 4, 8, 32, 64],
}


class _Steps(NamedTuple):
    """The steps of all probes."""

    amounts: _Floats
    starts: NDArray[np.intp]


def _count(profile: Profile, sources: Sequence[Source]) -> _Steps:
    text, width = profiles.as_text(profile), len(profile["prices"])
    each = [np.frombuffer(_native.charges(source, text)).reshape(-1, width) for source in sources]
    return _Steps(np.concatenate(each), np.cumsum([0, *map(len, each[:-1])]))


def _loss(errors: _Floats) -> float:
    """Squares for small errors only: a few probes fall off cliffs that no price explains."""
    return float((np.hypot(errors, _USUAL_ERROR) - _USUAL_ERROR).sum())


def _fit_prices(profile: Profile, steps: _Steps, costs: _Floats) -> tuple[_Floats, _Floats]:
    """The prices, and each probe's logarithmic error: Levenberg-Marquardt on the prices' logarithms."""
    resources = np.cumsum([name in ("read", "slow_read") for name in profile["prices"]])
    totals = steps.amounts.sum(0)

    def evaluate(logarithms: _Floats, overlap: float) -> tuple[_Floats, _Floats]:
        parts = steps.amounts * np.exp(logarithms)
        busiest = (parts @ np.eye(3)[resources]).argmax(1)
        parts *= np.where(busiest[:, None] == resources, 1, 1 - overlap)
        shares = np.add.reduceat(parts, steps.starts)
        return np.log(shares.sum(1) / costs), shares / shares.sum(1, keepdims=True)

    logarithms = np.log(costs.sum() / np.count_nonzero(totals) / np.maximum(totals, 1))
    # A charge that is hidden has no slope, so the overlap comes in by degrees.
    for share in (0.5, 0.8, 1):
        overlap, damping = share * profile["overlap"], 0.1
        errors, slopes = evaluate(logarithms, overlap)
        for _ in range(25):
            weighted = slopes.T / np.hypot(errors, _USUAL_ERROR)
            change = np.linalg.solve(weighted @ slopes + damping * np.eye(len(totals)), -weighted @ errors)
            tried = evaluate(moved := logarithms + change.clip(-1, 1), overlap)
            if _loss(tried[0]) < _loss(errors):
                logarithms, (errors, slopes), damping = moved, tried, max(damping / 3, 1e-6)
            else:
                damping *= 4
    # A charge that is next to nothing in every probe is free.
    return np.where(slopes.max(0) > 0.002, np.exp(logarithms), 0), errors


def _fit(start: Profile, sources: Sequence[Source], costs: _Floats) -> tuple[Profile, _Floats]:
    def attempt(profile: Profile) -> tuple[float, Profile, _Floats]:
        prices, errors = _fit_prices(profile, _count(profile, sources), costs)
        return _loss(errors), profile | {"prices": dict(zip(profile["prices"], prices, strict=True))}, errors

    best = attempt(start | {key: values[0] for key, values in _CHOICES.items()})
    for _ in range(3):
        for key, values in _CHOICES.items():
            tried = [attempt(best[1] | {key: value}) for value in values if value != best[1][key]]
            # A key changes only for a clear gain.
            best = min(
                [best, *(entry for entry in tried if entry[0] < 0.98 * best[0])], key=lambda entry: entry[0]
            )
    return best[1:]


def fit_profile(
    measure: Measure,
    like: str | os.PathLike[str] = "ethos-u85",
    *,
    element: str | None = None,
    probes: int = 960,
    jobs: int = 1,
    progress: bool | None = None,
) -> str:
    """The text of a profile file for the back end behind `measure`, which runs on `probes` small models.

    The dialect and the forms are those of the profile `like`. `element` is "i8" or "f32", by default the
    first for TOSA. `jobs` measurements run at once, so leave it at 1 if they are timings.
    """
    start: profiles.Profile = profiles.load(like) | {"most_filters_last": 1 << 30}
    element = element or ("i8" if start["dialect"] == "tosa" else "f32")
    if element not in ("i8", "f32"):
        raise ValueError(f"element is 'i8' or 'f32', not {element!r}")

    def cost_of(model: bytes, **keys: int) -> float | MeasureError:
        text, _ = _native.rewrite(Source(model, "<probe>"), "export", profiles.as_text(start | keys))
        try:
            return float(measure(text))
        except MeasureError as error:
            return error

    with ThreadPoolExecutor(jobs) as pool:
        results = list(
            tqdm(
                pool.map(lambda seed: cost_of(probe(element, seed)), range(probes)),
                total=probes,
                disable=None if progress is None else not progress,
            )
        )
    costs = {
        seed: cost for seed, cost in enumerate(results) if not isinstance(cost, MeasureError) and cost > 0
    }
    if len(costs) < max(probes / 2, len(start["prices"])):
        reason = next((f": {error}" for error in results if isinstance(error, MeasureError)), "")
        raise MeasureError(
            f"only {len(costs)} of {probes} probes have a cost, which is too few to fit to{reason}"
        )
    sources = [Source(probe(element, seed, has_data=False), "<probe>") for seed in costs]
    profile, errors = _fit(start, sources, np.array(list(costs.values()), float))
    # Each of these forms is taken everywhere or nowhere, so it must never lose.
    for key, model, sizes in ("folds_strides", stem, (3, 5, 7)), ("sums_by_conv", mean, (7, 28, 112)):
        pairs = [[cost_of(model(element, size, other)) for other in (False, True)] for size in sizes]
        profile[key] = all(isinstance(a, float) and isinstance(b, float) and b < a for a, b in pairs)
    for filters in (2048, 1024, 512, 256, 128) if start["filters_last"] else ():
        last, first = (cost_of(pointwise(element, filters), most_filters_last=n) for n in (filters, 1))
        if not (isinstance(first, float) and isinstance(last, float) and first < 0.9 * last):
            break
        profile["most_filters_last"] = filters - 1
    median, worst_tenth = np.expm1(np.quantile(np.abs(errors), [0.5, 0.9]))
    return (
        f"# Fitted to {len(costs)} probes in {element}: half are within {median:.0%}, and nine in ten within"
        f" {worst_tenth:.0%}.\n{profiles.as_text(profile)}"
    )
