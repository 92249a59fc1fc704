"""Computations near the importers' patterns give NumPy's values on the machine, on the host and after each export."""

import os
import random
import warnings

import numpy as np
import pytest

import accel
from extremes.expressions import SIZE, dtype_of, function, wrong_positions
from extremes.families import FAMILIES
from extremes.ops import Ops
from support import host, tools

ROUNDS, A_ROUND = int(os.environ.get("ACCEL_EXTREME_ROUNDS", 2)), 20
CASES = [(dialect, family) for dialect, families in FAMILIES.items() for family in families]


def on_each_route(text, inputs, results):
    like = [np.zeros(SIZE, dtype_of(result.element)) for result in results]
    wide = "i48" if "xi48>" in text else "int64"
    with warnings.catch_warnings(action="ignore"):
        yield "machine", accel.compile(text, baseline=False, check=True).run(*inputs)
    yield "host", host.run(text, inputs, like, wide=wide)
    for export in ("linalg", "tosa"):
        exported = tools.opt(text, "--convert-tosa-to-accel", "--convert-linalg-to-accel", f"--convert-accel-to-{export}")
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
                faults.append(f"{route}: {given} gives {actual[wrong[0]]}, not {result.evaluate()[wrong[0]]}\n{text}")
    assert not faults, "\n\n".join(faults)
