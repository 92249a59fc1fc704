"""A model's variables keep their values from one run to the next, until they are reset."""

import pickle

import numpy as np
import pytest

import accel
from support import tools
from support.frameworks import run_litert_stream
from support.litert import Model, Spec
from support.models import assert_outputs
from support.reference import random

T = "tensor<1x4xi32>"
X = np.arange(24, dtype="int32").reshape(6, 4)
TOTALS = 5 + X.cumsum(0, dtype="int32")
FORMS = {
    "tosa": (
        "tosa.variable @NAME = dense<START> : T",
        "tosa.variable_read",
        "tosa.variable_write @NAME, %NEW : T",
    ),
    "ml_program": (
        "ml_program.global private mutable @NAME(dense<START> : T) : T",
        "ml_program.global_load",
        "ml_program.global_store @NAME = %NEW : T",
    ),
}


def stateful(body, form="tosa", **variables):
    """`variables` have a first value and the name of their next. `body` sees each under its own name."""
    declare, read, write = FORMS[form]
    lines = [declare.replace("NAME", name).replace("START", str(v[0])) for name, v in variables.items()]
    lines.append("func.func @main(%x: T) -> T {")
    lines += [*(f"%{name} = {read} @{name} : T" for name in variables), body]
    lines += [write.replace("NAME", name).replace("NEW", v[1]) for name, v in variables.items()]
    return "\n".join([*lines, "return %y : T }"]).replace("T", T)


def running_total(form="tosa"):
    return stateful("%y = tosa.add %total, %x : (T, T) -> T", form, total=(5, "y"))


@pytest.mark.parametrize("form", FORMS)
def test_calls_and_the_entries_of_a_batch_follow_one_another(form):
    program = accel.compile(running_total(form), threads=4, check=True)
    assert program.has_state
    assert [len(program.inputs), len(program.outputs), program.stats["host_ops"]] == [1, 1, 0]
    assert_outputs([np.concatenate([program(X[:1]), program(X[1:])])], [TOTALS])
    program.reset()
    assert_outputs([program(X)], [TOTALS])


def test_a_copy_of_a_program_starts_afresh():
    program = accel.compile(running_total())
    program(X)
    assert_outputs([pickle.loads(pickle.dumps(program))(X)], [TOTALS])


@pytest.mark.parametrize("target", ["ref16", "ref16x4"])
def test_variables_that_only_pass_values_on(target):
    delay = stateful("%y = tosa.identity %b : (T) -> T", a=(1, "x"), b=(2, "a"))
    expected = np.concatenate([np.full((1, 4), 2), np.full((1, 4), 1), X[:-2]], dtype="int32")
    assert_outputs([accel.compile(delay, target=target)(X)], [expected])
    swap = stateful("%y = tosa.add %a, %x : (T, T) -> T", a=(1, "b"), b=(2, "a"))
    assert_outputs([accel.compile(swap, target=target)(X)], [X + np.int32([[1], [2]] * 3)])


def test_a_variable_that_is_only_read_is_no_state():
    model = running_total().replace(f"tosa.variable_write @total, %y : {T}", "")
    program = accel.compile(model)
    assert not program.has_state
    assert_outputs([program(X)], [X + 5])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], TOTALS),
        (["--repeat=3"], TOTALS),
        (["--reset-every=2"], 5 + X.reshape(3, 2, 4).cumsum(1, dtype="int32").reshape(6, 4)),
    ],
)
def test_accel_run(options, expected):
    assert_outputs(tools.compile_and_run(running_total(), [X], run_options=options).outputs, [expected])


def test_from_c(tmp_path):
    tools.compile_model(running_total(), tmp_path / "total.accel")
    assert tools.run_c(tools.ROOT / "test/python/data/runtime_state.c", tmp_path) == "6 7 6\n"


def test_a_litert_resource_variable(tmp_path):
    m, spec = Model(), Spec((1, 4))

    def handle():
        return m.op("VAR_HANDLE", [], Spec((), "resource"), "VarHandle", container="", sharedName="total")

    m.op("CALL_ONCE", [], [], "CallOnce", initSubgraphIndex=1)
    variable, x = handle(), m.input(spec)
    total = m.op("ADD", [m.op("READ_VARIABLE", [variable], spec), x], spec, "Add")
    m.op("ASSIGN_VARIABLE", [variable, total], [])
    y = m.op("MUL", [m.op("READ_VARIABLE", [variable], spec), x], spec, "Mul")
    m.graph = m.subgraph()
    m.op("ASSIGN_VARIABLE", [handle(), np.float32([[1, 2, 3, 4]])], [])
    xs = random(np.float32, 5, 4)
    expected = (np.float32([1, 2, 3, 4]) + xs.cumsum(0)) * xs
    assert_outputs([accel.compile(m.save(tmp_path / "m.tflite", y))(xs)], [expected])


@pytest.mark.parametrize("time_major", [False, True])
def test_a_litert_lstm_carries_on_where_it_stopped(tmp_path, time_major):
    m, steps = Model(), (3, 1) if time_major else (1, 3)
    x = m.input(Spec((*steps, 5)))
    weights = [m.constant(random(np.float32, 6, inputs)) for inputs in (5, 6) for _ in range(4)]
    biases = [m.constant(random(np.float32, 6)) for _ in range(4)]
    states = [m.tensor(Spec((1, 6))) for _ in range(2)]
    for state in states:
        m.graph.tensors[state].isVariable = True
    operands = [x, *weights, -1, -1, -1, *biases, -1, -1, *states, -1, -1, -1, -1]
    settings = {"fusedActivationFunction": 4, "timeMajor": time_major, "cellClip": 10}
    y = m.op(
        "UNIDIRECTIONAL_SEQUENCE_LSTM", operands, Spec((*steps, 6)), "UnidirectionalSequenceLSTM", **settings
    )
    path, xs = m.save(tmp_path / "m.tflite", y), random(np.float32, 3, *steps, 5)
    program = accel.compile(path, no_host=True)
    assert_outputs([program(x) for x in xs], run_litert_stream(path, xs))
