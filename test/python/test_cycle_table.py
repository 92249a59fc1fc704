"""No network gets slower. Run this file to write the table anew; docs/testing.md has the command."""

import json
from pathlib import Path

import pytest

import accel
import zoo
from support.models import zoo_model

TABLE = Path(__file__).parent / "data/cycles.json"
TARGETS = ["ref16", "ref16x4", "soc16"]
NETWORKS = [*zoo.GRAPHS, *zoo.MOBILE]


def cycles(name, target):
    return accel.compile(zoo_model(name).path, target=target, baseline=False).stats["cycles"]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", NETWORKS)
def test_cycles_do_not_grow(name, target):
    assert cycles(name, target) <= json.loads(TABLE.read_text())[name][target]


if __name__ == "__main__":
    table = {name: {target: cycles(name, target) for target in TARGETS} for name in NETWORKS}
    TABLE.write_text(json.dumps(table, indent=2) + "\n")
