"""Computations near the importers' patterns give NumPy's values on the machine, the host and in exports."""

import os
import random
import warnings
from pathlib import Path

import numpy as np
import pytest

import accel
from extremes.expressions import SIZE, dtype_of, function, wrong_positions
from extremes.families import FAMILIES
from extremes.ops import Ops
from support import host, tools
from support.models import load_model

ROUNDS, A_ROUND = int(os.environ.get("ACCEL_EXTREME_ROUNDS", 2)), 20
CASES = [(dialect, family) for dialect, families in FAMILIES.items() for family in families]


def on_each_route(text, inputs, results):
    like = [np.zeros(SIZE, dtype_of(result.element)) for result in results]
    wide = "i48" if "xi48>" in text else "int64"
    with warnings.catch_warnings(action="ignore"):
        yield "machine", accel.compile(text, baseline=False, check=True).run(*inputs)
    yield "host", host.run(text, inputs, like, wide=wide)
    for export in ("linalg", "tosa"):
        exported = tools.opt(
            text, "--convert-tosa-to-accel", "--convert-linalg-to-accel", f"--convert-accel-to-{export}"
        )
        yield f"export to {export}", host.run(exported, inputs, like, wide=wide)


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize(("dialect", "family"), CASES, ids=lambda item: getattr(item, "__name__", item))
def test_values(dialect, family, seed):
    dice = random.Random(seed)
    with np.errstate(all="ignore"):
        results = [family(dice, Ops(dialect)) for _ in range(A_ROUND)]
    results = [result for result in results if not result.is_input]
    faults = []
    for route, outputs in on_each_route(*function(results, dialect), results):
        for result, actual in zip(results, outputs, strict=True):
            if len(wrong := wrong_positions(result, actual)):
                text, inputs = function([result], dialect)
                given = [x[wrong[0]] for x in inputs]
                faults.append(
                    f"{route}: {given} gives {actual[wrong[0]]}, not {result.evaluate()[wrong[0]]}\n{text}"
                )
    assert not faults, "\n\n".join(faults)


KEPT = sorted((Path(__file__).parent / "data/extremes").iterdir())


@pytest.mark.parametrize("route", ["compiled", "linalg", "tosa"])
@pytest.mark.parametrize("folder", KEPT, ids=lambda path: path.name)
def test_a_kept_case(folder, route):
    """Each has its right values from stock MLIR, NumPy or the TOSA specification."""
    model = load_model(folder)
    text = model.path.read_text()
    if route != "compiled":
        text = tools.opt(
            text, "--convert-tosa-to-accel", "--convert-linalg-to-accel", f"--convert-accel-to-{route}"
        )
    shapes = ["--input-shape=3x2"] if "?" in text else []
    for actual, expected in zip(
        tools.compile_and_run(text, model.inputs, *shapes).outputs, model.expected, strict=True
    ):
        if expected.dtype.kind == "f":
            np.testing.assert_allclose(actual, expected, rtol=1e-5, strict=True)
        else:
            np.testing.assert_array_equal(actual, expected, strict=True)
