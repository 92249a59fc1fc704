"""Compile neural networks for accelerators with fixed rows of channels, run them, and see what they cost."""

from ._native import AccelError, CompileError
from .backends import PROFILES, fit_profile, optimize
from .compiler import Options, compile, diff
from .program import Port, Program, TensorType
from .sweeps import sweep
from .table import Table
from .targets import TARGETS, designs

__all__ = [
    "PROFILES",
    "TARGETS",
    "AccelError",
    "CompileError",
    "Options",
    "Port",
    "Program",
    "Table",
    "TensorType",
    "compile",
    "designs",
    "diff",
    "fit_profile",
    "optimize",
    "sweep",
]
