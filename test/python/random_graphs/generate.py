"""From a seed to a recipe, and from a recipe to a case."""

import random
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from support import stock
from support.tosa import Tensor

from . import arithmetic, attention, layers, moves
from .builder import FLOATS, MOST_ELEMENTS, NOISE_MARGIN, Builder, Unfit, peak, require
from .case import Case
from .recipe import FACES, Dice, Recipe, Step

LAYOUT_FREE = [*arithmetic.STEPS, *moves.STEPS, layers.reduce, attention.softmax, attention.norm]


def in_nchw(b: Builder) -> Tensor:
    """One or two steps between the transposes that PyTorch's exporters write."""
    b.results.append(b.transpose(b.operand(rank=4), 0, 3, 1, 2))
    for _ in range(b.dice.between(1, 2)):
        b.results.append(b.dice.of(LAYOUT_FREE)(b))
    return b.transpose(b.operand(rank=4), 0, 2, 3, 1)


WEIGHTS: dict[Callable[[Builder], Tensor], float] = {
    **layers.STEPS,
    **arithmetic.STEPS,
    **attention.STEPS,
    **moves.STEPS,
    in_nchw: 6,
}
KINDS = {function.__name__: function for function in WEIGHTS}
LOWERINGS = [
    stock.TO_LINALG,
    stock.TO_LINALG.replace("{include-apply-rescale}", ""),
    f"{stock.TO_LINALG}, func.func(linalg-generalize-named-ops, cse)",
]
NAME = re.compile(r"%\w+")

TARGET_KEYS: dict[str, list[Any]] = {
    "shift_circuit": [True],
    "accumulators": [64, 256, 512, 1000, 2048, 8192],
    "dram_bytes_per_cycle": [0.5, 3.75, 64, 1000],
    "dram_latency": [0, 1, 500, 5000],
    "queue_depth": [1, 2, 5, 256],
    "tile_load_cycles": [0, 4, 64],
    "matrix_rows_per_cycle": [0.25, 4],
    "vector_steps_per_cycle": [0.25, 8],
    "device_link_bytes_per_cycle": [0.5, 64, 1000],
    "device_link_latency": [0, 10],
    "host_unrolls": [False],
    "scratchpad_rows_per_cycle": [0.5, 4],
    "dram_burst_bytes": [32, 64, 512],
    "instruction_fetch": [True],
}


def random_target(rng: random.Random) -> dict[str, Any]:
    target = {key: rng.choice(values) for key, values in TARGET_KEYS.items() if rng.random() < 0.3}
    target["lanes"] = rng.choice([4, 8, 8, 16, 16, 16, 16, 32, 64])
    target["scratchpad"] = rng.choice([256, 2000, 3072, 4096, 6000, 8192, 16384, 32768, 65536, 524288])
    if rng.random() < 0.03:
        target["dram"] = 4096
    if rng.random() < 0.4:
        return target
    count, target["cores_per_device"] = rng.choice(
        [(2, 1), (3, 1), (4, 1), (8, 1), (1, 2), (1, 3), (2, 2), (3, 2)]
    )
    target["devices"] = count
    if rng.random() < 0.3:
        own = [{}, {"clock": "500 MHz"}, {"clock": "1700 MHz"}, {"scratchpad": 8192}, {"accumulators": 1024}]
        target["devices"] = [rng.choice(own) for _ in range(count)]
    if rng.random() < 0.3:
        target["io_device"] = rng.randrange(count)
    return target


def random_options(rng: random.Random) -> dict[str, Any]:
    return {
        "partition": rng.choice(["auto", "auto", "spatial", "spatial", "channel", "channel", "switch"]),
        "aggregation": rng.choice(["auto"] * 4 + ["partial-sums", "partial-sums", "channel-maps"]),
        "objective": rng.choice(["latency"] * 4 + ["energy", "memory"]),
    }


def random_recipe(seed: int) -> Recipe:
    rng = random.Random(seed)
    steps = tuple(
        Step(kind, tuple(rng.choices(range(FACES), k=64)), rng.getrandbits(32), returned=rng.random() < 0.1)
        for kind in rng.choices(list(KINDS), list(WEIGHTS.values()), k=rng.choice([1, 2, 3, 4, 5, 6, 8, 12]))
    )
    return Recipe(
        element=rng.choice(["i8"] * 10 + ["f32"] * 5 + ["i16", "i16", "f16", "f16", "bf16", "i32", "i1"]),
        steps=steps,
        target=random_target(rng),
        options=random_options(rng),
        lowering=rng.choice(LOWERINGS) if rng.random() < 0.12 else "",
        keep_unused=rng.random() < 0.2,
    )


def take_step(b: Builder, step: Step) -> Tensor | None:
    """The step's result, or None and no change if it does not fit the graph."""
    sizes = len(b.lines), len(b.arguments), len(b.results)
    b.dice, b.rng = Dice(step.rolls), np.random.default_rng(step.seed)
    with suppress(Unfit), np.errstate(all="ignore"):
        y = KINDS[step.kind](b)
        require(y.data.size <= MOST_ELEMENTS)
        require(y.element not in FLOATS or NOISE_MARGIN * b.noise_of(y) <= 0.2 * peak(y.data))
        b.results.append(b.argument(y.data, y.element) if step.cut else y)
        return b.results[-1]
    del b.lines[sizes[0] :], b.arguments[sizes[1] :], b.results[sizes[2] :]
    return None


def remove_unused(b: Builder, outputs: list[Tensor]) -> None:
    needed = {y.name for y in outputs}
    for index in reversed(range(len(b.lines))):
        result, *operands = NAME.findall(b.lines[index])
        if result in needed:
            needed.update(operands)
        else:
            b.lines[index] = ""
    b.arguments = [x for x in b.arguments if x.name in needed] or b.arguments[:1]


def lower(model: str, passes: str) -> str:
    """The model in linalg, or as it is where stock MLIR has no lowering or, for `resize`, a wrong one."""
    if passes and "tosa.resize" not in model:
        with suppress(AssertionError):
            return str(stock.opt(model, passes))
    return model


def build(recipe: Recipe) -> tuple[Case, Recipe]:
    """The case, and the recipe without the steps and the rolls that it had no use for."""
    b, taken = Builder(recipe.element), []
    for step in recipe.steps:
        if result := take_step(b, step):
            taken.append((replace(step, rolls=step.rolls[: b.dice.used]), result))
    used = {name for line in b.lines for name in NAME.findall(line)[1:]}
    outputs = [y for step, y in taken if step.returned or (y.name not in used and not step.cut)]
    outputs = [b.cast(y, "f32") if y.element == "bf16" else y for y in outputs or [b.input("i8", 1)]]
    if not recipe.keep_unused:
        remove_unused(b, outputs)
    case = Case(
        model=lower(re.sub("\n+", "\n", b.finish(*outputs)) + "\n", recipe.lowering),
        inputs=[x.data for x in b.arguments],
        expected=[y.data for y in outputs],
        tolerances=[NOISE_MARGIN * b.noise_of(y) for y in outputs],
        target=recipe.target,
        options=recipe.options,
    )
    return case, replace(recipe, steps=tuple(step for step, _ in taken))
