"""Simulators, from process start: the TOSA reference model for values, and SCALE-Sim for cycles."""

import configparser
import json
import sys
import tempfile
from pathlib import Path

import numpy as np

import zoo
from zoo import network as layer_graph

from ..process import run
from ..workspace import Model, Workspace

TOSA_TARGET = "specification_version=1.0 profiles=pro_int,pro_fp extensions=int16,doubleround"

# ref16: a weight-stationary 16x16 array, 512 KiB for inputs and weights, and 64 KiB for sums.
SCALE_SIM_CONFIG: dict[str, dict[str, object]] = {
    "general": {"run_name": "ref16"},
    "run_presets": {"InterfaceBandwidth": "CALC", "UseRamulatorTrace": False},
    "architecture_presets": {
        "ArrayHeight": 16,
        "ArrayWidth": 16,
        "Dataflow": "ws",
        "IfmapSramSzkB": 256,
        "FilterSramSzkB": 256,
        "OfmapSramSzkB": 64,
        "IfmapOffset": 0,
        "FilterOffset": 10_000_000,
        "OfmapOffset": 20_000_000,
        "ReadRequestBuffer": 32,
        "WriteRequestBuffer": 32,
    },
    "layout": {
        operand + key: value
        for operand in ("Ifmap", "Filter")
        for key, value in (
            ("CustomLayout", False),
            ("SRAMBankBandwidth", 10),
            ("SRAMBankNum", 10),
            ("SRAMBankPort", 2),
        )
    },
    "sparsity": {"SparsitySupport": False},
}
# Its command line always writes traces, which would count against it.
SCALE_SIM_SCRIPT = """
from scalesim.scale_sim import scalesim
scalesim(True, False, "scale.cfg", "layers.csv", "layout.csv").run_scale(top_path=".")
"""


def run_reference_model(model: Model) -> list[float]:
    test = {
        "tosa_file": "model.tosa",
        "ifm_name": ["TosaInput_0"],
        "ifm_file": ["x.npy"],
        "ofm_name": ["TosaOutput_0"],
        "ofm_file": ["y.npy"],
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "test.json").write_text(json.dumps(test))
        (folder / "x.npy").symlink_to(model.input)
        # tosa-tools has a newer MLIR, which reads MLIR 22's TOSA only in the generic form.
        run("mlir-opt", model.source, "--mlir-print-op-generic", "-o", "generic.mlir", cwd=folder)
        passes = f"--tosa-attach-target={TOSA_TARGET}", "--tosa-serialize=tosa-flatbuffer-filename=model.tosa"
        run("tosa-opt", "generic.mlir", *passes, "-o", "/dev/null", cwd=folder)
        command = "tosa_reference_model", "--test_desc=test.json", "--tosa_level=NONE"
        loading = run(*command, "--eval=0", cwd=folder).cpu_seconds
        process = run(*command, cwd=folder).cpu_seconds
        model.check(np.load(folder / "y.npy"), "The TOSA reference model")
    return [process - loading, process]


def reference_model_cpu_seconds(space: Workspace, network: str) -> list[float]:
    """The time of evaluating the network, and that of the whole process."""
    return space.figure("tosa", f"{network}-parts", lambda: run_reference_model(space.zoo_model(network)))


def _scale_sim_layers(network: str) -> list[str]:
    """A line for each group of each conv: SCALE-Sim has no other layer, and no padding."""
    lines = []
    for index, layer in enumerate(layer_graph.load(zoo.GRAPHS[network])):
        if layer.op == "conv":
            (kernel, stride, _, _), groups = layer.window(), layer.attrs["groups"]
            size = [(layer.shape[1 + i] - 1) * stride[i] + kernel[i] for i in (0, 1)]
            fields = [*size, *kernel, layer.inputs[0].channels // groups, layer.channels // groups, stride[0]]
            lines += [f"conv{index}_{group},{','.join(map(str, fields))}," for group in range(groups)]
    return lines


def _run_scale_sim(network: str) -> float:
    config = configparser.ConfigParser()
    config.read_dict(SCALE_SIM_CONFIG)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "scale.cfg").open("w") as file:
            config.write(file)
        (folder / "layers.csv").write_text("\n".join(["layers", *_scale_sim_layers(network)]))
        (folder / "layout.csv").write_text("no custom layouts\n")
        return run(sys.executable, "-c", SCALE_SIM_SCRIPT, cwd=folder).cpu_seconds


def scale_sim_cpu_seconds(space: Workspace, network: str) -> float:
    return space.figure("scalesim", network, lambda: _run_scale_sim(network))
