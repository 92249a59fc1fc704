"""Runs a `.tosa` file in Arm's TOSA reference model."""

import json
import tempfile
from pathlib import Path

import numpy as np

from accel.frontends.tosa_file import find_program

from . import tools


def run(flatbuffer, inputs, outputs=1):
    """`flatbuffer` is the file's bytes."""
    with tempfile.TemporaryDirectory() as name:
        folder, test = Path(name), {"tosa_file": "model.tosa"}
        for key, stem, count in ("ifm", "TosaInput", len(inputs)), ("ofm", "TosaOutput", outputs):
            test[f"{key}_name"] = [f"{stem}_{index}" for index in range(count)]
            test[f"{key}_file"] = [f"{name}.npy" for name in test[f"{key}_name"]]
        for file, x in zip(test["ifm_file"], inputs, strict=True):
            np.save(folder / file, x)
        (folder / "model.tosa").write_bytes(flatbuffer)
        (folder / "test.json").write_text(json.dumps(test))
        tools.run(find_program("tosa_reference_model", "tosa"), "--test_desc=test.json", cwd=folder)
        return [np.load(folder / file) for file in test["ofm_file"]]
