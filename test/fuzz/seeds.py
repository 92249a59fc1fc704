"""Writes small valid files for the fuzzers to start from: python seeds.py FOLDER."""

import json
import sys
import warnings
from pathlib import Path

import numpy as np

from random_graphs.case import compile_to_fit
from random_graphs.generate import build, random_recipe
from support.assembly import assemble
from support.tools import ROOT, run

MAX_BYTES = 6000


def main(corpus):
    arrays, programs, targets = folders = [corpus / reader for reader in ("Npy", "Program", "Target")]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    assemble((ROOT / "test/lit/Dialect/AccelISA/round-trip.mlir").read_text(), programs / "every-op")
    (targets / "every-key").write_text(run("accel-run", "--print-target=ref16x2x2").stdout)
    warnings.simplefilter("ignore")  # The remarks on host ops.
    for seed in range(300):
        case = build(random_recipe(seed))[0]
        (targets / str(seed)).write_text(json.dumps(case.target))
        if (array := case.inputs[0]).nbytes < MAX_BYTES // 10:
            np.save(arrays / str(seed), array.T if seed % 2 else array)
        if len(program := bytes(compile_to_fit(case, optimize=True))) < MAX_BYTES:
            (programs / str(seed)).write_bytes(program)


main(Path(sys.argv[1]))
