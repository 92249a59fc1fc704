"""`--accel-optimize-for` keeps every value, whatever the profile makes it choose."""

import itertools
import json
import random
import re

import numpy as np
import pytest

import accel
import zoo
from accel.backends import profiles
from random_graphs.case import difference
from random_graphs.generate import build, random_recipe
from support import stock, tools
from support.models import assert_outputs, load_model, zoo_model
from support.random_cnn import RandomCnn

FORMS = itertools.cycle([*zoo.FORMS, "tosa-i8", "tosa-i8"])
ROUTES = [(case, profile, next(FORMS)) for case in zoo.CASES for profile in accel.PROFILES]


@pytest.mark.parametrize(("case", "profile", "form"), ROUTES)
def test_the_zoo_s_cases(case, profile, form):
    model = zoo_model(case, form)
    optimized = tools.opt(model.path, f"--accel-optimize-for={profile}")
    assert "accel." not in optimized
    if profile != "iree-cpu":
        stock.validate_tosa(optimized)
    assert_outputs(stock.run(optimized, model.inputs), model.expected)


def write_profile(folder, dialect="tosa", **keys):
    (folder / "profile.yaml").write_text(json.dumps({"dialect": dialect, **keys}))
    return folder / "profile.yaml"


def random_profile(seed, folder):
    """Few charges have a price, so that each choice is the best for some seed."""
    dice = random.Random(seed)
    charges = dice.sample(list(profiles.load("ethos-u85")["prices"]), 10)
    keys = {
        key: dice.choice([4, 8, 16]) for key in ("alignment", "input_step", "output_step", "outputs_per_pass")
    }
    keys |= {
        key: dice.random() < 0.5 for key in ("folds_strides", "slices_misalign", "activation_writes_concat")
    }
    if dice.random() < 0.4:
        keys |= {"dialect": "linalg", "filters_last": dice.random() < 0.5}
        keys |= {"equal_groups": dice.choice(["pieces", "op", "loop"])}
    prices = {charge: 10 ** dice.uniform(-2, 3) for charge in charges}
    return write_profile(folder, **keys, fast_memory=dice.choice([0, 1000]), prices=prices)


def write_cnn(layers, form, folder):
    (folder / "graph.jsonl").write_text("\n".join(map(json.dumps, layers)))
    zoo.write(folder / "graph.jsonl", form, folder)
    return load_model(folder)


@pytest.mark.parametrize("seed", range(60))
def test_random_cnns(seed, tmp_path):
    form = ["tosa-i8", "tosa-f32", "tosa-i8", "linalg-f32", "tosa-i8"][seed % 5]
    model = write_cnn(RandomCnn(seed, strides=True).layers, form, tmp_path)
    option = f"--accel-optimize-for={random_profile(seed, tmp_path)}" + " assume-finite" * (seed % 2)
    assert_outputs(stock.run(tools.opt(model.path, option), model.inputs), model.expected)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("first", range(0, 150, 50))
def test_random_graphs_of_all_ops(first, tmp_path):
    for seed in range(first, first + 50):
        case = build(random_recipe(seed))[0]
        profile = random_profile(seed, tmp_path)
        if "linalg." in case.model:
            profile = "iree-cpu"
        optimized = accel.optimize(case.model, profile=profile, verify=False)
        outputs = accel.compile(optimized.text, baseline=False).run(*case.inputs)
        assert difference(outputs, case.expected, case.tolerances) is None, seed


def conv(source, out, groups=1, size=1, stride=1):
    window = {"kernel": [size] * 2, "stride": [stride] * 2, "dilation": [1, 1], "pad": [size // 2] * 4}
    return {"op": "conv", "in": [source], "out": out, "groups": groups, **window}


def chain(channels, *layers, side=6):
    return [
        {"op": "input", "in": [], "shape": [1, side, side, channels]},
        *layers,
        {"op": "output", "in": [len(layers)]},
    ]


def conv_widths(text):
    """The inputs and the outputs of each conv."""
    found = re.findall(r"tosa\.conv2d .*, tensor<(\d+)x\d+x\d+x(\d+)x", text)
    return [(int(inputs), int(outputs)) for outputs, inputs in found]


GROUPED = chain(8, conv(0, 40), conv(1, 40, groups=5, size=3), conv(2, 8))
SHUFFLED = chain(8, conv(0, 24, groups=2), {"op": "shuffle", "in": [1], "groups": 2}, conv(2, 8, groups=2))
SPLIT = chain(
    8,
    conv(0, 20),
    {"op": "slice", "in": [1], "start": 0, "size": 10},
    {"op": "slice", "in": [1], "start": 10, "size": 10},
    conv(3, 10),
    {"op": "concat", "in": [2, 4]},
    conv(5, 8),
)
SHUFFLE_ALONE = chain(12, {"op": "shuffle", "in": [0], "groups": 3})


@pytest.mark.parametrize(
    ("layers", "keys", "widths"),
    [
        (GROUPED, {"prices": {"multiply_add": 1}}, [(8, 40), *[(8, 8)] * 5, (40, 8)]),
        (GROUPED, {"prices": {"op": 1}}, [(8, 40), (40, 40), (40, 8)]),
        (
            GROUPED,
            {"input_step": 16, "output_step": 16, "prices": {"multiply_add": 1}},
            [(8, 40), (16, 16), (16, 16), (8, 8), (40, 8)],
        ),
        (SHUFFLED, {"prices": {"transpose": 1, "op": 1}}, [(8, 24), (24, 8)]),
        (SHUFFLE_ALONE, {"prices": {"transpose": 1}}, [(12, 12)]),
        (SHUFFLE_ALONE, {"prices": {"multiply_add": 1}}, []),
        (SPLIT, {"prices": {"unaligned_read": 1, "unaligned_write": 1}}, [(8, 32), (16, 16), (32, 8)]),
    ],
    ids=[
        "kept",
        "dense",
        "last narrower",
        "shuffle absorbed",
        "shuffle as conv",
        "shuffle kept",
        "split padded",
    ],
)
def test_the_prices_decide(layers, keys, widths, tmp_path):
    model = write_cnn(layers, "tosa-i8", tmp_path)
    optimized = tools.opt(model.path, f"--accel-optimize-for={write_profile(tmp_path, **keys)}")
    assert conv_widths(optimized) == widths
    assert ("tosa.transpose" in optimized) == (not widths)
    assert_outputs(stock.run(optimized, model.inputs), model.expected)


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("pieces", ["conv_2d_nhwc_fhwc"] * 5),
        ("op", ["conv_2d_nhwgc_gfhwc"]),
        ("loop", ["for", "conv_2d_nhwc_fhwc"]),
    ],
)
def test_the_forms_of_equal_groups(form, expected, tmp_path):
    model = write_cnn(chain(40, conv(0, 40, groups=5, size=3)), "linalg-f32", tmp_path)
    profile = write_profile(tmp_path, "linalg", equal_groups=form, prices={"multiply_add": 1})
    optimized = tools.opt(model.path, f"--accel-optimize-for={profile}")
    assert re.findall(r"(?:linalg|scf)\.(conv\w+|for)\b", optimized) == expected
    assert_outputs(stock.run(optimized, model.inputs), model.expected)


def test_only_a_wide_1x1_conv_keeps_its_filters_first(tmp_path):
    model = write_cnn(chain(8, conv(0, 16), conv(1, 17), conv(2, 17, size=3)), "linalg-f32", tmp_path)
    profile = write_profile(tmp_path, "linalg", filters_last=True, most_filters_last=16, prices={"op": 1})
    optimized = tools.opt(model.path, f"--accel-optimize-for={profile}")
    assert re.findall(r"linalg\.conv_2d_nhwc_(\w+)", optimized) == ["hwcf", "fhwc", "hwcf"]
    assert_outputs(stock.run(optimized, model.inputs), model.expected)


@pytest.mark.parametrize("seed", range(12))
def test_an_infinity_spreads_no_further_than_in_the_source(seed, tmp_path):
    shuffle = {"op": "shuffle", "in": [1], "groups": 3}
    layers = chain(18, conv(0, 18, groups=3, size=3, stride=2), shuffle, conv(2, 12, groups=6), side=8)
    model = write_cnn(layers, "tosa-f32", tmp_path)
    x = model.inputs[0].copy()
    x[0, 3, 7, 4], x[0, 6, 2, 17] = np.inf, np.nan
    expected = stock.run(model.path, [x])
    assert 0 < np.isfinite(expected[0]).mean() < 1
    optimized = tools.opt(model.path, f"--accel-optimize-for={random_profile(seed, tmp_path)}")
    assert_outputs(stock.run(optimized, [x]), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dialect: tosa\nprices:\n  opp: 1\n", r"profile.yaml:3: unknown key 'opp'"),
        ("dialect: onnx\nprices: {op: 1}\n", r"profile.yaml:1: .*onnx"),
        ("dialect: tosa\nalignment: 0\nprices: {op: 1}\n", "'alignment' must be from 1 to 4096"),
        ("dialect: tosa\nprices: {op: -1}\n", "the price of 'op' must be 0 or more"),
        ("dialect: tosa\nprices:\n  op: 1\n\tcopy: 2\n", "indent with spaces"),
        ("dialect: tosa\nequal_groups: op\nprices: {op: 1}\n", "for the dialect linalg"),
        ("", "a profile needs 'prices'"),
    ],
)
def test_a_bad_profile_is_explained(text, message, tmp_path):
    (tmp_path / "profile.yaml").write_text(text)
    source = zoo_model("groups_of_4").path
    done = tools.run("accel-opt", source, f"--accel-optimize-for={tmp_path}/profile.yaml", status=1)
    assert re.search(message, done.stderr)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_as_an_editor_on_windows_saves_it(encoding, tmp_path):
    (tmp_path / "my profile.yaml").write_text("dialect: tosa\r\nprices:\r\n  op: 3\r\n", encoding)
    assert profiles.load(tmp_path / "my profile.yaml")["prices"]["op"] == 3


def test_an_unknown_profile_lists_the_known_ones():
    done = tools.run("accel-opt", zoo_model("groups_of_4").path, "--accel-optimize-for=u85", status=1)
    assert all(name in done.stderr for name in accel.PROFILES)
