"""The ways to name a machine."""

import itertools
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from . import _native

Target: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
"""A built-in target's name, the path of a target file, or the keys of such a file."""

TARGETS: tuple[str, ...] = tuple(_native.built_in_targets())
"""The names of the built-in targets."""


def designs(base: str = "ref16", **choices: Iterable[Any]) -> list[dict[str, Any]]:
    """A target for each combination of `choices`, which are keys of a target file and their values."""
    for key, values in choices.items():
        if isinstance(values, str):
            raise TypeError(f"{key} takes a list of values, such as [{values!r}]")
    combinations = itertools.product(*choices.values())
    return [{"base": base, **dict(zip(choices, values, strict=True))} for values in combinations]


def describe(target: Target) -> str:
    """The checked text of a target file, which stands alone."""
    if isinstance(target, Mapping):
        # JSON is YAML. NumPy's scalars become Python's.
        return _native.parse_target(json.dumps(dict(target), default=lambda value: value.item()))
    return _native.load_target(os.fspath(target))


def name_of(target: Target) -> str:
    if not isinstance(target, Mapping):
        return os.fspath(target)
    changes = [f"{key}={value}" for key, value in target.items() if key != "base"]
    return str(target.get("name") or " ".join([target.get("base", "ref16"), *changes]))
