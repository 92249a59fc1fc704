"""Programs written by hand in the ISA's text."""

import re

from support.tools import ROOT, run


def sample(page, name):
    """The code block of a page in docs/ whose first line is the comment `// name`."""
    text = (ROOT / "docs" / page).read_text()
    return re.search(rf"```\w+\n(// {re.escape(name)}\n.*?)```", text, re.DOTALL)[1]


def assemble(text, program):
    """Translate `text` into the file `program`, and return that."""
    run("accel-translate", "--isa-to-program", "-o", program, stdin=text)
    return program


def passthrough(*tensors):
    """A program that returns its inputs, each given as a type and a shape."""
    indices = list(range(len(tensors)))
    lines = [f"accel_isa.tensor(type = {type}, shape = {list(shape)})" for type, shape in tensors]
    return f"accel_isa.program(inputs = {indices}, outputs = {indices}) {{ {' '.join(lines)} }}"
