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

from . import _native, frontends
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


def _parser() -> argparse.ArgumentParser:
    shared = _Parser(add_help=False)
    shared.add_argument(
        "model", type=Path, help="a .onnx, .tflite, .pt2, .tosa or .mlir file, or a compiled .accel"
    )
    shared.add_argument("--target", help="a built-in target, or a target file (default: ref16)")
    shared.add_argument("-O0", dest="optimize", action="store_const", const=False, help="as published")
    shared.add_argument("--partition", help="auto, spatial, channel, switch or none")
    shared.add_argument("--entry", help="the function to compile")
    shared.add_argument("--batch", type=_size, help="the size of a dynamic batch (default: 1)")
    shared.add_argument(
        "--input-shape",
        dest="input_shapes",
        action="append",
        type=_shape,
        metavar="1x224x224x3",
        help="the shape of the next input with dynamic sizes",
    )
    reporting = _Parser(add_help=False, parents=[shared])
    reporting.add_argument(
        "--no-verify", action="store_true", help="do not compare with the model's framework"
    )
    reporting.add_argument("--stats", metavar="stats.json", help="save the statistics")
    reporting.add_argument("--trace", metavar="trace.json", help="save a trace that Perfetto opens")
    reporting.add_argument("--report", metavar="report.html", help="save the report")
    reporting.add_argument("--quiet", action="store_true", help="print no summary")

    parser = _Parser(prog="accel", description="Compile a network, run it, and see what it costs.")
    parser.add_argument("--version", action="version", version=f"accel {_native.version}")
    parser.set_defaults(input=[], output=[], program=None, check=False, floats=False)
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser(
        "run", parents=[reporting], help="compile and run; without inputs, count cycles"
    )
    run.add_argument("--input", action="append", default=[], metavar="x.npy", help="one for each argument")
    run.add_argument("--output", action="append", default=[], metavar="y.npy", help="one for each result")
    run.add_argument("--check", action="store_true", help="fault when filler reaches a result")
    run.add_argument("--floats", action="store_true", help="take and give float32 for quantised integers")
    save = commands.add_parser("compile", parents=[reporting], help="compile to a program file")
    save.add_argument("-o", dest="program", required=True, metavar="model.accel")
    compare = commands.add_parser("diff", parents=[shared], help="compare with the model's own framework")
    compare.add_argument("--input", action="append", default=[], metavar="x.npy", help="default: random")
    return parser


def _options(args: argparse.Namespace) -> dict[str, Any]:
    keys = ("target", "optimize", "partition", "entry", "batch", "input_shapes")
    return {key: value for key in keys if (value := getattr(args, key)) is not None}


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


def _execute(args: argparse.Namespace) -> None:
    inputs = [_read_array(path) for path in args.input]
    if args.command == "diff":
        print(diff(args.model, inputs or None, **_options(args)))
        return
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
        _execute(_parser().parse_args())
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
