"""The results of a sweep."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from . import _native
from .frontends import require
from .targets import Target

Row: TypeAlias = dict[str, Any]

FIGURES = {
    "cycles": "cycles",
    "host_cycles": "host cycles",
    "latency_seconds": "latency (s)",
    "frames_per_second": "frames a second",
    "energy_pj": "energy (pJ)",
    "area_mm2": "area (mm²)",
    "utilisation": "utilisation",
    "host_ops": "host ops",
}
"""The statistics in each row, and their labels."""

_MORE_IS_BETTER = {"frames_per_second", "utilisation"}


class Table(list[Row]):
    """A row for each model on each target. `pandas.DataFrame(table)` takes it as it is.

    `targets` maps the names in the column "target" to what `compile` takes. If the sweep was
    `interrupted`, the points that it did not finish are rows with an error.
    """

    def __init__(self, rows: Iterable[Row], targets: Mapping[str, Target], interrupted: bool = False) -> None:
        super().__init__(rows)
        self.targets = dict(targets)
        self.interrupted = interrupted

    def machines(self) -> list[Row]:
        """A row for each target that ran every model, with its worst value of each figure."""
        points: dict[str, list[Row]] = {}
        for row in self:
            points.setdefault(row["target"], []).append(row)
        return [_worst(rows) for rows in points.values() if all(row["error"] is None for row in rows)]

    def smallest(
        self,
        *,
        max_latency_seconds: float = float("inf"),
        min_frames_per_second: float = 0,
        max_energy_pj: float = float("inf"),
        max_area_mm2: float = float("inf"),
    ) -> Row | None:
        """Of the `machines` that meet every limit, the one of least area, and then of least latency."""
        fitting = [
            row
            for row in self.machines()
            if row["latency_seconds"] <= max_latency_seconds
            and row["frames_per_second"] >= min_frames_per_second
            and row["energy_pj"] <= max_energy_pj
            and row["area_mm2"] <= max_area_mm2
        ]
        return min(fitting, key=lambda row: (row["area_mm2"], row["latency_seconds"]), default=None)

    def front(self, x: str = "area_mm2", y: str = "latency_seconds") -> list[Row]:
        """The `machines` that no other beats in one figure and matches in the other, from the best `x` on."""
        front: list[Row] = []
        for row in sorted(self.machines(), key=lambda row: (_cost(row, x), _cost(row, y))):
            if not front or _cost(row, y) < _cost(front[-1], y):
                front.append(row)
        return front

    def plot(self, x: str = "area_mm2", y: str = "latency_seconds", axes: Any = None) -> Any:
        """Draw the `machines` and their `front` on Matplotlib axes, new ones by default, and return those."""
        front, machines = self.front(x, y), self.machines()
        if axes is None:
            _, axes = require("matplotlib.pyplot", "plot").subplots(layout="constrained")
        axes.scatter([row[x] for row in machines], [row[y] for row in machines], color="silver")
        axes.step([row[x] for row in front], [row[y] for row in front], where="post", color="gray")
        marks = [axes.scatter(row[x], row[y], zorder=3) for row in front]
        for label in axes.legend(marks, [row["target"] for row in front], fontsize="small").get_texts():
            label.set_parse_math(False)
        axes.set(xlabel=FIGURES[x], ylabel=FIGURES[y])
        return axes

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write the rows. Text that a spreadsheet would take for a formula gets an apostrophe first."""
        columns = list({key: None for row in self for key in row})
        text = io.StringIO()
        lines: list[list[Any]] = [columns, *([row.get(column) for column in columns] for row in self)]
        csv.writer(text).writerows(map(_as_text, line) for line in lines)
        _native.write_files([(path, text.getvalue().encode(errors="backslashreplace"))])


def _cost(row: Row, figure: str) -> float:
    if figure not in FIGURES:
        raise ValueError(f"{figure!r} is none of the figures {', '.join(FIGURES)}")
    return float(-row[figure] if figure in _MORE_IS_BETTER else row[figure])


def _worst(rows: list[Row]) -> Row:
    design = {key: value for key, value in rows[0].items() if key not in ("model", "error")}
    return design | {
        key: (min if key in _MORE_IS_BETTER else max)(row[key] for row in rows) for key in FIGURES
    }


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
