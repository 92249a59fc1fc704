import pytest

from support import tools


@pytest.mark.unsanitized
def test_the_reference_pages_are_current(tmp_path):
    folder = tools.ROOT / "docs/reference"
    tools.run(folder / "generate", tmp_path)
    for name in ("ops.md", "passes.md"):
        assert (folder / name).read_text() == (tmp_path / name).read_text(), "run docs/reference/generate"
