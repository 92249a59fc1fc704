"""Makes a recipe simpler for as long as it keeps its fault."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from .case import Case
from .generate import build
from .recipe import Recipe


def with_step(recipe: Recipe, index: int, **changes: Any) -> Recipe:
    steps = list(recipe.steps)
    steps[index] = replace(steps[index], **changes)
    return replace(recipe, steps=tuple(steps))


def fewer_steps(recipe: Recipe) -> Iterator[Recipe]:
    steps = recipe.steps
    yield replace(recipe, lowering="")
    yield replace(recipe, keep_unused=False)
    for index in reversed(range(len(steps))):
        yield replace(recipe, steps=steps[:index] + steps[index + 1 :])
        yield with_step(recipe, index, returned=False)
        yield with_step(recipe, index, cut=True)


def plainer_machine(recipe: Recipe) -> Iterator[Recipe]:
    def without(keys: dict[str, Any], *dropped: str) -> dict[str, Any]:
        return {key: value for key, value in keys.items() if key not in dropped}

    for key in recipe.target:
        yield replace(recipe, target=without(recipe.target, key, "io_device" if key == "devices" else key))
    if "devices" in recipe.target and recipe.target["devices"] != 1:
        yield replace(recipe, target=without(recipe.target, "io_device") | {"devices": 2})
    for key in recipe.options:
        yield replace(recipe, options=without(recipe.options, key))


def lower_rolls(recipe: Recipe) -> Iterator[Recipe]:
    for index, step in enumerate(recipe.steps):
        for place, roll in enumerate(step.rolls):
            for lower in (0, roll // 2):
                yield with_step(recipe, index, rolls=(*step.rolls[:place], lower, *step.rolls[place + 1 :]))


def shrink(recipe: Recipe, fails: Callable[[Case], bool], trials: int) -> Case:
    """The simplest case that `fails` within that many trials."""
    case, recipe = build(recipe)
    for edits in (fewer_steps, plainer_machine, lower_rolls) * 2:
        position = 0
        while trials > 0 and position < len(candidates := list(edits(recipe))):
            candidate = candidates[position]
            position += 1
            if candidate == recipe:
                continue
            simpler, candidate = build(candidate)
            if len(simpler.model) > len(case.model) + 16:
                continue
            if (simpler.model, simpler.target, simpler.options) != (case.model, case.target, case.options):
                trials -= 1
                if not fails(simpler):
                    continue
            case, recipe = simpler, candidate
            position -= edits is not lower_rolls  # The next edit has moved into this one's place.
    return case
