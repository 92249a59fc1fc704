"""Models with their inputs and expected outputs, and the comparison of results."""

import hashlib
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

import zoo

from .tools import BUILD


class Model(NamedTuple):
    path: Path
    inputs: list
    expected: list


def load_model(folder):
    """Read what `zoo.write` wrote."""

    def arrays(stem):
        count = len(list(folder.glob(f"{stem}*.npy")))
        return [np.load(folder / f"{stem}{i}.npy") for i in range(count)]

    return Model(folder / "model.mlir", arrays("input"), arrays("expected"))


def zoo_model(name, form="tosa-i8", batch=1):
    """One of `zoo.GRAPHS`, `zoo.MOBILE` or `zoo.CASES` in one of `zoo.FORMS`, cached in the build tree."""
    graph = (zoo.GRAPHS | zoo.MOBILE | zoo.CASES)[name]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in [graph, *sorted(zoo.ROOT.glob("*.py"))]))
    folder = BUILD / "zoo" / form / f"{name}-{batch}-{digest.hexdigest()[:8]}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            zoo.write(graph, form, Path(scratch, name), batch=batch)
            with suppress(OSError):  # Another test process was first.
                Path(scratch, name).rename(folder)
    return load_model(folder)


def assert_outputs(actual, expected):
    """Integers must be equal, and floats within 1e-4 of the largest finite expected magnitude."""
    for got, want in zip(actual, expected, strict=True):
        assert (got.shape, got.dtype) == (want.shape, want.dtype)
        if want.dtype.kind == "f":
            largest = np.abs(want[np.isfinite(want)]).max(initial=0)
            np.testing.assert_allclose(got, want, rtol=0, atol=1e-4 * largest)
        else:
            np.testing.assert_array_equal(got, want)
