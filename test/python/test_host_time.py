"""What the host's work costs, counted by hand from the rules of docs/machine.md."""

import math

import numpy as np
import pytest

import accel
from support import assembly, tools
from support.linalg import function
from support.machine import check, events, layer
from support.tosa import Graph

X = np.zeros((4, 8), "int64")
ADD = "arith.addi {0}, {0} : tensor<4x8xi64>"
CROSSING = 2 * X.nbytes // 16


def stats_of(body, inputs=None, **options):
    model = function({"x": X, **(inputs or {})}, body, {"y": X})
    return accel.compile(model, baseline=False, **options).stats


def test_an_op_takes_a_step_for_each_element_that_it_reads():
    stats = stats_of("%y = " + ADD.format("%x"))
    assert (stats["cycles"], stats["host_cycles"]) == (0, 64 + CROSSING)
    assert stats["latency_seconds"] == pytest.approx(stats["host_cycles"] / 1e9)
    assert stats["frames_per_second"] == pytest.approx(1e9 / stats["host_cycles"])
    assert [(row["kind"], row["bound"], row["host_cycles"]) for row in stats["layers"]] == [
        ("host", "host", 96)
    ]
    assert (
        stats_of("%y = " + ADD.format("%x"), target={"host_steps_per_cycle": 4})["host_cycles"]
        == 16 + CROSSING
    )


def test_the_hosts_multiply_adds_stand_beside_the_machines():
    w = np.zeros((8, 8), "int64")
    body = """%y = linalg.matmul ins(%x, %w : tensor<4x8xi64>, tensor<8x8xi64>)
        outs(%x : tensor<4x8xi64>) -> tensor<4x8xi64>"""
    stats = stats_of(body, {"w": w})
    assert (stats["useful_macs"], stats["host_macs"], stats["host_mac_share"]) == (0, 256, 1)
    assert stats["host_cycles"] == 256 + CROSSING + w.nbytes // 16


def test_a_branch_counts_its_dearer_side():
    body = f"""
      %c = tensor.extract %flag[] : tensor<i1>
      %y = scf.if %c -> tensor<4x8xi64> {{
        %a = {ADD.format("%x")}
        scf.yield %a : tensor<4x8xi64>
      }} else {{
        %a = {ADD.format("%x")}
        %b = {ADD.format("%a")}
        scf.yield %b : tensor<4x8xi64>
      }}"""
    assert stats_of(body, {"flag": np.array(True)})["host_cycles"] == math.ceil(
        1 + 2 * 64 + CROSSING + 1 / 16
    )


LOOP = f"""
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %y = scf.for %i = %zero to %end step %one iter_args(%v = %x) -> tensor<4x8xi64> : i32 {{
    %a = {ADD.format("%v")}
    scf.yield %a : tensor<4x8xi64>
  }}"""


def test_a_loop_counts_its_trips():
    assert stats_of("%end = arith.constant 10 : i32" + LOOP)["host_cycles"] == 10 * 64 + CROSSING


def test_a_loop_of_unknown_length_counts_once_and_says_so(tmp_path):
    body = "%end = tensor.extract %n[] : tensor<i32>" + LOOP
    model = function({"x": X, "n": np.array(3, "int32")}, body, {"y": X})
    remarks = tools.run("accel-compile", "-", "-o", tmp_path / "p.accel", stdin=model).stderr
    assert "host_cycles counts one trip" in remarks
    assert accel.Program.load(tmp_path / "p.accel").stats["host_cycles"] == 1 + 64 + CROSSING + 1


def lookup_then_conv():
    g = Graph()
    rows = g.gather(g.input("i8", 1, 5000, 16), g.argument(np.array([[7, 4999, 0, 7]]), "i32"))
    return check(g, layer(g, g.reshape(rows, 1, 2, 2, 16), 16))


def test_a_gather_pays_for_what_it_moves():
    assert lookup_then_conv().stats["host_cycles"] == 64 + (64 + 16 + 64) // 16


def test_a_scatter_pays_for_what_it_moves():
    cache, index, row = (
        np.zeros((1, 1000, 16), "float32"),
        np.zeros((1, 1), "int32"),
        np.zeros((1, 1, 16), "float32"),
    )
    body = """%y = tosa.scatter %cache, %i, %row
        : (tensor<1x1000x16xf32>, tensor<1x1xi32>, tensor<1x1x16xf32>) -> tensor<1x1000x16xf32>"""
    model = function({"cache": cache, "i": index, "row": row}, body, {"y": cache})
    assert accel.compile(model).stats["host_cycles"] == math.ceil(16 + (4 + 64 + 64) / 16)


def test_the_machine_waits_for_the_host_in_the_trace_and_the_summary():
    program = lookup_then_conv()
    stats, [work] = program.stats, events(program, "host")
    assert (work["ts"], work["dur"]) == (0, stats["host_cycles"])
    assert events(program, "load")[0]["ts"] == stats["host_cycles"]
    assert events(program, "store")[-1]["args"]["finish"] == stats["cycles"] + stats["host_cycles"]
    assert f"host cycles  {stats['host_cycles']} (host ops: 1)" in program.summary()


def test_a_download_and_an_upload_in_mid_run_are_a_copy(tmp_path):
    text = """accel_isa.program(inputs = [0]) {
      accel_isa.tensor(shape = [1, 1, 1, 16])
      accel_isa.tensor(shape = [1, 1, 1, 16])
      accel_isa.phase { accel_isa.upload(tensor = 0, lanes = [0 to 15]) }
      accel_isa.phase {
        accel_isa.download(tensor = 1, lanes = [0 to 15])
        accel_isa.upload(tensor = 1, lanes = [8 to 15, 0 to 7])
      }
    }"""
    assert (
        accel.Program.load(assembly.assemble(text, tmp_path / "p.accel")).stats["host_cycles"]
        == 16 + 32 // 16
    )


def test_a_sweeps_limits_include_the_host():
    model = function({"x": X}, "%y = " + ADD.format("%x"), {"y": X})
    table = accel.sweep({"sum": model}, accel.designs(host_steps_per_cycle=[1, 64]))
    assert table.smallest(min_frames_per_second=2e7)["host_steps_per_cycle"] == 64
    assert table.smallest(max_latency_seconds=1e-8) is None


REPEATS = {
    "lines": lambda g, x: g.tile(x, 1, 3, 1, 1),
    "whole rows": lambda g, x: g.tile(x, 1, 1, 1, 3),
    "lanes": lambda g, x: g.tile(g.slice(x, 3, 0, 5), 1, 1, 1, 3),
    "a mirrored border": lambda g, x: g.concat([g.reverse(g.slice(x, 2, 1, 3), 2), x], 2),
}


@pytest.mark.parametrize("repeat", REPEATS.values(), ids=REPEATS)
def test_the_host_repeats_no_value(repeat):
    def stored_bytes(program):
        return 16 * program.stats["busy"]["store"]

    g = Graph()
    y = repeat(g, layer(g, g.input("i8", 1, 4, 4, 16), 16, size=1))
    assert stored_bytes(check(g, y)) >= y.data.size
    g = Graph()
    x = g.input("i8", 1, 4, 4, 16)
    y = g.clamp(repeat(g, x), -5, 5)
    program = check(g, y, target={"host_unrolls": False})
    uploaded = program.stats["host_bytes"] - stored_bytes(program)
    assert uploaded <= x.data.size
