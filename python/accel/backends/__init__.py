"""Make other compilers' code faster: rewrite a model for a back end, measure it there, and fit profiles."""

from .fit import fit_profile
from .measures import Command, Iree, Measure, MeasureError, Vela
from .optimizer import Optimized, optimize
from .profiles import PROFILES

__all__ = [
    "PROFILES",
    "Command",
    "Iree",
    "Measure",
    "MeasureError",
    "Optimized",
    "Vela",
    "fit_profile",
    "optimize",
]
