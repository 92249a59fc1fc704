"""TOSA flatbuffers, to and from MLIR, through `tosa-translate` of Arm's `tosa-tools`."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from collections import Counter
from pathlib import Path

from .mlir_text import string
from .model import FrontEndError


def find_program(name: str, extra: str) -> str:
    """A program that the package's extra of that name installs, also if its environment is not active."""
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if program := shutil.which(name, path=folders):
        return program
    raise ImportError(f"there is no program {name}; this needs: pip install 'accel[{extra}]'")


def _translate(where: str, *arguments: str | os.PathLike[str], text: bytes = b"") -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output")  # Its warnings go to standard output.
        command = [find_program("tosa-translate", "tosa"), *arguments, "-o", output]
        done = subprocess.run(command, input=text, capture_output=True)
        if done.returncode != 0:
            reason = done.stderr.decode(errors="replace").strip().partition("\n")[0][:500]
            raise FrontEndError(
                f"{where}: error: tosa-translate fails: {reason or f'status {done.returncode}'}"
            )
        return output.read_bytes()


def from_tosa(path: str | os.PathLike[str]) -> bytes:
    """Convert a `.tosa` flatbuffer to MLIR, where an op without a name gets one like `conv2d 3`."""
    with open(path, "rb") as file:
        if file.read(8)[4:] != b"TOSA":
            raise FrontEndError(
                f"{os.fspath(path)}: error: not a TOSA flatbuffer; MLIR text goes in a .mlir file"
            )
    # The tool is built on a newer MLIR, whose generic form is the same.
    flags = "--deserialize", "--mlir-print-op-generic", "--mlir-print-debuginfo"
    text = _translate(os.fspath(path), *flags, Path(path).absolute()).decode()
    unnamed = re.findall(r'^(#loc\d*) = loc\((?:""|unknown)', text, re.M)
    counts: Counter[str] = Counter()

    def name(op: re.Match[str]) -> str:
        counts[op[2]] += 1
        return (
            f'{op[1]} loc("{op[2]} {counts[op[2]]}"({string(os.fspath(path))}:0:0))'
            if op[3] in unnamed
            else op[0]
        )

    return re.sub(r'^( *%\S+ = "tosa\.(\w+)".*) loc\((#loc\d*)\)$', name, text, flags=re.M).encode()


def to_flatbuffer(text: bytes, where: str) -> bytes:
    """The `.tosa` file for TOSA in generic form."""
    # The file has no unsigned types: there it is each rescale that says how to read the bits.
    return _translate(where, "--serialize", "-", text=re.sub(rb"(tensor<[\dx]*)ui", rb"\1i", text))
