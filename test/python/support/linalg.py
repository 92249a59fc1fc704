"""Writes small linalg functions for tests."""

import numpy as np

from . import reference

ELEMENTS = {"bool": "i1", "int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64", "uint8": "ui8"}
ELEMENTS |= {"float16": "f16", "float32": "f32"}


def element(array):
    return ELEMENTS[array.dtype.name]


def tensor(array):
    return f"tensor<{''.join(f'{size}x' for size in array.shape)}{element(array)}>"


def constant(name, array):
    data = np.ascontiguousarray(array).tobytes().hex()
    return f'%{name} = arith.constant dense<"0x{data}"> : {tensor(array)}\n'


def function(arguments, body, results, **constants):
    """`main` takes the arrays of the dict `arguments` by name, and returns those named in `results`."""
    takes = ", ".join(f"%{name}: {tensor(array)}" for name, array in arguments.items())
    gives = ", ".join(map(tensor, results.values()))
    return (
        f"func.func @main({takes}) -> ({gives}) {{\n"
        + "".join(constant(name, array) for name, array in constants.items())
        + f"{body}\nreturn {', '.join(f'%{name}' for name in results)} : {gives}\n}}\n"
    )


def elementwise(inputs, body, result):
    """A function that applies `body`, which computes %r from %a, %b and so on, to arrays of one shape."""
    loops = ", ".join(f"d{axis}" for axis in range(result.ndim))
    maps = ", ".join([f"affine_map<({loops}) -> ({loops})>"] * (len(inputs) + 1))
    kinds = ", ".join(['"parallel"'] * result.ndim)
    arguments = {f"x{i}": x for i, x in enumerate(inputs)}
    scalars = "".join(f"%{name}: {element(x)}, " for name, x in zip("abc", inputs, strict=False))
    generic = f"""
      %empty = tensor.empty() : {tensor(result)}
      %y = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
          ins({", ".join(f"%{name}" for name in arguments)} : {", ".join(map(tensor, inputs))})
          outs(%empty : {tensor(result)}) {{
        ^bb0({scalars}%out: {element(result)}):
        {body}
        linalg.yield %r : {element(result)}
      }} -> {tensor(result)}"""
    return function(arguments, generic, {"y": result})


def random(shape, dtype="float32", seed=0):
    """Floats around 0, or integers over the whole range of their type."""
    return reference.random(dtype, *shape, seed=seed)
