"""Random graphs of grouped convs, concats, slices and shuffles give NumPy's results after each pass."""

import json

import pytest

import zoo
from support import models, stock, tools
from support.random_cnn import RandomCnn


def random_model(seed, folder):
    graph = folder / "graph.jsonl"
    graph.write_text("\n".join(map(json.dumps, RandomCnn(seed).layers)))
    zoo.write(graph, "tosa-f32" if seed % 3 == 0 else "tosa-i8", folder, seed)
    return models.load_model(folder)


PIPELINES = [
    ["--accel-align-groups=16"],
    ["--accel-align-groups=alignment=6 sides=input"],
    ["--accel-align-groups=alignment=8 sides=output"],
    ["--accel-pack-groups=16"],
    ["--accel-fold-shuffles"],
    ["--accel-choose-layouts"],
    ["--accel-choose-layouts=target=ref16-rot"],
    ["--accel-choose-layouts=as-published"],
    # Each pass also takes what another has laid out.
    ["--accel-align-groups=8", "--accel-pack-groups=16", "--accel-fold-shuffles"],
    ["--accel-choose-layouts=as-published", "--accel-choose-layouts=target=wide64"],
    ["--accel-choose-layouts", "--accel-fold-shuffles", "--accel-align-groups=4"],
]


@pytest.mark.parametrize("seed", range(3 * len(PIPELINES)))
def test_passes_keep_the_results(seed, tmp_path):
    model = random_model(seed, tmp_path)
    laid_out = tools.opt(model.path, *PIPELINES[seed % len(PIPELINES)], "--convert-accel-to-linalg")
    models.assert_outputs(stock.run(laid_out, model.inputs), model.expected)


@pytest.mark.parametrize("seed", range(100, 124))
def test_the_machine_gives_the_results(seed, tmp_path):
    model = random_model(seed, tmp_path)
    target = ["ref16", "ref16-rot", "edge16", "wide64"][seed % 4]
    for level in ([], ["-O0"]):
        run = tools.compile_and_run(
            model.path, model.inputs, f"--target={target}", *level, outputs=len(model.expected)
        )
        models.assert_outputs(run.outputs, model.expected)
        assert run.stats["host_ops"] == 0
