"""The zoo, compiled and run. `--large` adds the graphs in f32 and on several devices."""

import pytest

import accel
import zoo
from support.models import assert_outputs, zoo_model


def cycles(name, form, check=True, **options):
    """Require NumPy's outputs, with no host op."""
    model = zoo_model(name, form)
    program = accel.compile(model.path, check=check, baseline=False, **options)
    assert_outputs(program.run(*model.inputs), model.expected)
    stats = program.stats
    assert stats["host_ops"] == 0
    return stats["cycles"]


# Every case meets every target in int8. The two forms of f32 take turns.
RUNS = [
    (name, form, target)
    for i, name in enumerate(zoo.CASES)
    for j, target in enumerate(accel.TARGETS)
    for form in ("tosa-i8", ("tosa-f32", "linalg-f32")[(i + j) % 2])
]


@pytest.mark.parametrize(("name", "form", "target"), RUNS)
def test_case_is_right_and_no_slower_than_at_O0(name, form, target):
    assert cycles(name, form, target=target) <= cycles(name, form, target=target, optimize=False)


@pytest.mark.parametrize("form", ["tosa-i8", "linalg-f32"])
@pytest.mark.parametrize("name", zoo.CASES)
def test_case_in_16_kib(name, form):
    cycles(name, form, target={"scratchpad": "16 KiB"})


@pytest.mark.parametrize("name", zoo.GRAPHS)
def test_graph_is_exact_and_no_slower_than_at_O0(name):
    published = accel.compile(zoo_model(name).path, optimize=False, baseline=False)
    assert cycles(name, "tosa-i8", check=False) <= published.stats["cycles"]


@pytest.mark.large
@pytest.mark.parametrize(
    ("form", "target"),
    [("tosa-f32", "ref16"), ("linalg-f32", "ref16"), *(("tosa-i8", target) for target in accel.TARGETS)],
)
@pytest.mark.parametrize("name", zoo.GRAPHS)
def test_graph_in_check_mode(name, form, target):
    cycles(name, form, target=target)
