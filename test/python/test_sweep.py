"""`accel.sweep`, and the table that it gives."""

import csv
from concurrent.futures import BrokenExecutor, Executor, Future

import distributed
import pandas
import pytest

import accel
from support import tools
from support.models import zoo_model

DIGITS = tools.ROOT / "tools/demo/digits.mlir"
TARGETS = accel.designs(lanes=[8, 16], scratchpad=["64 KiB", "1 MiB"])


class Inline(Executor):
    """Runs each point at once. After `limit` points, the next one ends as Ctrl-C would end the wait."""

    def __init__(self, limit=float("inf")):
        self.limit, self.points = limit, 0

    def submit(self, function, *arguments):
        self.points += 1
        future = Future()
        if self.points <= self.limit:
            future.set_result(function(*arguments))
        elif self.points == len(TARGETS):
            future.set_exception(KeyboardInterrupt())
        return future


@pytest.fixture(scope="module")
def table():
    return accel.sweep({"digits": DIGITS, "groups": zoo_model("groups_of_24").path}, TARGETS)


def test_each_point_has_its_program_s_figures(table):
    frame = pandas.DataFrame(table).set_index(["model", "lanes", "scratchpad"])
    assert len(frame) == 8
    assert frame["error"].isna().all()
    stats = accel.compile(DIGITS, target={"lanes": 8, "scratchpad": "1 MiB"}).stats
    for key in ("cycles", "latency_seconds", "frames_per_second", "energy_pj", "area_mm2"):
        assert frame.loc[("digits", 8, "1 MiB"), key] == stats[key]


def test_a_dask_cluster_gives_the_same(table):
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        remote = accel.sweep({"digits": DIGITS, "bad": "{"}, TARGETS, executor=client.get_executor())
    assert remote[:4] == table[:4]
    assert all(row["error"].startswith("CompileError") for row in remote[4:])


def test_failures_leave_the_other_points():
    models = {"digits": DIGITS, "absent": "absent.mlir", "malformed": "func.func {"}
    rows = {(row["model"], row["target"]): row for row in accel.sweep(models, ["ref16", {"lanes": 3}])}
    assert rows["digits", "ref16"]["cycles"] > 0
    assert "lanes" in rows["digits", "ref16 lanes=3"]["error"]
    assert "absent.mlir" in rows["absent", "ref16"]["error"]
    assert "CompileError" in rows["malformed", "ref16"]["error"]


def test_a_pool_that_breaks_leaves_the_finished_points(table):
    class Breaking(Inline):
        def submit(self, *work):
            if self.points == 2:
                raise BrokenExecutor("a worker was killed")
            return super().submit(*work)

    rows = accel.sweep({"digits": DIGITS}, TARGETS, executor=Breaking())
    assert rows[:2] == table[:2]
    assert [row["error"] for row in rows[2:]] == ["BrokenExecutor: a worker was killed"] * 2


def test_an_interrupted_sweep_keeps_its_points_and_resumes(table, tmp_path, monkeypatch):
    partial = accel.sweep({"digits": DIGITS}, TARGETS, executor=Inline(limit=2), checkpoint=tmp_path)
    assert partial.interrupted
    assert partial[:2] == table[:2]
    assert [row["error"] for row in partial[2:]] == ["interrupted"] * 2

    rest = Inline()
    assert accel.sweep({"digits": DIGITS}, TARGETS, executor=rest, checkpoint=tmp_path) == table[:4]
    assert rest.points == 2
    accel.sweep({"digits": DIGITS}, TARGETS, executor=rest, checkpoint=tmp_path, optimize=False)
    assert rest.points == 6
    monkeypatch.setattr(accel.sweeps, "_compiler_digest", lambda: "another build")
    accel.sweep({"digits": DIGITS}, TARGETS, executor=rest, checkpoint=tmp_path)
    assert rest.points == 10


def test_progress(capsys):
    accel.sweep(DIGITS, TARGETS, executor=Inline(), progress=True)
    assert "4/4" in capsys.readouterr().err


def invented(*points):
    """A table of (model, target, area, latency); no latency stands for a failure."""
    rows = [
        dict.fromkeys(accel.table.FIGURES, 1)
        | {"model": model, "target": target, "area_mm2": area, "latency_seconds": latency}
        | {"frames_per_second": latency and 1 / latency, "error": None if latency else "failed"}
        for model, target, area, latency in points
    ]
    return accel.Table(rows, {})


MACHINES = invented(
    *[("a", "tiny", 1, 1), ("b", "tiny", 1, None)],
    *[("a", "small", 2, 1), ("b", "small", 2, 8)],
    *[("a", "wasteful", 5, 4), ("b", "wasteful", 5, 4)],
    *[("a", "medium", 3, 4), ("b", "medium", 3, 2)],
    *[("a", "large", 9, 1), ("b", "large", 9, 2)],
)


def test_the_smallest_machine_meets_the_limits_on_every_model():
    assert MACHINES.smallest()["target"] == "small"
    assert MACHINES.smallest(max_latency_seconds=4)["target"] == "medium"
    assert MACHINES.smallest(min_frames_per_second=0.5)["target"] == "large"
    assert MACHINES.smallest(max_latency_seconds=2, max_area_mm2=8) is None
    assert MACHINES.smallest(max_energy_pj=0.5) is None


@pytest.mark.parametrize("figure", ["latency_seconds", "frames_per_second"])
def test_the_front(figure):
    assert [row["target"] for row in MACHINES.front(y=figure)] == ["small", "medium", "large"]
    assert list(MACHINES.plot(y=figure).lines[0].get_xdata()) == [2, 3, 9]


def test_names_stay_text_in_csv(tmp_path):
    invented(("=1+1", '<script>,"', -1, 1)).to_csv(tmp_path / "table.csv")
    (row,) = csv.DictReader((tmp_path / "table.csv").read_text().splitlines())
    assert (row["model"], row["target"], row["area_mm2"]) == ("'=1+1", '<script>,"', "-1")
