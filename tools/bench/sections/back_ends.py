"""What `accel optimize` gains in front of Vela and IREE, with import and export alone as the control."""

import hashlib
import subprocess
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

import accel
import zoo
from accel.backends import Iree, Vela

from ..page import Blocks, count, milliseconds, number, ratio, table
from ..peers.simulators import run_reference_model
from ..process import fastest_call, in_parallel
from ..workspace import Model, Workspace

GROUPED = [
    "shufflenet_v2_x1_0",
    "shufflenet_v1_g3",
    "regnet_y_400mf",
    "regnet_x_1_6gf",
    "resnext50_32x4d",
    "cyclic_shufflenet_g3",
    "res2net50_26w_4s",
]
FOR_IREE = GROUPED[:5]
TORCHVISION = [
    "shufflenet_v2_x1_0",
    "shufflenet_v2_x1_5",
    "regnet_y_400mf",
    "regnet_x_800mf",
    "resnext50_32x4d",
]
NPUS = {"ethos-u85": "U85", "ethos-u85-sram": "U85 in SRAM", "ethos-u55": "U55"}
IMPORT = "--convert-tosa-to-accel", "--convert-linalg-to-accel"


def _opt(source: Path, *passes: str) -> bytes:
    return subprocess.check_output(["accel-opt", source, *passes, "--mlir-print-op-generic"])


def _digest(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:16]


def _cycles(space: Workspace, profile: str, text: bytes) -> float:
    return space.figure(
        "vela-for-tosa", f"{profile}-{_digest(text)}", lambda: Vela(Vela.OPTIONS[profile])(text)
    )


def _check(space: Workspace, model: Model, text: bytes) -> None:
    """The TOSA reference model must give exactly the zoo's expected output."""

    def run() -> list[float]:
        with tempfile.TemporaryDirectory() as folder:
            rewritten = Model(Path(folder))
            rewritten.source.write_bytes(text)
            rewritten.input.symlink_to(model.input)
            rewritten.expected.symlink_to(model.expected)
            return run_reference_model(rewritten)

    space.figure("tosa", f"rewritten-{_digest(text)}", run)


def _gains(space: Workspace, network: str, measured: Sequence[str]) -> list[float]:
    model, row = space.zoo_model(network), []
    for profile in NPUS:
        texts = [
            _opt(model.source, *IMPORT, "--convert-accel-to-tosa"),
            _opt(model.source, f"--accel-optimize-for={profile}"),
        ]
        if profile in measured:
            texts.append(_measured(space, model.source, profile))
        for text in texts[1:]:
            _check(space, model, text)
        row += [_cycles(space, profile, _opt(model.source)) / _cycles(space, profile, text) for text in texts]
    return row


def _measured(space: Workspace, source: Path, profile: str) -> bytes:
    return accel.optimize(source, profile=profile, measure=partial(_cycles, space, profile)).text


def _vela_table(space: Workspace, networks: Sequence[str], measured: Sequence[str] = ()) -> str:
    ways = {profile: ["control", "profile", *["measured"] * (profile in measured)] for profile in NPUS}
    columns = [ratio(f"{NPUS[profile]}, {way}") for profile in NPUS for way in ways[profile]]
    rows = in_parallel(lambda network: _gains(space, network, measured), networks)
    return table("Network", columns, dict(zip(networks, rows, strict=True)))


def _files_table(space: Workspace, files: Sequence[Path]) -> str:
    def gains(file: Path) -> list[float]:
        row = []
        for profile in NPUS:
            before = Vela(Vela.OPTIONS[profile]).of_file(file)
            row += [before, before / _cycles(space, profile, accel.optimize(file, profile=profile).text)]
        return row

    columns = [column for npu in NPUS.values() for column in (count(f"{npu}, cycles"), ratio("Gain"))]
    return table(
        "File", columns, dict(zip([file.stem for file in files], in_parallel(gains, files), strict=True))
    )


def _iree_row(model: Model) -> list[float]:
    seconds, compiling = [], []
    for passes in ([], [*IMPORT, "--convert-accel-to-linalg"], ["--accel-optimize-for=iree-cpu"]):
        text, start = _opt(model.source, *passes), time.perf_counter()
        function, x = Iree().load(text), np.load(model.input)
        compiling.append(time.perf_counter() - start)
        model.check(function(x).to_host(), "IREE")
        seconds.append(fastest_call(partial(function, x)))
    return [
        seconds[0],
        seconds[0] / seconds[1],
        seconds[0] / seconds[2],
        compiling[0],
        compiling[2] / compiling[0],
    ]


def measure(space: Workspace) -> Blocks:
    is_whole = space.networks == list(zoo.GRAPHS)
    networks = [*space.networks, *(zoo.MOBILE if is_whole else ())]
    yield (
        "vela-gains",
        _vela_table(space, [name for name in GROUPED if name in networks], ["ethos-u85", "ethos-u85-sram"]),
    )
    yield "vela-others", _vela_table(space, [name for name in networks if name not in GROUPED])
    if files := [
        file
        for file in space.tflite_files({name: f"{name}.tflite" for name in TORCHVISION}).values()
        if file.exists()
    ]:
        yield "vela-files", _files_table(space, files)
    columns = [
        milliseconds("Source"),
        ratio("Control"),
        ratio("Profile"),
        number("Compiling the source, s"),
        ratio("Compile time"),
    ]
    rows = {name: _iree_row(space.zoo_model(name, "linalg-f32")) for name in FOR_IREE if name in networks}
    yield "iree-gains", table("Network", columns, rows)
