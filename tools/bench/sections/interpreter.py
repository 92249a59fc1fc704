"""The interpreter's time for a model's values, against CPU runtimes and the TOSA reference model."""

import platform

import numpy as np

from ..ours import compiled
from ..page import Blocks, milliseconds, number, ratio, table
from ..peers.runtimes import fastest_int8_format, litert_seconds, onnxruntime_seconds
from ..peers.simulators import reference_model_cpu_seconds
from ..process import cpu_seconds
from ..workspace import Workspace

BATCH = 8
FORCED_LEVELS = ["avx2", "portable"] if platform.machine() == "x86_64" else ["portable"]
COLUMNS = {
    "onnxruntime": [
        *(milliseconds("int8"), milliseconds("ONNX Runtime"), ratio("Speed-up")),
        *(milliseconds("f32"), milliseconds("ONNX Runtime"), ratio("Speed-up")),
    ],
    "threads": [ratio(f"Batch of {BATCH}"), ratio("`ref16x4` program"), ratio("ONNX Runtime, one input")],
    "levels": [
        *(ratio(f"`ACCEL_SIMD={level}`") for level in FORCED_LEVELS),
        ratio("`--check`, first run"),
        ratio("`--check`, later runs"),
    ],
    "reference": [
        *(milliseconds("Its evaluation"), ratio("Speed-up of a run")),
        *(milliseconds("Its process"), milliseconds("`accel-run`"), ratio("Speed-up of a process")),
    ],
}


def _zoo_rows(space: Workspace, network: str) -> dict[str, list[float]]:
    """The network's row of each table of COLUMNS."""
    model = space.zoo_model(network)
    form = fastest_int8_format(space, network)
    peer_int8, peer_f32 = (onnxruntime_seconds(space, network, f) for f in (form, "f32"))
    with compiled(model) as program:
        int8 = program.run_seconds()
        slower = [
            *(program.run_seconds(simd=level) for level in FORCED_LEVELS),
            program.stats(f"--input={model.input}", "--check")["run_seconds"],
            program.run_seconds("--check"),
        ]
        batch = program.run_seconds(batch=BATCH) / program.run_seconds(batch=BATCH, threads=2)
        process = cpu_seconds("accel-run", program.path, f"--input={model.input}", "--threads=1")
    with compiled(space.zoo_model(network, "tosa-f32")) as program:
        f32 = program.run_seconds()
    with compiled(model, "--target=ref16x4") as program:
        devices = program.run_seconds() / program.run_seconds(threads=2)
    evaluation, reference = reference_model_cpu_seconds(space, network)
    return {
        "onnxruntime": [int8, peer_int8, peer_int8 / int8, f32, peer_f32, peer_f32 / f32],
        "threads": [batch, devices, peer_int8 / onnxruntime_seconds(space, network, form, threads=2)],
        "levels": [seconds / int8 for seconds in slower],
        "reference": [evaluation, evaluation / int8, reference, process, reference / process],
    }


def _against_litert(space: Workspace) -> str:
    rows = {}
    for title, file in space.tflite_files().items():
        model = space.trained_model(file)
        with compiled(model) as program:
            seconds, peer = program.run_seconds(), litert_seconds(space, file, np.load(model.input))
        rows[title] = [seconds, peer, peer / seconds]
    return table("Model", [number("accel, µs", 1e-6), number("LiteRT, µs", 1e-6), ratio("Speed-up")], rows)


def measure(space: Workspace) -> Blocks:
    rows = {network: _zoo_rows(space, network) for network in space.networks}
    for marker, columns in COLUMNS.items():
        yield marker, table("Network", columns, {network: row[marker] for network, row in rows.items()})
    if space.model_files:
        yield "litert", _against_litert(space)
