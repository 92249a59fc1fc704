"""Measures accel beside its peers, and rewrites the tables of docs/performance.md."""

import argparse
import datetime
import logging
import os
import re
import sys
from pathlib import Path

import zoo

from . import page
from .process import BenchError
from .sections import back_ends, compiling, cycles, devices, features, interpreter, timing
from .workspace import PEERS, Workspace

PAGE = Path(__file__).parents[2] / "docs/performance.md"
# Each section, and the peers whose versions its note gives. None marks a section that times nothing.
SECTIONS = {
    "back-ends": (back_ends.measure, ["vela-for-tosa", "tosa", "iree"]),
    "cycles": (cycles.measure, None),
    "devices": (devices.measure, None),
    "interpreter": (interpreter.measure, ["onnxruntime", "litert", "tosa"]),
    "timing": (timing.measure, ["scalesim"]),
    "compile": (compiling.measure, ["stock", "iree", "vela"]),
    "features": (features.measure, []),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; all by default")
    add("--models", type=Path, metavar="FOLDER", help="the trained .tflite files; their tables need them")
    add(
        "--network",
        action="append",
        choices=zoo.GRAPHS,
        metavar="NAME",
        help="measure only this network of the zoo, and leave the page as it is; may be repeated",
    )
    add(
        "--again",
        action="append",
        default=[],
        choices=PEERS,
        metavar="PEER",
        help=f"drop the cached figures of one of {', '.join(PEERS)}; may be repeated",
    )
    add("--cache", type=Path, default=Path.home() / ".cache/accel-bench", help="default: %(default)s")
    add("--vela", type=Path, default="vela", help="Vela's executable")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"unknown section {min(unknown)!r}; there are {', '.join(SECTIONS)}")
    if arguments.models and not arguments.models.is_dir():
        parser.error(f"{arguments.models} is not a folder")
    return arguments


def describe_setup(space: Workspace, peers: list[str]) -> str:
    cpu = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    family = f" (family {cpu['cpu family']})" if "cpu family" in cpu else ""
    versions = "".join(f"; {PEERS[peer].title} {space.version(peer)}" for peer in peers)
    host = f"{len(os.sched_getaffinity(0))} cores of {cpu.get('model name', os.uname().machine)}{family}"
    return f"Measured on {datetime.date.today()}, on {host}{versions}."


def main() -> None:
    arguments = parse_arguments()
    logging.disable(logging.WARNING)  # ONNX Runtime's quantiser gives advice for each model.
    plots = arguments.cache if arguments.network else PAGE.parent
    networks = arguments.network or list(zoo.GRAPHS)
    space = Workspace(arguments.cache.resolve(), networks, arguments.models, arguments.vela, plots)
    for peer in arguments.again:
        space.forget(peer)
    for name in arguments.sections or SECTIONS:
        measure, peers = SECTIONS[name]
        blocks = [] if peers is None else [(f"{name}-setup", describe_setup(space, peers))]
        for marker, text in measure(space):
            print(f"\n{marker}\n\n{text}", flush=True)
            blocks.append((marker, text))
        if not arguments.network:
            page.rewrite(PAGE, blocks)


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"bench: error: {error}")
