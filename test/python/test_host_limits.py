"""A program's host segment cannot exhaust the stack or the memory of the process that runs it."""

import json

import numpy as np
import pytest

from support import tools

pytestmark = pytest.mark.unsanitized

T = "tensor<1xi32>"
DEEP = 100_000


def segment(body="", ahead=""):
    result = "%y" if "%y" in body else "%x"
    return f"{ahead}\nfunc.func @main(%x: {T}) -> {T} {{\n{body}\nreturn {result} : {T}\n}}"


def run_in_2_gb(folder, source, status):
    """Run a program whose one host call is `source` on [3], and give its errors."""
    tensor = "accel_isa.tensor(type = i32, shape = [1])"
    quoted = json.dumps(source).replace("\\r", "\\0D")
    call = f"accel_isa.host_call(source = {quoted}, inputs = [0], outputs = [1])"
    text = (
        f"accel_isa.program(inputs = [0], outputs = [1]) {{ {tensor} {tensor} accel_isa.phase {{ {call} }} }}"
    )
    tools.run("accel-translate", "--isa-to-program", "-", "-o", folder / "p.accel", stdin=text)
    np.save(folder / "x.npy", np.array([3], "int32"))
    command = ["accel-run", "p.accel", "--input=x.npy", "--output=y.npy"]
    errors = tools.run("prlimit", f"--as={2 * 10**9}", *command, status=status, cwd=folder).stderr
    assert (folder / "y.npy").exists() == (status == 0)
    return errors


def branches(depth):
    """%y is %x, at the bottom of `depth` branches."""
    body = f"%c0 = arith.constant 0 : index\n%n = tensor.extract %x[%c0] : {T}\n"
    body += "%c = arith.trunci %n : i32 to i1\n"
    body += "".join(f"%y{i or ''} = scf.if %c -> {T} {{\n" for i in range(depth)) + f"%y{depth} = tosa.abs %x"
    body += f" : ({T}) -> {T}\n"
    return body + "".join(
        f"scf.yield %y{i} : {T} }} else {{ scf.yield %x : {T} }}\n" for i in range(depth, 0, -1)
    )


def element_of(definition, size):
    """%y is element %x of %big, which `definition` gives."""
    return f"""%big = {definition}
      %c0 = arith.constant 0 : index
      %n = tensor.extract %x[%c0] : {T}
      %i = arith.index_cast %n : i32 to index
      %changed = tensor.insert %n into %big[%c0] : tensor<{size}xi32>
      %value = tensor.extract %changed[%i] : tensor<{size}xi32>
      %y = tensor.from_elements %value : {T}"""


def many_loops(count):
    """Each loop is over an operand of its own."""
    loops = ", ".join(f"d{i}" for i in range(count))
    maps = ", ".join(f"affine_map<({loops}) -> (d{i})>" for i in [*range(count), 0])
    kinds = json.dumps(["parallel"] * count)
    return f"""%y = linalg.generic {{indexing_maps = [{maps}], iterator_types = {kinds}}}
      ins({", ".join(["%x"] * count)} : {", ".join([T] * count)}) outs(%x : {T}) {{
      ^bb0({", ".join(f"%e{i}: i32" for i in range(count + 1))}):
        linalg.yield %e0 : i32
      }} -> {T}"""


PADDED_CONV = f"""
  %zero = arith.constant dense<0> : tensor<1xi8>
  %a = arith.constant dense<1> : tensor<1x1x1x1xi8>
  %sums = tosa.conv2d %a, %a, %x, %zero, %zero {{acc_type = i32, dilation = array<i64: 1, 1>,
      pad = array<i64: 0, 200000, 0, 200000>, stride = array<i64: 200000, 200000>}}
      : (tensor<1x1x1x1xi8>, tensor<1x1x1x1xi8>, {T}, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x1xi32>
  %c0 = arith.constant 0 : index
  %value = tensor.extract %sums[%c0, %c0, %c0, %c0] : tensor<1x2x2x1xi32>
  %y = tensor.from_elements %value : {T}"""
NESTS = "nests more than 200 deep"
PAST_A_LIMIT = {
    "brackets": (segment(ahead="#a = " + "[" * DEEP), NESTS),
    "regions": (segment(branches(200)), NESTS),
    "brackets among comparisons": (segment(ahead="#a = " + "[affine_set<(i) : (i >= 0)>, " * DEEP), NESTS),
    "brackets after a comment": (segment(ahead="// \r#a = " + "[" * DEEP), NESTS),
    "brackets in what is no comment": (
        segment(ahead="#a = [#arith.fastmath< // >, " + "[" * DEEP + "\nnone>]"),
        "a comment within a dialect's attribute or type",
    ),
    "signs": (segment(ahead="#a = affine_map<(i) -> (" + "- " * DEEP + "i)>"), NESTS),
    "remainders": (segment(ahead="#a = affine_map<(i)[s] -> (i" + " mod s" * DEEP + ")>"), NESTS),
    "aliases": (
        segment(ahead="#a0 = 1\n" + "".join(f"#a{i + 1} = [#a{i}]\n" for i in range(DEEP))),
        "with its aliases, the text nests more than 2000 deep",
    ),
    "rank": (segment(f"%a = tensor.empty() : tensor<{'1x' * 33}i8>"), "limit of 32 axes"),
    "loops": (segment(many_loops(65)), "limit of 64 loops"),
    "ops": (segment("%a = arith.constant true\n" + 'cf.assert %a, ""\n' * 100_000), "limit of 100000 ops"),
    "tensors": (
        segment("".join(f"%a{i} = arith.constant dense<{i}> : tensor<{2**30}xi32>\n" for i in range(3))),
        "limit of 8 GiB",
    ),
    "buffers that the lowering adds": (segment(PADDED_CONV), "limit of 8 GiB"),
    "the process's memory": (
        segment(element_of(f"arith.constant dense<7> : tensor<{2**29}xi32>", 2**29)),
        "out of memory in a host segment",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_limit_is_named_within_2_gb(tmp_path, name):
    source, message = PAST_A_LIMIT[name]
    assert message in run_in_2_gb(tmp_path, source, status=1)


@pytest.mark.parametrize(
    ("body", "expected"),
    [(branches(190), 3), (element_of(f"arith.constant dense<7> : tensor<{2**24}xi32>", 2**24), 7)],
    ids=["deep", "large"],
)
def test_a_segment_within_the_limits_runs(tmp_path, body, expected):
    run_in_2_gb(tmp_path, segment(body), status=0)
    assert np.load(tmp_path / "y.npy").tolist() == [expected]
