"""Compares a compiled model with its own framework."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from . import _native
from .frontends.model import Array, FrameworkModel, Layer
from .program import Port, Program
from .targets import describe

_MOST_LAYERS = 2000
# As parts of a tensor's largest magnitude, by the bytes of a float.
_WHOLE_MODEL = {2: 1e-2, 4: 1e-4}
_ONE_LAYER = {2: 2e-2, 4: 1e-3}


class MismatchError(_native.CompileError):
    """A compiled model does not give its framework's values."""


def verify(model: FrameworkModel, program: Program) -> None:
    """Raise `MismatchError`, or `FrameworkError` if there is nothing to compare with.

    Rounding piles up from layer to layer, and in a quantised model soon comes to whole steps. So where the
    results differ, each layer is compared by itself, on the inputs that accel gave it.
    """
    inputs = _inputs_for(program, model.inputs)
    runs = 2 if program.has_state else 1
    try:
        actual = [program.run(*inputs) for _ in range(runs)][-1]
    except _native.AccelError as error:
        if model.inputs:
            raise
        model.run(inputs, runs)  # If that fails too, the model does not take random inputs.
        raise MismatchError(
            f"{model.name}: error: {model.framework} runs an input on which the program fails: {error}"
        ) from None
    finally:
        program.reset()
    expected = model.run(inputs, runs)
    names = [port.name or str(index) for index, port in enumerate(program.outputs)]
    for name, got, want in zip(names, actual, expected, strict=True):
        if (got.shape, got.dtype) != (want.shape, want.dtype):
            raise MismatchError(
                f"{model.name}: error: the output {name} is {got.dtype}{list(got.shape)}, but"
                f" {model.framework} gives {want.dtype}{list(want.shape)}"
            )
    if all(
        _largest_error(y, want) <= _allowed(want, _WHOLE_MODEL)
        for y, want in zip(actual, expected, strict=True)
    ):
        return

    layers = model.layers[:: len(model.layers) // _MOST_LAYERS + 1]
    tensors = [layer.tensor for layer in layers]
    opened = Program(_native.compile(model.source(tensors), describe("ref16"), False)[0])
    results = [opened.run(*inputs) for _ in range(runs)]
    ours = dict(zip(tensors, results[0][len(actual) :], strict=True))
    theirs = model.replay(inputs, ours) if ours else {}
    for layer in layers:
        if layer.tensor in theirs:
            _compare_layer(model, layer, ours, theirs[layer.tensor])
    # That program is right in every layer, so it shows how far rounding alone takes the results. But it
    # starts its last run from a state that nothing has checked.
    for name, got, want, right in zip(names, actual, expected, results[-1], strict=False):
        drift = _largest_error(right, want)
        if (
            runs > 1
            and want.dtype.kind == "f"
            and not any(layer.steps or layer.is_coarse for layer in layers)
        ):
            drift = 0
        if _largest_error(got, want) > 8 * drift + _allowed(want, _ONE_LAYER) + (want.dtype.itemsize == 1):
            raise MismatchError(
                f"{model.name}: error: the output {name} differs, though no single layer does:"
                f" {_describe(model.framework, got, want)}"
            )


def compare_programs(name: str, source: Program, rewritten: Program, given: Sequence[Array] | None) -> None:
    """Raise `MismatchError` unless a rewritten model gives its source's values: integers exactly."""
    inputs = _inputs_for(source, given)
    for index, (x, port) in enumerate(zip(inputs, source.inputs, strict=True)):
        if port.scale and _is_real(x):
            limits = np.iinfo(port.dtype)
            inputs[index] = np.clip(np.rint(x / port.scale) + port.zero_point, limits.min, limits.max).astype(
                port.dtype
            )
    for index, (got, want) in enumerate(zip(rewritten.run(*inputs), source.run(*inputs), strict=True)):
        if (allowed := _allowed(want, _WHOLE_MODEL)) < _largest_error(got, want):
            problem = _describe("the source", got, want, allowed)
            raise MismatchError(f"{name}: error: rewriting it has changed output {index}: {problem}")


def _inputs_for(program: Program, given: Sequence[Array] | None) -> list[Array]:
    inputs = [_sample(port, seed) for seed, port in enumerate(program.inputs)]
    for index, (x, port) in enumerate(zip(given or (), program.inputs, strict=False)):
        # Of a longer batch, the first entries. The program itself explains an array that does not fit.
        inputs[index] = x[: port.shape[0]] if x.ndim == len(port.shape) > 0 else x
    return inputs


def _compare_layer(model: FrameworkModel, layer: Layer, ours: Mapping[str, Array], want: Array) -> None:
    got = ours[layer.tensor]
    allowed = _allowed(want, _ONE_LAYER) + (0 if _is_real(want) else layer.steps)
    if layer.is_coarse:
        allowed *= 50
    if _is_real(want):  # A sum of large terms can come to nearly nothing.
        allowed += max(
            (_allowed(ours[name], _ONE_LAYER) / 100 for name in layer.reads if name in ours), default=0
        )
    if got.shape != want.shape:
        problem = f"it has the shape {list(got.shape)}, and in {model.framework} {list(want.shape)}"
    elif _largest_error(got, want) > allowed:
        problem = _describe(model.framework, got, want, allowed)
    else:
        return
    raise MismatchError(f"{model.name}: error: the first layer that differs is {layer.name}: {problem}")


def _is_real(array: Array) -> bool:
    return array.dtype.kind not in "biu"


def _errors(got: Array, want: Array) -> Array:
    a, b = got.astype(np.float64), want.astype(np.float64)
    with np.errstate(invalid="ignore"):
        errors = np.where(
            (a == b) | (np.isnan(a) & np.isnan(b)), 0, np.nan_to_num(np.abs(a - b), nan=np.inf, posinf=np.inf)
        )
    return (
        errors if _is_real(want) else np.maximum(errors, got != want)
    )  # A double does not hold every int64.


def _largest_error(got: Array, want: Array) -> float:
    return float(_errors(got, want).max())


def _allowed(want: Array, parts: Mapping[int, float]) -> float:
    if not _is_real(want):
        return 0
    magnitudes = np.abs(want.astype(np.float64))
    return parts[want.dtype.itemsize] * float(magnitudes[np.isfinite(magnitudes)].max(initial=1e-30))


def _describe(reference: str, got: Array, want: Array, allowed: float = 0) -> str:
    errors = _errors(got, want)
    worst = np.unravel_index(errors.argmax(), errors.shape)
    return (
        f"{np.count_nonzero(errors > allowed)} of {errors.size} elements differ; at {list(map(int, worst))}"
        f" {reference} gives {want[worst]!s} and accel {got[worst]!s}"
    )


def _sample(port: Port, seed: int) -> Array:
    """Wide integers are often tokens, positions or masks, for all of which 0 and 1 are valid."""
    random = np.random.default_rng(seed)
    if port.dtype.kind not in "biu":
        return random.standard_normal(port.shape, np.float32).astype(port.dtype)
    if port.dtype.kind == "b" or port.dtype.itemsize > 2:
        values = np.asarray(random.integers(0, 2, port.shape))
        values.reshape(-1, port.shape[-1] if port.shape else 1)[:, 0] = 1
        return values.astype(port.dtype)
    limits = np.iinfo(port.dtype)
    return random.integers(limits.min, limits.max, port.shape, port.dtype, endpoint=True)
