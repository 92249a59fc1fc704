"""accel-run reads .npy files as NumPy saves them, and NumPy reads what it writes."""

import io

import numpy as np
import pytest

from support.assembly import assemble, passthrough
from support.tools import run

TYPES = {"i8": "i1", "u8": "u1", "i16": "i2", "u16": "u2", "i32": "i4", "i48": "i8", "i64": "i8"}
TYPES |= {"f16": "f2", "f32": "f4", "bool": "?"}


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def echo(folder, contents, type, shape, status=0):
    """The bytes that come back for a file of `contents`, or the error."""
    program = assemble(passthrough((type, shape)), folder / "echo.accel")
    (folder / "x.npy").write_bytes(contents)
    result = run("accel-run", program, "--input=x.npy", "--output=y.npy", cwd=folder, status=status)
    assert (folder / "y.npy").exists() == (status == 0)
    return result.stderr if status else (folder / "y.npy").read_bytes()


def assert_holds(contents, expected):
    np.testing.assert_array_equal(np.load(io.BytesIO(contents)), expected, strict=True)


@pytest.mark.parametrize("type", TYPES)
def test_each_type_in_either_byte_order_and_layout(tmp_path, type):
    array = (np.arange(24).reshape(2, 3, 4) * 37 % 101).astype(TYPES[type])
    for order in "<>":
        for layout in "CF":
            variant = array.astype(array.dtype.newbyteorder(order), order=layout)
            assert_holds(echo(tmp_path, saved(variant), type, array.shape), array)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("shape", [(), (5,), (1, 2, 1, 3, 2)])
def test_each_header_version_and_rank(tmp_path, version, shape):
    array = np.random.default_rng(0).normal(size=shape).astype(np.float32, order="F")
    assert_holds(echo(tmp_path, saved(array, version), "f32", shape), array)


def test_a_header_from_python_2(tmp_path):
    header = b'{"shape": (2L, 1L), "fortran_order": False, "descr": "|i1"}\n'
    contents = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + b"\1\xff"
    assert_holds(echo(tmp_path, contents, "i8", (2, 1)), np.int8([[1], [-1]]))


def test_bf16_as_ml_dtypes_saves_it(tmp_path):
    bits = np.uint16([0x3F80, 0xC020, 0x7F80])
    contents = saved(bits).replace(b"'<u2'", b"'<V2'")
    assert echo(tmp_path, contents, "bf16", (3,)) == contents


GOOD = saved(np.zeros((2, 3), np.float32))


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "not a .npy file"),
        (b"PK\3\4", "such as .npz"),
        (GOOD[:40], "header is cut short"),
        (GOOD[:-1], "2x3xf32 takes 24 bytes, but the file has 23"),
        (GOOD + b"\0", "but the file has 25"),
        (GOOD.replace(b"NUMPY\1", b"NUMPY\4"), "version 4 is unknown"),
        (GOOD.replace(b"(2, 3), }" + b" " * 18, b"(4611686018427387904, 4), }"), "the file has 24"),
        (GOOD.replace(b"(2, 3)", b"(-2,3)"), "does not describe a plain array"),
        (saved(np.zeros((2, 3))), "float64, which no program takes: convert it with astype; input 0 is 2x"),
        (saved(np.zeros(2, "i1,f4")), "does not describe a plain array"),
        (saved(np.array([None])), "the NumPy type '|O'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(tmp_path, contents, message):
    error = echo(tmp_path, contents, "f32", (2, 3), status=1)
    assert "x.npy: " in error
    assert message in error
