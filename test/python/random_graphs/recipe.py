"""The choices from which a graph is built. Any recipe gives a valid graph, so shrinking may edit freely."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
FACES = 1000


class Dice:
    """Replays rolls from 0 to FACES - 1, and then zeros. A lower roll makes a simpler choice."""

    def __init__(self, rolls: Sequence[int]) -> None:
        self.rolls, self.used = rolls, 0

    def below(self, count: int) -> int:
        self.used += 1
        return self.rolls[self.used - 1] * count // FACES if self.used <= len(self.rolls) else 0

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def of(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def chance(self, probability: float) -> bool:
        return self.below(FACES) >= FACES * (1 - probability)


@dataclass(frozen=True)
class Step:
    """A few ops that give one tensor."""

    kind: str
    rolls: tuple[int, ...]
    seed: int
    """For the values of its inputs and constants."""
    returned: bool = False
    """Whether its result is an output even if a later step uses it."""
    cut: bool = False
    """Whether an input with the same values stands for its result."""


@dataclass(frozen=True)
class Recipe:
    element: str
    """The type of the first input."""
    steps: tuple[Step, ...]
    target: dict[str, Any]
    """The keys of a target file."""
    options: dict[str, Any]
    """Those of `accel.compile`."""
    lowering: str = ""
    """The passes of stock MLIR that make linalg of the graph, if any."""
    keep_unused: bool = False
    """Whether ops and inputs that reach no output stay."""
