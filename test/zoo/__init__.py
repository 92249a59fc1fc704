"""Layer graphs of public architectures, and small cases, as MLIR with the outputs that NumPy gives."""

from pathlib import Path

import numpy as np

from . import network
from .linalg import LinalgWriter
from .tosa import TosaWriter

ROOT = Path(__file__).parent
FORMS = {"tosa-i8": (TosaWriter, "i8"), "tosa-f32": (TosaWriter, "f32"), "linalg-f32": (LinalgWriter, "f32")}
GRAPHS = {path.stem: path for path in sorted(ROOT.glob("graphs/*.jsonl"))}
MOBILE = {path.stem: path for path in sorted(ROOT.glob("mobile/*.jsonl"))}
CASES = {path.stem: path for path in sorted(ROOT.glob("cases/*.jsonl"))}


def write(graph: Path, form: str, folder: Path, seed: int = 0, batch: int = 1) -> None:
    """Write model.mlir, input<i>.npy and expected<i>.npy into `folder`."""
    writer_type, element = FORMS[form]
    writer, layers = writer_type(element), network.load(graph, batch)
    network.evaluate(layers, integer=element == "i8", seed=seed)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.mlir").write_text(writer.module(layers))
    for op, stem in (("input", "input"), ("output", "expected")):
        for i, layer in enumerate(x for x in layers if x.op == op):
            np.save(folder / f"{stem}{i}.npy", writer.array(layer))
