"""Runs the samples of the README and of the pages under docs/."""

import re
import sys

from . import tools


def blocks(page, language, heading=None):
    """The fenced blocks of that language in `page`, a path from the project's root, or in one section."""
    text = (tools.ROOT / page).read_text()
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    found = re.findall(rf"^```{language}\n(.*?)^```$", text, re.M | re.S)
    assert found, f"{page} has no such sample"
    return found


def stage(folder):
    """Make `folder` look like the project's root, so that what the samples write lands there."""
    for name in ("docs", "test", "tools"):
        (folder / name).symlink_to(tools.ROOT / name)
    (folder / "build").symlink_to(tools.BUILD)
    return folder


def run_shell(samples, folder):
    """Run shell samples as one script, and return what they print."""
    return tools.run("bash", "-euo", "pipefail", "-c", "\n".join(samples), cwd=folder).stdout


def run_python(samples, folder):
    """Run Python samples as one script, and return what they print."""
    (folder / "samples.py").write_text("\n".join(samples))
    return tools.run(sys.executable, "samples.py", cwd=folder).stdout
