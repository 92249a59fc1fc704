"""Element-wise expressions that NumPy evaluates, and that print as a linalg body or as TOSA."""

import math
from dataclasses import dataclass

import ml_dtypes
import numpy as np

FLOATS = {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64}
SIZE = 64


def width(element):
    return int(element.lstrip("uibf"))


def limits(element):
    if element == "i1" or element[0] == "u":
        return 0, 2 ** width(element) - 1
    return -(2 ** (width(element) - 1)), 2 ** (width(element) - 1) - 1


def held(values, element):
    """`values` as the type holds them. Integers are Python's, so nothing overflows unseen."""
    if element in FLOATS:
        return np.asarray(values, np.float64).astype(FLOATS[element]).astype(np.float64)
    low, high = limits(element)
    return np.array([(int(value) - low) % (high - low + 1) + low for value in values], object)


def dtype_of(element):
    if element in FLOATS:
        return np.dtype(FLOATS[element])
    return np.dtype({"i1": "?", "i48": "i8"}.get(element) or f"{element[0]}{width(element) // 8}")


@dataclass(eq=False)
class Expression:
    element: str
    operands: tuple = ()
    rule: object = None  # From the operands' values.
    spelling: str = ""  # With {0}, {1} and so on for the operands.
    values: object = None  # Of an input or a constant.
    is_input: bool = False
    inexact: bool = False  # Whether a correct implementation may be a few last places off.

    def walk(self, seen=None):
        """Every expression once, operands first."""
        seen = {} if seen is None else seen
        if self not in seen:
            for operand in self.operands:
                operand.walk(seen)
            seen[self] = None
        return list(seen)

    def evaluate(self, noise=None):
        """The values, with each inexact step off by up to four last places if there is `noise`."""
        values = {}
        for step in self.walk():
            with np.errstate(all="ignore"):
                exact = step.rule(*(values[x] for x in step.operands)) if step.rule else step.values
                if noise and step.inexact:
                    info = ml_dtypes.finfo(FLOATS[step.element])
                    exact = exact * (1 + 4 * float(info.eps) * noise.choice([-1, 0, 1], SIZE))
                values[step] = held(exact, step.element)
        return values[self]


def given(values, element):
    return Expression(element, values=held(values, element), is_input=True)


def constant(value, element):
    return Expression(element, values=held([value] * SIZE, element))


def literal(step):
    value = step.values[0]
    if step.element not in FLOATS:
        return str(bool(value)).lower() if step.element == "i1" else str(value)
    return hex(np.array(value).astype(FLOATS[step.element]).view(f"u{width(step.element) // 8}").item())


def erf(values):
    return np.array([math.erf(value) for value in values])


def tensor(element, size=SIZE):
    return f"tensor<{size}x{element}>"


def linalg_lines(result, names, name):
    inputs = [step for step in result.walk() if step.is_input]
    scalars = {step: f"%s{i}" for i, step in enumerate(result.walk())}
    maps = ", ".join(["affine_map<(i) -> (i)>"] * (len(inputs) + 1))
    yield f"{name}_init = tensor.empty() : {tensor(result.element)}"
    yield f'{name} = linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}}'
    yield f"ins({', '.join(names[x] for x in inputs)} : {', '.join(tensor(x.element) for x in inputs)})"
    yield f"outs({name}_init : {tensor(result.element)}) {{"
    yield f"^bb0({''.join(f'{scalars[x]}: {x.element}, ' for x in inputs)}%out: {result.element}):"
    for step in result.walk():
        if step.rule:
            yield f"{scalars[step]} = {step.spelling.format(*(scalars[x] for x in step.operands))}"
        elif not step.is_input:
            suffix = "" if step.element == "i1" else f" : {step.element}"
            yield f"{scalars[step]} = arith.constant {literal(step)}{suffix}"
    yield f"linalg.yield {scalars[result]} : {result.element}"
    yield f"}} -> {tensor(result.element)}"


def tosa_lines(result, names, name):
    def type_of(step):
        return tensor(step.element, SIZE if any(x.is_input for x in step.walk()) else 1)

    for i, step in enumerate(result.walk()):
        if step.is_input:
            continue
        names[step] = name if step is result else f"{name}_{i}"
        if step.rule:
            text = step.spelling.format(*(names[x] for x in step.operands))
            yield f"{names[step]} = {text} : ({', '.join(map(type_of, step.operands))}) -> {type_of(step)}"
        else:
            values = f"dense<{literal(step)}> : {type_of(step)}"
            yield f'{names[step]} = "tosa.const"() <{{values = {values}}}> : () -> {type_of(step)}'


def function(results, dialect):
    """The text of a function that returns `results`, and its inputs."""
    inputs = [step for result in results for step in result.walk() if step.is_input]
    names = {step: f"%x{i}" for i, step in enumerate(inputs)}
    gives = ", ".join(tensor(result.element) for result in results)
    lines = [
        f"func.func @main({', '.join(f'{names[x]}: {tensor(x.element)}' for x in inputs)}) -> ({gives}) {{"
    ]
    for i, result in enumerate(results):
        lines += (linalg_lines if dialect == "linalg" else tosa_lines)(result, names, f"%y{i}")
    lines += [f"return {', '.join(f'%y{i}' for i in range(len(results)))} : {gives}", "}"]
    return "\n".join(lines), [x.values.astype(dtype_of(x.element)) for x in inputs]


def wrong_positions(result, actual):
    """Where `actual` is not what `result` gives, even with every rounding against it."""
    noise = np.random.default_rng(0)
    trials = 60 if any(step.inexact for step in result.walk()) else 0
    samples = np.array([result.evaluate(), *(result.evaluate(noise) for _ in range(trials))])
    if result.element not in FLOATS:
        actual = actual.astype(np.int64).astype(object)
        return np.flatnonzero((actual < samples.min(0)) | (actual > samples.max(0)))
    with np.errstate(all="ignore"):
        actual = actual.astype(np.float64)
        # Below the normal floats, a last place is a fixed amount.
        slack = 4 * float(ml_dtypes.finfo(FLOATS[result.element]).smallest_subnormal) * bool(trials)
        within = (actual >= np.fmin.reduce(samples) - slack) & (actual <= np.fmax.reduce(samples) + slack)
    return np.flatnonzero(~np.where(np.isnan(actual), np.isnan(samples).any(0), within))
