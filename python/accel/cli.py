"""The `accel` command, and the launchers of the native tools."""

from __future__ import annotations

import argparse
import io
import json
import os
import signal
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from . import _native, backends, frontends
from .backends.optimizer import is_flatbuffer
from .compiler import compile, diff
from .program import Program


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(1, f"{self.format_usage()}error: {message}\n")


def _size(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is no size from 1 to 2^31 - 1")
    return int(text)


def _shape(text: str) -> list[int]:
    return [_size(size.strip()) for size in text.replace(",", "x").split("x")]


def _destination(text: str) -> str:
    """Checked ahead of measurements, which may take an hour."""
    if not Path(text).parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {Path(text).parent}")
    return text


def _measuring_parser() -> _Parser:
    parser = _Parser(add_help=False)
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--vela",
        nargs="?",
        const="",
        metavar="OPTIONS",
        help="measure with Vela (default: a built-in profile's options)",
    )
    add("--iree", nargs="?", const="", metavar="FLAGS", help="measure with IREE (default: for this CPU)")
    add(
        "--measure",
        metavar="COMMAND",
        help="measure with a command, which gets an MLIR file and prints its cost",
    )
    return parser


def _parser() -> argparse.ArgumentParser:
    reading = _Parser(add_help=False)
    reading.add_argument("model", type=Path, help="a .onnx, .tflite, .pt2, .tosa or .mlir file")
    reading.add_argument("--entry", help="the function to compile")
    reading.add_argument("--batch", type=_size, help="the size of a dynamic batch (default: 1)")
    reading.add_argument(
        "--input-shape",
        dest="input_shapes",
        action="append",
        type=_shape,
        metavar="1x224x224x3",
        help="the shape of the next input with dynamic sizes",
    )
    shared = _Parser(add_help=False, parents=[reading])
    shared.add_argument("--target", help="a built-in target, or a target file (default: ref16)")
    shared.add_argument("-O0", dest="optimize", action="store_const", const=False, help="as published")
    shared.add_argument("--partition", help="auto, spatial, channel, switch or none")
    reporting = _Parser(add_help=False, parents=[shared])
    reporting.add_argument(
        "--no-verify", action="store_true", help="do not compare with the model's framework"
    )
    reporting.add_argument("--stats", metavar="stats.json", help="save the statistics")
    reporting.add_argument("--trace", metavar="trace.json", help="save a trace that Perfetto opens")
    reporting.add_argument("--report", metavar="report.html", help="save the report")
    reporting.add_argument("--quiet", action="store_true", help="print no summary")

    parser = _Parser(
        prog="accel", description="Speed a network up for a back end, or see what it costs on a machine."
    )
    parser.add_argument("--version", action="version", version=f"accel {_native.version}")
    parser.set_defaults(input=[], output=[], program=None, check=False, floats=False)
    commands = parser.add_subparsers(dest="command", required=True)
    profiles = f"{', '.join(backends.PROFILES)}, or a profile file"

    faster = commands.add_parser(
        "optimize", parents=[reading, _measuring_parser()], help="rewrite for another compiler"
    )
    faster.add_argument("--for", dest="profile", required=True, help=profiles)
    faster.add_argument(
        "-o",
        dest="result",
        type=_destination,
        required=True,
        metavar="model.tosa",
        help="a TOSA flatbuffer, or MLIR",
    )
    faster.add_argument(
        "--trials", type=_size, default=24, help="the most candidates to measure (default: 24)"
    )
    faster.add_argument(
        "--assume-finite", action="store_true", help="no float is Inf or NaN, so groups may merge"
    )
    faster.add_argument(
        "--float-edges", action="store_true", help="a quantised model keeps its float inputs and outputs"
    )
    faster.add_argument("--no-verify", action="store_true", help="do not compare the values")
    faster.add_argument(
        "--input", action="append", default=[], metavar="x.npy", help="to compare on; default: random"
    )

    run = commands.add_parser(
        "run", parents=[reporting], help="compile, or take a .accel file, and run or count cycles"
    )
    run.add_argument("--input", action="append", default=[], metavar="x.npy", help="one for each argument")
    run.add_argument("--output", action="append", default=[], metavar="y.npy", help="one for each result")
    run.add_argument("--check", action="store_true", help="fault when filler reaches a result")
    run.add_argument("--floats", action="store_true", help="take and give float32 for quantised integers")
    save = commands.add_parser("compile", parents=[reporting], help="compile to a program file")
    save.add_argument("-o", dest="program", required=True, metavar="model.accel")
    compare = commands.add_parser("diff", parents=[shared], help="compare with the model's own framework")
    compare.add_argument("--input", action="append", default=[], metavar="x.npy", help="default: random")

    fit = commands.add_parser("fit", parents=[_measuring_parser()], help="fit a profile to a back end")
    fit.add_argument(
        "--like", dest="profile", required=True, help=f"whose dialect and forms to take: {profiles}"
    )
    fit.add_argument("-o", dest="result", type=_destination, required=True, metavar="profile.yaml")
    fit.add_argument("--element", choices=["i8", "f32"], help="default: i8 for TOSA, f32 for linalg")
    fit.add_argument(
        "--probes", type=_size, default=960, help="how many small models to measure (default: 960)"
    )
    fit.add_argument("--jobs", type=_size, default=1, help="measurements at once; 1 for timings (default: 1)")
    return parser


def _options(args: argparse.Namespace) -> dict[str, Any]:
    keys = ("target", "optimize", "partition", "entry", "batch", "input_shapes")
    return {key: value for key in keys if (value := getattr(args, key, None)) is not None}


def _program(args: argparse.Namespace, inputs: list[NDArray[Any]]) -> Program:
    options = _options(args)
    if args.model.suffix != ".accel":
        examples = inputs if inputs and frontends.is_framework_file(args.model) and not args.floats else None
        return compile(args.model, examples, verify=not args.no_verify, check=args.check, **options)
    if options:
        raise ValueError(f"{args.model} is compiled already, so it takes none of the compiler's options")
    return Program.load(args.model, check=args.check)


def _read_array(path: str) -> NDArray[Any]:
    try:
        with open(path, "rb") as file:
            array: NDArray[Any] = np.lib.format.read_array(file)
    except ValueError as error:
        raise ValueError(f"{path}: not a usable .npy file: {error}") from None
    return array.view(ml_dtypes.bfloat16) if array.dtype == "V2" else array


def _npy(array: NDArray[Any]) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def _measure(args: argparse.Namespace) -> backends.Measure | None:
    if args.vela is not None:
        if not args.vela and args.profile not in backends.Vela.OPTIONS:
            raise ValueError(
                f"give Vela's options, as in --vela='--accelerator-config=...': {args.profile} has none"
            )
        return backends.Vela(args.vela or backends.Vela.OPTIONS[args.profile])
    if args.iree is not None:
        return backends.Iree(args.iree)
    return backends.Command(args.measure) if args.measure else None


def _optimize(args: argparse.Namespace, inputs: list[NDArray[Any]]) -> None:
    if is_flatbuffer(args.result) and backends.profiles.load(args.profile)["dialect"] != "tosa":
        raise ValueError(
            f"{args.result} would hold TOSA, and {args.profile} takes linalg: write MLIR, as in -o model.mlir"
        )
    measure = _measure(args)
    result = backends.optimize(
        args.model,
        inputs or None,
        profile=args.profile,
        measure=measure,
        trials=args.trials,
        assume_finite=args.assume_finite,
        float_edges=args.float_edges,
        verify=not args.no_verify,
        **_options(args),
    )
    _native.write_files(
        [(args.result, result.contents_for(args.result))], [args.model, args.profile, *args.input]
    )
    print(
        result.summary(getattr(measure, "unit", "")),
        end="",
        file=sys.stderr if args.result == "-" else sys.stdout,
    )


def _fit(args: argparse.Namespace, _: object) -> None:
    if not (measure := _measure(args)):
        raise ValueError("give the back end to measure: --vela, --iree or --measure")
    text = backends.fit_profile(
        measure, args.profile, element=args.element, probes=args.probes, jobs=args.jobs
    )
    _native.write_files([(args.result, text.encode())])


def _diff(args: argparse.Namespace, inputs: list[NDArray[Any]]) -> None:
    print(diff(args.model, inputs or None, **_options(args)))


def _run(args: argparse.Namespace, inputs: list[NDArray[Any]]) -> None:
    program = _program(args, inputs)
    if args.output and len(args.output) != len(program.outputs):
        raise ValueError(f"give one --output for each of the program's {len(program.outputs)} outputs")
    results = program.run(*inputs, floats=args.floats) if inputs or args.output else []
    files = [(path, _npy(result)) for path, result in zip(args.output, results, strict=False)]
    if args.program:
        files.append((args.program, bytes(program)))
    texts: list[tuple[str | None, Callable[[], str]]] = [
        (args.stats, lambda: json.dumps(program.stats, indent=2) + "\n"),
        (args.trace, program.trace),
        (args.report, program.report),
    ]
    files += [(path, text().encode()) for path, text in texts if path]
    _native.write_files(files, [args.model, *args.input, *filter(None, [args.target])])
    if not args.quiet and "-" not in (*args.output, args.program, args.stats, args.trace, args.report):
        print(program.summary(), end="")


def main() -> int:
    # Python would hold Ctrl-C back until a long compile or run has ended, and then print a traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    warnings.formatwarning = lambda message, *_, **__: f"{message}\n"
    try:
        args = _parser().parse_args()
        command = {"optimize": _optimize, "fit": _fit, "diff": _diff}.get(args.command, _run)
        command(args, [_read_array(path) for path in args.input])
        sys.stdout.flush()
    except MemoryError:
        print("error: out of memory", file=sys.stderr)
        return 1
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        message = str(error).rstrip()
        print(message if "error: " in message else f"error: {message}", file=sys.stderr)
        return 1
    return 0


def launch_tool() -> NoReturn:
    """Become the native tool that has this command's name."""
    tool = Path(__file__).parent / "bin" / Path(sys.argv[0]).name
    os.execv(tool, [str(tool), *sys.argv[1:]])
