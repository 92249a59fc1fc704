"""`accel.compile`, `accel.Program` and the `accel` command."""

import html
import json
import multiprocessing
import pickle
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest

import accel
from support import tools
from support.models import assert_outputs, zoo_model

DEMO = tools.ROOT / "tools/demo"
IMAGES, LOGITS = np.load(DEMO / "images.npy"), np.load(DEMO / "logits.npy")


def unary(name, tensor, result=None, attributes=""):
    types = f"(tensor<{tensor}>) -> tensor<{result or tensor}>"
    return f"""func.func @main(%x: tensor<{tensor}>) -> tensor<{result or tensor}> {{
      %y = "{name}"(%x) {attributes} : {types}
      return %y : tensor<{result or tensor}>
    }}"""


@pytest.fixture(scope="module")
def digits():
    return accel.compile(DEMO / "digits.mlir", check=True)


def test_a_program_gives_the_expected_values_and_describes_itself(digits):
    assert_outputs([digits(IMAGES)], [LOGITS])
    assert digits.inputs == [((1, 8, 8, 1), np.int8)]
    assert digits.outputs == [((1, 10), np.int8)]
    assert f"{digits.stats['cycles']:,} on ref16" in digits.summary()


@pytest.mark.parametrize("read", [str, lambda path: path.read_text(), lambda path: path.read_bytes()])
def test_a_model_is_a_path_or_its_contents(read):
    model = zoo_model("groups_with_shared_producer", "linalg-f32")
    assert_outputs(accel.compile(read(model.path)).run(*model.inputs), model.expected)


def test_options_mean_what_the_tool_s_do():
    path = zoo_model("groups_of_4").path
    for options, flags in [
        ({"optimize": False}, ["-O0"]),
        ({"target": "ref16x4", "partition": "spatial"}, ["--target=ref16x4", "--partition=spatial"]),
    ]:
        assert (
            accel.compile(path, **options).stats["cycles"] == tools.compile_and_time(path, *flags)["cycles"]
        )


def test_a_target_is_a_name_a_file_or_a_dict(tmp_path):
    (tmp_path / "mine.yaml").write_text("lanes: 32\nscratchpad: 64 KiB\n")
    targets = [tmp_path / "mine.yaml", {"lanes": np.int64(32), "scratchpad": "64 KiB"}, "ref16"]
    file, keys, name = (accel.compile(DEMO / "digits.mlir", target=target).stats for target in targets)
    assert file["cycles"] == keys["cycles"] != name["cycles"]
    assert file["target"] == "mine"
    with pytest.raises(accel.AccelError, match="did you mean 'lanes'"):
        accel.compile(DEMO / "digits.mlir", target={"lane": 32})


def test_open_sizes_can_be_given():
    model = unary("tosa.abs", "?x?x4xf32")
    assert accel.compile(model, input_shapes=[(2, 3, 4)]).inputs[0].shape == (2, 3, 4)
    assert accel.compile(unary("tosa.abs", "?x4xf32"), batch=5).inputs[0].shape == (5, 4)


@pytest.mark.parametrize(("element", "dtype"), [("f16", np.float16), ("bf16", ml_dtypes.bfloat16)])
def test_narrow_floats(element, dtype):
    x = np.linspace(-4, 4, 8).astype(dtype).reshape(2, 4)
    y = accel.compile(unary("tosa.abs", f"2x4x{element}"))(x)
    assert (y.dtype, y.tolist()) == (dtype, np.abs(x).tolist())


def test_arrays_may_have_any_order_of_elements_and_bytes():
    x = np.arange(-12, 12, dtype=">f4").reshape(4, 6).T[::2]
    np.testing.assert_array_equal(accel.compile(unary("tosa.abs", "3x4xf32"))(x), np.abs(x))


def test_host_ops_run():
    x = np.random.default_rng(0).normal(size=(3, 7)).astype(np.float32)
    with pytest.warns(UserWarning, match="tosa.argmax"):
        program = accel.compile(unary("tosa.argmax", "3x7xf32", "3xi32", "{axis = 1 : i32}"))
    assert program.stats["host_ops"] == 1
    np.testing.assert_array_equal(program(x), x.argmax(axis=1))


def test_a_program_survives_a_file_and_a_pickle(digits, tmp_path):
    digits.save(tmp_path / "digits.accel")
    assert_outputs(tools.run_program(tmp_path / "digits.accel", [IMAGES]).outputs, [LOGITS])
    for copy in (accel.Program.load(tmp_path / "digits.accel"), pickle.loads(pickle.dumps(digits))):
        assert_outputs([copy(IMAGES)], [LOGITS])


def test_diagnostics_become_exceptions(capfd):
    with pytest.raises(accel.CompileError, match=r"<model>:2:\d+: error: .*their"):
        accel.compile(unary("their.op", "4xf32"))
    assert capfd.readouterr() == ("", "")


def test_bad_arguments_say_why(digits):
    with pytest.raises(accel.AccelError, match="wrong shape"):
        digits(IMAGES[0])
    with pytest.raises(accel.AccelError, match="float64"):
        digits(IMAGES / 2)
    with pytest.raises(accel.AccelError, match="takes 1 input"):
        digits()
    with pytest.raises(accel.AccelError):
        accel.Program(bytes(digits)[:-1])
    with pytest.raises(FileNotFoundError):
        accel.compile("absent.mlir")
    with pytest.raises(ValueError, match="spatial"):
        accel.compile(DEMO / "digits.mlir", partition="diagonal")


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [("m.tflite", "tosa_converter_for_tflite", "tflite"), ("m.onnx", "onnx", "onnx")],
)
def test_a_missing_front_end_is_named(monkeypatch, name, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=re.escape(f"accel[{extra}]")):
        accel.compile(name)


@pytest.mark.parametrize("name", ["m.onnx", "m.tflite", "m.tosa"])
@pytest.mark.parametrize("contents", [b"", b"version https://git-lfs.github.com/spec/v1\n" * 4])
def test_a_file_that_is_no_model_is_named(tmp_path, name, contents):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(accel.CompileError, match=re.escape(f"{name}: error: not a")):
        accel.compile(tmp_path / name)


def test_threads_may_share_a_program(digits):
    with ThreadPoolExecutor(4) as pool:
        assert_outputs([np.concatenate(list(pool.map(digits, IMAGES[:, None])))], [LOGITS])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_forked_during_another_threads_run_can_run(digits):
    stop, images = threading.Event(), np.tile(IMAGES, (50, 1, 1, 1))

    def serve():
        while not stop.is_set():
            digits(images)

    with ThreadPoolExecutor() as pool:
        pool.submit(serve)
        children = [
            multiprocessing.get_context("fork").Process(target=digits, args=[IMAGES], daemon=True)
            for _ in range(5)
        ]
        try:
            for child in children:
                child.start()
                child.join(60)
        finally:
            stop.set()
    assert [child.exitcode for child in children] == [0] * 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"input_shapes": (1, 8, 8, 1)}, "a shape for each input, such as"),
        ({"target": None}, "a target is a name such as"),
    ],
)
def test_an_option_of_the_wrong_type_is_explained(options, message):
    with pytest.raises(TypeError, match=message):
        accel.compile(DEMO / "digits.mlir", **options)


def test_a_run_releases_the_gil(digits):
    """With this switch interval, the other thread advances only while this one has let go."""
    go, advanced = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and advanced.set())
    batch = digits._session.run, [("i8", (1000, 8, 8, 1), np.zeros(64000, np.uint8))]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(batch[0](batch[1], False) and advanced.is_set() for _ in range(50))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_notebook_shows_the_report_in_a_frame(digits):
    frame = re.fullmatch(r'<iframe [^>]*srcdoc="([^"<]*)"></iframe>', digits._repr_html_())
    assert html.unescape(frame[1]) == digits.report()


def test_the_command_does_it_all(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = ["--output=y.npy", "--stats=stats.json", "--report=report.html", "--trace=trace.json"]
    summary = tools.run(
        *tools.ACCEL, "run", DEMO / "digits.mlir", f"--input={DEMO}/images.npy", *files
    ).stdout
    assert_outputs([np.load("y.npy")], [LOGITS])
    assert f"{json.loads((tmp_path / 'stats.json').read_text())['cycles']:,}" in summary
    assert json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert "<html" in (tmp_path / "report.html").read_text()


def test_the_tools_and_the_package_have_one_version():
    assert tools.run("accel-run", "--version").stdout == tools.run(*tools.ACCEL, "--version").stdout


def test_the_command_takes_open_sizes_and_writes_to_standard_output(tmp_path):
    (tmp_path / "model.mlir").write_text(unary("tosa.abs", "?x?xf32"))
    printed = tools.run(
        *tools.ACCEL, "run", tmp_path / "model.mlir", "--input-shape=3x16", "--stats=-"
    ).stdout
    assert json.loads(printed)["dram_bytes"] == 2 * 3 * 16 * 4


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        (f"--input={DEMO}/logits.npy", "wrong shape"),
        (f"--input={DEMO}/labels.txt", "labels.txt: not a usable .npy file"),
        ("--target=ref61", "ref61"),
        ("--report=absent/report.html", "absent/report.html"),
        ("--batch=99999999999999999999", "is no size"),
        ("--inptu=x.npy", "--inptu"),
    ],
)
def test_the_command_fails_without_output(tmp_path, option, reason):
    command = [*tools.ACCEL, "run", DEMO / "digits.mlir", "--stats=stats.json", option]
    result = tools.run(*command, status=1, cwd=tmp_path)
    assert reason in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(tmp_path.iterdir())
