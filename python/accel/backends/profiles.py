"""Profiles of back ends, as dicts with the keys of their files."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from .. import _native

PROFILES = tuple(_native.built_in_profiles())
"""The names of the built-in profiles."""

Profile: TypeAlias = dict[str, Any]


def load(name_or_path: str | os.PathLike[str]) -> Profile:
    """A built-in profile or a file, with every key. The prices are in the order of `_native.charges`."""
    if not isinstance(name_or_path, str | os.PathLike):
        raise TypeError(f"a profile is a name such as 'ethos-u85' or a path, not {name_or_path!r}")
    prices: dict[str, float] = {}
    profile: Profile = {}
    for line in _native.load_profile(name_or_path).splitlines():
        key, is_entry, text = line.partition(":")
        value: Any = text.strip()
        with contextlib.suppress(ValueError):
            value = json.loads(value)
        if is_entry:
            (prices if key.startswith(" ") else profile)[key.strip()] = value
    return profile | {"prices": prices}


def as_text(profile: Mapping[str, Any]) -> str:
    lines = [f"{key}: {str(value).lower()}" for key, value in profile.items() if key != "prices"]
    prices = [f"  {key}: {price:.3g}" for key, price in profile["prices"].items() if price > 0]
    return "\n".join([*lines, "prices:", *prices, ""])
