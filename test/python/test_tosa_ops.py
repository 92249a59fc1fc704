"""Every TOSA 1.0 op gives NumPy's values, and runs where docs/tosa-support.md says."""

import pytest

from support import host, tools
from support.tosa import Graph
from tosa_cases import CASES, page

# The operators of the TOSA 1.0 specification, but for `custom`.
SPECIFIED = """
    argmax avg_pool2d conv2d conv3d depthwise_conv2d fft2d matmul max_pool2d rfft2d transpose_conv2d
    clamp erf sigmoid tanh add arithmetic_right_shift bitwise_and bitwise_or bitwise_xor intdiv logical_and
    logical_left_shift logical_right_shift logical_or logical_xor maximum minimum mul pow sub table abs
    bitwise_not ceil clz cos exp floor log logical_not negate reciprocal rsqrt sin select equal greater
    greater_equal reduce_all reduce_any reduce_max reduce_min reduce_product reduce_sum concat pad reshape
    reverse slice tile transpose gather scatter resize cast rescale const identity cond_if while_loop
    variable variable_write variable_read const_shape
"""


each_case = pytest.mark.parametrize(
    "case", CASES, ids=lambda case: "-".join([case.op, *case.when.split()[:2]])
)


def build(case, g):
    results = []
    for element in case.types:
        built = case.build(g, element)
        results += built if isinstance(built, list) else [built]
    assert any(f"tosa.{case.op}" in line for line in g.declarations + g.lines)
    return results


@each_case
def test_op(case):
    g = Graph()
    host_ops = g.check(*build(case, g))["host_ops"]
    assert host_ops >= len(case.types) if case.host else host_ops == 0


@each_case
def test_op_whose_constants_are_resources(case):
    """Many of upstream's lowerings read only a constant that is written in place."""
    g = Graph(resources_from=1)
    g.check(*build(case, g))
    g = Graph(resources_from=2)
    results = build(case, g)
    if not g.declarations:  # The host keeps no variables.
        text = g.finish(*results)
        wide = "i48" if "xi48>" in text else "int64"
        g.compare(
            host.run(text, [x.data for x in g.arguments], [y.data for y in results], wide=wide), results
        )


def test_every_op_has_a_case():
    assert {case.op for case in CASES} == set(SPECIFIED.split())


def test_support_page_is_current():
    assert (tools.ROOT / "docs/tosa-support.md").read_text() == page(), "see the top of tosa_cases.py"
