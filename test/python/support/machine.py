"""Compiles and runs in this process, for tests that try many targets."""

import json

import accel

from .models import assert_outputs


def check(graph, *results, **options):
    """Require the compiled `graph` to give NumPy's `results` with --check on, and return the program."""
    program = accel.compile(graph.finish(*results), check=True, baseline=False, **options)
    assert_outputs(program.run(*(x.data for x in graph.arguments)), [y.data for y in results])
    return program


def events(program, unit):
    """The trace's events on that unit, in the order in which they start."""
    found = [event for event in json.loads(program.trace())["traceEvents"] if event.get("cat") == unit]
    return sorted(found, key=lambda event: event["ts"])


def layer(graph, x, channels, size=3, **window):
    """An int8 conv that keeps the size of its map, with a rescale that keeps the spread of its values."""
    window.setdefault("pad", [size // 2] * 4)
    sums = graph.conv(x, graph.weights("i8", channels, size, size, x.shape[3]), zero_points=(3, 0), **window)
    return graph.rescale(sums, "i8", 1 << 30, 24 + int(abs(sums.data).max()).bit_length(), (0, 3))


def residual(graph, a, b):
    return graph.rescale(graph.add(graph.cast(a, "i32"), graph.cast(b, "i32")), "i8", 1 << 30, 31)


def grouped(graph, x, groups):
    """`layer` in groups, as exporters write them."""
    width = x.shape[3] // groups
    parts = [graph.slice(x, 3, start, start + width) for start in range(0, x.shape[3], width)]
    return graph.concat([layer(graph, part, width) for part in parts], 3)
