"""The zoo's cases go through a channel pass and an export, and stock MLIR runs the result."""

import itertools
import re

import pytest

import zoo
from support import stock, tools
from support.models import assert_outputs, zoo_model

PASSES = [
    "--accel-align-groups=16",
    "--accel-pack-groups=16",
    "--accel-fold-shuffles",
    "--accel-choose-layouts=target=ref16",
    "--accel-choose-layouts=target=ref16-rot as-published",
]
EXPORTS = {"linalg": "--convert-accel-to-linalg", "tosa": "--convert-accel-to-tosa"}

# Every case meets every pass. The six pairs of a form and an export take turns.
TURNS = itertools.cycle(itertools.product(zoo.FORMS, EXPORTS))
ROUTES = [(case, option, *next(TURNS)) for case in zoo.CASES for option in PASSES]


@pytest.mark.parametrize(("case", "option", "form", "dialect"), ROUTES)
def test_results_stay_the_same(case, option, form, dialect):
    model = zoo_model(case, form)
    exported = tools.opt(model.path, option, EXPORTS[dialect])
    assert "accel." not in exported
    if dialect == "tosa":
        stock.validate_tosa(exported)
    assert_outputs(stock.run(exported, model.inputs), model.expected)


@pytest.mark.parametrize("form", zoo.FORMS)
def test_groups_of_24_are_padded_in_the_weights_alone(form):
    model = zoo_model("groups_of_24", form)
    aligned = tools.opt(model.path, "--accel-align-groups=16")
    convs = re.findall(r"accel\.grouped_conv .* : \(tensor<(\w+)>, tensor<(\w+)>.*-> tensor<(\w+)>", aligned)
    (_, _, produced), (_, weights, _), (consumed, _, _) = (
        [stock.layout(t)[0] for t in conv] for conv in convs
    )
    assert (produced[3], weights, consumed[3]) == (128, [128, 3, 3, 32], 128)
    assert not re.search(r"accel\.(channel_map|shift_matmul) .*-> tensor<\d+x\d+x\d+x\d+x", aligned)

    exported = tools.opt(aligned, EXPORTS["linalg"])
    assert exported.count("linalg.conv_2d_nhwgc_gfhwc") == 1
    assert_outputs(stock.run(exported, model.inputs), model.expected)


def grouped_convs(module):
    """The attributes and the types of each conv."""
    return re.findall(r"accel\.grouped_conv [^{:]*(.*)", module)


@pytest.mark.parametrize("dialect", EXPORTS)
@pytest.mark.parametrize("form", ["tosa-i8", "tosa-f32"])
@pytest.mark.parametrize("case", ["groups_of_24", "groups_10_in_18_out"])
def test_an_export_imports_back_as_the_same_convs(case, form, dialect):
    aligned = tools.opt(zoo_model(case, form).path, "--accel-align-groups=16")
    assert any("groups" in conv for conv in grouped_convs(aligned))
    back = tools.opt(aligned, EXPORTS[dialect], f"--convert-{dialect}-to-accel")
    assert grouped_convs(back) == grouped_convs(aligned)
