"""Machines that pay for more than ref16 does, and the binary code that they fetch."""

import re

import numpy as np
import pytest

import accel
from support import assembly, tools
from support.machine import check, layer, residual
from support.tosa import Graph

# The input's shape, the kernel, and the window.
FIRST_CONVS = {
    "a stem": ((1, 32, 32, 3), (7, 7), {"stride": (2, 2), "pad": (3, 2, 3, 2)}),
    "a small stem": ((2, 17, 19, 3), (3, 3), {"stride": (2, 2)}),
    "no stride": ((1, 15, 18, 3), (3, 3), {"pad": (1, 1, 1, 1)}),
    "keywords": ((1, 49, 10, 1), (10, 4), {"stride": (2, 2), "pad": (4, 5, 1, 1)}),
    "dilated": ((1, 20, 20, 1), (5, 3), {"dilation": (2, 1), "pad": (4, 4, 0, 0)}),
    "a sound": ((1, 1, 400, 1), (1, 40), {"stride": (1, 4)}),
}


def first_conv(g, x, kernel, window):
    weights = g.weights(x.element, 32, *kernel, x.shape[3])
    if x.element != "i8":
        return g.clamp(g.conv(x, weights, **window), -1.0, 1.0)
    return g.rescale(g.conv(x, weights, zero_points=(3, -2), **window), "i8", 1 << 30, 40)


@pytest.mark.parametrize("element", ["i8", "f32"])
@pytest.mark.parametrize(("shape", "kernel", "window"), FIRST_CONVS.values(), ids=FIRST_CONVS)
def test_a_first_conv_takes_neighbouring_pixels_side_by_side(element, shape, kernel, window):
    g = Graph()
    y = first_conv(g, g.input(element, *shape), kernel, window)
    stats = check(g, y, target={"host_unrolls": False}).stats
    tap_by_tap = np.prod(kernel) * y.data.size // 16 * (1 if element == "i8" else 4)
    assert stats["busy"]["matrix"] < (0.65 if element == "i8" else 0.8) * tap_by_tap


def test_an_inf_beside_a_window_does_not_reach_it():
    g = Graph()
    x = g.input("f32", 1, 17, 17, 3)
    y = g.conv(x, g.const(np.ones((16, 3, 3, 3)), "f32"), stride=(2, 2))
    x.data[0, 3, 3, 1] = np.inf
    actual = accel.compile(g.finish(y), target="soc16", check=True)(x.data)
    assert np.argwhere(~np.isfinite(actual[0, :, :, 0])).tolist() == [[1, 1]]


def isa_text(g, y, folder, target):
    program = tools.compile_model(g.finish(y), folder / "p.accel", f"--target={target}")
    return tools.run("accel-translate", "--program-to-isa", program).stdout


def test_an_input_with_several_readers_is_written_once(tmp_path):
    g = Graph()
    x = g.input("i8", 1, 8, 8, 3)
    y = residual(g, layer(g, x, 16), layer(g, g.slice(x, 3, 1, 3), 16))
    assert isa_text(g, y, tmp_path, "ref16").count("accel_isa.upload") == 2
    assert isa_text(g, y, tmp_path, "soc16").count("accel_isa.upload") == 1


def test_a_program_that_unrolls_is_refused(tmp_path):
    g = Graph()
    text = isa_text(g, layer(g, g.input("i8", 1, 8, 8, 3), 16), tmp_path, "ref16").replace(
        '"ref16"', '"soc16"'
    )
    result = tools.run("accel-translate", "--isa-to-program", "-o", tmp_path / "q", stdin=text, status=1)
    assert "it writes a value twice" in result.stderr


def test_bandwidth_costs_area_and_code_costs_energy():
    g = Graph()
    y = layer(g, g.input("i8", 1, 8, 8, 16), 16)
    plain = check(g, y).stats
    areas = [
        check(g, y, target={"scratchpad_rows_per_cycle": rows}).stats["area_mm2"] for rows in (2, 4, None)
    ]
    assert areas[0] < areas[1] < areas[2] == plain["area_mm2"]
    fetching = check(g, y, target={"instruction_fetch": True}).stats
    assert fetching["dram_bytes"] - plain["dram_bytes"] == fetching["fetched_bytes"] > 0
    assert fetching["energy"]["dram"] == pytest.approx(160 * fetching["dram_bytes"])


@pytest.mark.parametrize("target", ["soc16", "ref16x2x2"])
def test_binary_code_decodes_to_the_same_program(tmp_path, target):
    g = Graph()
    x = g.input("i8", 1, 24, 24, 3)
    a = layer(g, x, 40)
    y = residual(g, a, layer(g, g.concat([g.slice(a, 3, 7, 40), g.slice(a, 3, 0, 7)], 3), 40))
    text = isa_text(g, y, tmp_path, target)
    tools.run("accel-translate", "--program-to-binary", "p.accel", "-o", "code", cwd=tmp_path)
    tools.run("accel-translate", "--binary-to-program", "code", "-o", "q.accel", cwd=tmp_path)
    decoded = tools.run("accel-translate", "--program-to-isa", tmp_path / "q.accel").stdout

    def phases(program):
        return re.sub(r" layer \d+", "", program[program.index("accel_isa.phase") :])

    assert phases(decoded) == phases(text)
    before, after = (accel.Program.load(tmp_path / name, check=True) for name in ("p.accel", "q.accel"))
    assert after.stats["cycles"] == before.stats["cycles"]
    np.testing.assert_array_equal(after(x.data), y.data)
    if target == "soc16":
        assert (tmp_path / "code/core0.bin").stat().st_size == before.stats["fetched_bytes"] + 256


def test_damaged_or_missing_code_is_named(tmp_path):
    assembly.assemble(assembly.sample("isa.md", "conv.mlir"), tmp_path / "p.accel")
    assert (
        "needs -o FOLDER"
        in tools.run("accel-translate", "--program-to-binary", "p.accel", cwd=tmp_path, status=1).stderr
    )
    tools.run("accel-translate", "--program-to-binary", "p.accel", "-o", "code", cwd=tmp_path)
    (tmp_path / "code/core0.bin").write_bytes(b"\xff" * 256)
    result = tools.run(
        "accel-translate", "--binary-to-program", "code", "-o", "q.accel", cwd=tmp_path, status=1
    )
    assert "code/core0.bin: the instruction at byte 0 cannot be decoded" in result.stderr
