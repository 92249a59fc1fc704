"""TOSA flatbuffers, to and from MLIR, through `tosa-translate` of Arm's `tosa-tools`."""

from __future__ import annotations

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

from .model import FrontEndError


def find_program(name: str, extra: str) -> str:
    """A program that the package's extra of that name installs, also if its environment is not active."""
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if program := shutil.which(name, path=folders):
        return program
    raise ImportError(f"there is no program {name}; this needs: pip install 'accel[{extra}]'")


def _translate(where: str, *arguments: str | os.PathLike[str], text: bytes = b"") -> bytes:
    done = subprocess.run(
        [find_program("tosa-translate", "tosa"), *arguments], input=text, capture_output=True
    )
    if done.returncode != 0:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0][:500]
        raise FrontEndError(f"{where}: error: tosa-translate fails: {reason or f'status {done.returncode}'}")
    return done.stdout


def from_tosa(path: str | os.PathLike[str]) -> bytes:
    """Convert a `.tosa` flatbuffer to MLIR, with its tensors' names as locations."""
    with open(path, "rb") as file:
        if file.read(8)[4:] != b"TOSA":
            raise FrontEndError(
                f"{os.fspath(path)}: error: not a TOSA flatbuffer; MLIR text goes in a .mlir file"
            )
    # The tool is built on a newer MLIR, whose generic form is the same.
    flags = "--deserialize", "--mlir-print-op-generic", "--mlir-print-debuginfo"
    return _translate(os.fspath(path), *flags, Path(path).absolute())


def to_flatbuffer(text: bytes, where: str) -> bytes:
    """The `.tosa` file for TOSA in generic form."""
    return _translate(where, "--serialize", "-", "-o", "-", text=text)
