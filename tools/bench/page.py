"""Markdown tables, and their places in a page."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from .process import BenchError

# What a section gives: the name of a pair of markers in the page, and the text that goes between them.
Blocks = Iterator[tuple[str, str]]


class AtLeast(float):
    """A lower bound, such as the time of a peer that was stopped."""

    def __truediv__(self, other: float) -> "AtLeast":
        return AtLeast(float(self) / other)


class Column(NamedTuple):
    title: str
    format: Callable[[float], str]
    averaged: bool = False

    def show(self, value: float) -> str:
        return f"{'≥ ' * isinstance(value, AtLeast)}{self.format(value)}"


def _mean(values: Sequence[float]) -> float:
    mean = geometric_mean(values)
    return AtLeast(mean) if any(isinstance(value, AtLeast) for value in values) else mean


def _three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def count(title: str) -> Column:
    return Column(title, "{:,.0f}".format)


def number(title: str, unit: float = 1) -> Column:
    return Column(title, lambda value: _three_digits(value / unit))


def milliseconds(title: str) -> Column:
    return number(f"{title}, ms", 1e-3)


def megabytes(title: str) -> Column:
    return number(f"{title}, MB", 1e6)


def percent(title: str) -> Column:
    return Column(title, "{:.1%}".format)


def ratio(title: str, *, averaged: bool = True) -> Column:
    return Column(title, lambda value: f"{value:.3f}" if value < 10 else _three_digits(value), averaged)


def table(heading: str, columns: Sequence[Column], rows: Mapping[str, Sequence[float]]) -> str:
    """A row for each key of `rows`, and then the geometric mean of the columns that are averaged."""
    lines = [[heading, *(column.title for column in columns)], ["---", *["---:"] * len(columns)]]
    for name, values in rows.items():
        lines.append([name, *(column.show(value) for column, value in zip(columns, values, strict=True))])
    if len(rows) > 1 and any(column.averaged for column in columns):
        by_column = zip(columns, zip(*rows.values(), strict=True), strict=True)
        means = [f"**{c.show(_mean(values))}**" if c.averaged else "" for c, values in by_column]
        lines.append(["**Geometric mean**", *means])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def rewrite(page: Path, blocks: Iterable[tuple[str, str]]) -> None:
    text = page.read_text()
    for name, block in blocks:
        found = re.search(f"<!-- {name} -->\n(.*?)<!-- /{name} -->", text, re.DOTALL)
        if not found:
            raise BenchError(f"{page} lacks the markers <!-- {name} --> and <!-- /{name} -->")
        text = f"{text[: found.start(1)]}\n{block}\n\n{text[found.end(1) :]}"
    page.write_text(text)
