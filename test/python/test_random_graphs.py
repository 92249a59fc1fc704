"""Seeded random graphs, the cases that such graphs once failed on, and the generator itself."""

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from random_graphs import worker as worker_module
from random_graphs.case import Case, find_fault
from random_graphs.generate import KINDS, build, random_recipe
from random_graphs.shrink import shrink
from random_graphs.worker import Worker

KEPT = sorted(Path(__file__).parent.glob("data/faults/*"))
GRAPHS, A_TEST = 600, 50


@pytest.fixture
def worker():
    with closing(Worker()) as worker:
        yield worker


@pytest.mark.parametrize("first", range(0, GRAPHS, A_TEST))
def test_seeds(worker, first):
    faults = {seed: worker.find_fault(build(random_recipe(seed))[0]) for seed in range(first, first + A_TEST)}
    assert {seed: fault.details for seed, fault in faults.items() if fault} == {}


@pytest.mark.parametrize("folder", KEPT, ids=lambda folder: folder.name)
def test_kept_case(worker, folder):
    assert worker.find_fault(Case.load(folder)) is None


def plain_recipe(seed):
    return replace(random_recipe(seed), lowering="")


def test_the_seeds_take_every_kind_of_step():
    assert {step.kind for seed in range(GRAPHS) for step in build(plain_recipe(seed))[1].steps} == set(KINDS)


def test_one_wrong_bit_is_a_fault_also_after_saving(tmp_path):
    case = next(
        case for seed in range(99) if (case := build(plain_recipe(seed))[0]).expected[0].dtype == np.int8
    )
    case.expected[0] = case.expected[0].copy()
    case.expected[0].flat[-1] ^= 1
    case.save(tmp_path)
    assert find_fault(Case.load(tmp_path)).kind == "wrong value"


def test_a_crash_is_a_fault_and_the_next_case_runs(worker, monkeypatch):
    monkeypatch.setattr(worker_module, "find_fault", lambda case: os._exit(1) if case == "bad" else None)
    assert worker.find_fault("bad").kind == "crash"
    assert worker.find_fault("good") is None


def test_shrinking_keeps_only_what_the_fault_needs():
    def fails(case):
        return "tosa.max_pool2d" in case.model

    recipe = next(r for r in map(plain_recipe, range(999)) if len(r.steps) == 12 and fails(build(r)[0]))
    case = shrink(recipe, fails, trials=1000)
    assert fails(case)
    assert case.model.count("tosa.") <= 2
    assert (case.target, case.options) == ({}, {})
    assert case.inputs[0].size == 1
