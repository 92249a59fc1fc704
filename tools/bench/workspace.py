"""The models to measure, and a cache of all that does not depend on accel's build."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

import zoo

from .process import BenchError, run

T = TypeVar("T")

MLPERF_TINY = {
    "ResNet-8": "pretrainedResnet_quant.tflite",
    "Visual wake words": "vww_96_int8.tflite",
    "Keyword spotting": "kws_ref_model.tflite",
    "Anomaly detection": "ad01_int8.tflite",
}
TRAINED = {**MLPERF_TINY, "SSD face detector": "ssd_slim_120x160x1_v1_int8.tflite"}


class Peer(NamedTuple):
    title: str
    package: str = ""


PEERS = {
    "onnxruntime": Peer("ONNX Runtime", "onnxruntime"),
    "litert": Peer("LiteRT", "ai-edge-litert"),
    "tosa": Peer("`tosa-tools`", "tosa-tools"),
    "scalesim": Peer("SCALE-Sim", "scalesim"),
    "iree": Peer("IREE", "iree-base-compiler"),
    "stock": Peer("MLIR and Clang"),
    "vela": Peer("Vela"),
    "vela-for-tosa": Peer("Vela", "ethos-u-vela"),
}


@cache
def _printed_version(tool: str | Path) -> str:
    return str(re.findall(r"\d+\.\d+\.\d+", subprocess.check_output([tool, "--version"], text=True))[0])


class Model(NamedTuple):
    """A folder with model.mlir, input0.npy and expected0.npy."""

    folder: Path

    @property
    def source(self) -> Path:
        return self.folder / "model.mlir"

    @property
    def input(self) -> Path:
        return self.folder / "input0.npy"

    @property
    def expected(self) -> Path:
        return self.folder / "expected0.npy"

    def check(self, output: NDArray[Any], tool: str) -> None:
        """A time counts only if the values are right: exactly so, or in floats to 1e-4 of the largest."""
        expected = np.load(self.expected).astype(np.float64)
        tolerance = 1e-4 * np.abs(expected).max() if output.dtype.kind == "f" else 0
        if not np.abs(output.reshape(expected.shape) - expected).max() <= tolerance:
            raise BenchError(f"{tool} gives wrong values for {self.source}")


@dataclass(frozen=True)
class Workspace:
    cache: Path
    networks: list[str]
    model_files: Path | None
    vela: Path
    plots: Path

    def file(self, name: str, make: Callable[[Path], object]) -> Path:
        """A file or a folder of the cache. If it is missing, `make` writes it at the path given."""
        path = self.cache / name
        if not path.exists():
            print(f"  making {name}", file=sys.stderr)
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.cache) as folder:
                make(Path(folder) / path.name)
                (Path(folder) / path.name).rename(path)
        return path

    def figure(self, peer: str, name: str, measure: Callable[[], T]) -> T:
        """A peer's result, which is measured only if the cache lacks it."""

        def make(path: Path) -> None:
            path.write_text(json.dumps(measure()))

        return cast(
            T, json.loads(self.file(f"figures/{peer}/{self.version(peer)}/{name}.json", make).read_text())
        )

    def version(self, peer: str) -> str:
        if package := PEERS[peer].package:
            return metadata.version(package)
        return _printed_version(self.vela if peer == "vela" else "mlir-opt")

    def forget(self, peer: str) -> None:
        shutil.rmtree(self.cache / "figures" / peer, ignore_errors=True)

    def zoo_model(self, network: str, form: str = "tosa-i8") -> Model:
        graph = (zoo.GRAPHS | zoo.MOBILE | zoo.CASES)[network]
        return Model(self.file(f"zoo/{form}/{network}", lambda folder: zoo.write(graph, form, folder)))

    def tflite_files(self, names: dict[str, str] = TRAINED) -> dict[str, Path]:
        """The trained models by title; none without a folder of model files."""
        return {title: self.model_files / name for title, name in names.items()} if self.model_files else {}

    def trained_model(self, file: Path) -> Model:
        """A .tflite file as TOSA, with a random input and no expected output."""

        def convert(folder: Path) -> None:
            folder.mkdir()
            run("tosa-converter-for-tflite", file, "--text", "--emit-debug-info", "-o", Model(folder).source)
            shape = Interpreter(str(file)).get_input_details()[0]["shape"]
            np.save(Model(folder).input, np.random.default_rng(0).integers(-128, 128, shape, np.int8))

        return Model(self.file(f"trained/{file.stem}", convert))
