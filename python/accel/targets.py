"""The ways to name a machine."""

import itertools
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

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
        # JSON is YAML, but for its escapes of characters past U+FFFF.
        return _native.parse_target(json.dumps(dict(target), ensure_ascii=False, default=_plain))
    if not isinstance(target, str | os.PathLike):
        raise TypeError(f"a target is a name such as 'ref16', a path or a dict, not {target!r}")
    return _native.load_target(target)


def _plain(value: object) -> object:
    if not isinstance(value, np.generic):
        raise TypeError(f"a target's values are numbers, text, lists and dicts, not {value!r}")
    return value.item()


def name_of(target: Target) -> str:
    if not isinstance(target, Mapping):
        return os.fspath(target)
    changes = [f"{key}={value}" for key, value in target.items() if key != "base"]
    return str(target.get("name") or " ".join([target.get("base", "ref16"), *changes]))
