"""The default layouts leave the matrix unit next to nothing but the model's own tiles."""

import json

import pytest

import zoo
from support import models, tools
from zoo import floor


def assert_at_the_floor(model, graph, *options):
    # The fastest plan may spend matrix time on thin stripes, and the thriftiest does not.
    stats = tools.compile_and_time(model, *options, "--objective=energy")
    assert stats["shift_rows"] == 0
    assert stats["busy"]["matrix"] <= 1.03 * floor.total(graph).matrix
    default, published = (
        tools.compile_and_time(model, *options, *level)["cycles"] for level in ([], ["-O0"])
    )
    assert default < published


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("shufflenet_v1_g3", "ref16"),
        ("shufflenet_v2_x1_0", "ref16"),
        ("cyclic_shufflenet_g3", "ref16"),
        ("cyclic_shufflenet_g3", "ref16-rot"),
        ("regnet_y_400mf", "ref16"),
    ],
)
def test_the_zoo(name, target):
    assert_at_the_floor(models.zoo_model(name).path, zoo.GRAPHS[name], f"--target={target}")


def conv(source, out, size=1, groups=1):
    window = {"kernel": [size, size], "stride": [1, 1], "dilation": [1, 1], "pad": [size // 2] * 4}
    return {"op": "conv", "in": [source], "out": out, "groups": groups, **window}


def shuffle_unit(groups, width):
    middle = groups * width
    shuffle = {"op": "shuffle", "in": [2], "groups": groups}
    layers = [conv(0, 4 * middle), conv(1, middle, 1, groups), shuffle, conv(3, middle, 3, middle)]
    return [*layers, conv(4, 4 * middle, 1, groups), {"op": "add", "in": [1, 5]}, conv(6, 32)]


def res2net_unit(scales, width):
    layers, parts = [conv(0, scales * width)], []
    for scale in range(scales):
        layers.append({"op": "slice", "in": [1], "start": scale * width, "size": width})
        if 0 < scale < scales - 1:
            layers.append({"op": "add", "in": [parts[-1], len(layers)]})
        if scale < scales - 1:
            layers.append(conv(len(layers), width, 3))
        parts.append(len(layers))
    return [*layers, {"op": "concat", "in": parts}, conv(len(layers) + 1, 128)]


@pytest.mark.parametrize(
    ("unit", "count", "width"),
    [(shuffle_unit, 2, 25), (shuffle_unit, 8, 12), (res2net_unit, 4, 26), (res2net_unit, 8, 14)],
)
def test_units_of_other_widths(unit, count, width, tmp_path):
    layers = [{"op": "input", "in": [], "shape": [1, 14, 14, 64]}, *unit(count, width)]
    graph = tmp_path / "graph.jsonl"
    graph.write_text("\n".join(map(json.dumps, [*layers, {"op": "output", "in": [len(layers) - 1]}])))
    zoo.write(graph, "tosa-i8", tmp_path)
    assert_at_the_floor(tmp_path / "model.mlir", graph)
