"""One inference on several devices: exact under every mode, and as fast as the plan allows."""

import numpy as np
import pytest

import zoo
from support import stock, tools
from support.models import assert_outputs, zoo_model

MODES = ["auto", "spatial", "channel", "switch"]
UNEVEN = "devices: [{clock: 1 GHz}, {clock: 500 MHz}]"
TARGETS = ["devices: 2", "devices: 3", "base: ref16x2x2", "devices: 8", UNEVEN, "{devices: 4, io_device: 1}"]


@pytest.fixture
def target(tmp_path):
    def write(text):
        (tmp_path / "target.yaml").write_text(text)
        return f"--target={tmp_path / 'target.yaml'}"

    return write


def check(name, *options, form="tosa-i8", run_options=("--check",)):
    model = zoo_model(name, form)
    outputs, stats = tools.compile_and_run(
        model.path, model.inputs, *options, outputs=len(model.expected), run_options=run_options
    )
    assert_outputs(outputs, model.expected)
    return stats


def cycles(name, *options):
    return tools.compile_and_time(zoo_model(name).path, *options)["cycles"]


@pytest.mark.parametrize(("number", "name"), list(enumerate(zoo.CASES)))
def test_every_mode_is_exact_and_auto_is_the_fastest(target, number, name):
    machine = target(TARGETS[number % len(TARGETS)])
    times = {mode: check(name, machine, f"--partition={mode}")["cycles"] for mode in [*MODES, "none"]}
    assert times["auto"] == min(times.values())


@pytest.mark.parametrize("name", ["groups_of_24", "groups_with_squeeze_excite", "roll_left"])
def test_both_forms_of_aggregation(name):
    options = ["--target=ref16x2x2", "--partition=channel"]
    sums = check(name, *options, "--aggregation=partial-sums")
    maps = check(name, *options, "--aggregation=channel-maps")
    assert any("by inputs" in layer["split"] for layer in sums["layers"])
    assert 0 < 4 * sums["link_bytes"] < maps["link_bytes"]


@pytest.mark.parametrize("mode", ["spatial", "channel"])
@pytest.mark.parametrize("form", ["tosa-i8", "linalg-f32"])
def test_stock_mlir_runs_the_partitioned_ir(mode, form):
    model = zoo_model("groups_with_squeeze_excite", form)
    passes = ["--accel-choose-layouts=target=ref16x4", f"--accel-partition=target=ref16x4 mode={mode}"]
    placed = tools.opt(model.path, *passes)
    assert "accel.transfer" in placed
    assert_outputs(stock.run(tools.opt(placed, "--convert-accel-to-linalg"), model.inputs), model.expected)
    assert_outputs(tools.compile_and_run(placed, model.inputs, "--target=ref16x4").outputs, model.expected)


@pytest.mark.parametrize("name", ["shufflenet_v2_x1_0", "mobilenet_v2"])
def test_four_devices_are_exact_and_over_three_times_as_fast(name):
    stats = check(name, "--target=ref16x4", run_options=["--threads=2"])
    assert cycles(name) >= 3.2 * stats["cycles"]


def test_the_faster_device_gets_two_thirds_of_the_work(target):
    stats = check("squeezenet1_1", target(UNEVEN), run_options=[])
    fast, slow = (core["busy"]["matrix"] for core in stats["cores"])
    assert fast / (fast + slow / 2) == pytest.approx(2 / 3, abs=0.03)


def test_weights_that_fit_no_device_are_shared_out(target, tmp_path):
    stats = check("resnet18", target("{devices: 4, dram: 5 MiB}"), run_options=[])
    assert max(device["peak_dram_bytes"] for device in stats["devices"]) <= 5 << 20
    command = ["accel-compile", zoo_model("resnet18").path, target("dram: 5 MiB"), "-o", tmp_path / "x"]
    assert "MiB would do" in tools.run(*command, status=1).stderr


def test_objectives():
    path = zoo_model("resnet18").path
    aims = ["latency", "energy", "memory"]
    stats = {aim: tools.compile_and_time(path, "--target=ref16x4", f"--objective={aim}") for aim in aims}

    def best(figure):
        return min(aims, key=lambda aim: figure(stats[aim]))

    assert best(lambda s: s["cycles"]) == "latency"
    assert best(lambda s: s["energy_pj"]) == "energy"
    assert best(lambda s: max(device["peak_dram_bytes"] for device in s["devices"])) == "memory"
    assert not all(device["on"] for device in stats["energy"]["devices"])


def test_the_switch_falls_at_the_named_layer():
    path, options = zoo_model("groups_of_24").path, ["--target=ref16x4", "--partition=switch"]
    names = [layer["name"] for layer in tools.compile_and_time(path)["layers"] if layer["kind"] == "conv"]
    layers = tools.compile_and_time(path, *options, f"--switch-at={names[1]}")["layers"]
    splits = [layer["split"].split()[0] for layer in layers if layer["kind"] == "conv"]
    assert splits == ["spatial", "channel", "channel"]


@pytest.mark.parametrize("machine", ["lanes: 16", "scratchpad: 8 KiB", "devices: 2"])
def test_a_matmul_of_two_computed_operands_needs_no_host(target, machine):
    a, b = "tensor<1x21x37xf32>", "tensor<1x37x50xf32>"
    model = f"""func.func @main(%a: {a}, %b: {b}) -> tensor<1x21x50xf32> {{
      %z = "tosa.const"() <{{values = dense<0.0> : tensor<1xf32>}}> : () -> tensor<1xf32>
      %x = tosa.tanh %a : ({a}) -> {a}
      %y = tosa.tanh %b : ({b}) -> {b}
      %r = tosa.matmul %x, %y, %z, %z : ({a}, {b}, tensor<1xf32>, tensor<1xf32>) -> tensor<1x21x50xf32>
      return %r : tensor<1x21x50xf32>
    }}"""
    rng = np.random.default_rng(0)
    inputs = [rng.normal(size=shape).astype(np.float32) for shape in [(1, 21, 37), (1, 37, 50)]]
    outputs, _ = tools.compile_and_run(model, inputs, "--no-host", target(machine))
    assert_outputs(outputs, [np.tanh(inputs[0]) @ np.tanh(inputs[1])])
