"""The benchmark's tables, and how they replace those of its page."""

import pytest

from bench import page
from bench.process import BenchError


def test_only_ratios_get_a_geometric_mean():
    text = page.table(
        "Net", [page.milliseconds("Time"), page.ratio("Gain")], {"a": [0.0012, 2], "b": [1.5, 8]}
    )
    assert text.splitlines() == [
        "| Net | Time, ms | Gain |",
        "| --- | ---: | ---: |",
        "| a | 1.20 | 2.000 |",
        "| b | 1,500 | 8.000 |",
        "| **Geometric mean** |  | **4.000** |",
    ]


def test_a_rewrite_changes_only_what_lies_between_its_markers(tmp_path):
    path = tmp_path / "page.md"
    other = "<!-- a-b -->\nkept\n<!-- /a-b -->\n"
    path.write_text(f"{other}<!-- a -->\nold\n<!-- /a -->\nend\n")
    page.rewrite(path, [("a", r"new \1")])
    assert path.read_text() == f"{other}<!-- a -->\n\nnew \\1\n\n<!-- /a -->\nend\n"


def test_missing_markers_leave_the_page_as_it_is(tmp_path):
    path = tmp_path / "page.md"
    path.write_text("<!-- a -->\n<!-- /a -->\n")
    with pytest.raises(BenchError, match="lacks the markers <!-- b -->"):
        page.rewrite(path, [("a", "new"), ("b", "new")])
    assert path.read_text() == "<!-- a -->\n<!-- /a -->\n"


def test_a_lower_bound_stays_one_in_a_ratio_and_in_a_mean():
    text = page.table("Net", [page.ratio("Gain")], {"a": [page.AtLeast(30) / 2], "b": [60]})
    assert text.splitlines()[2:] == ["| a | ≥ 15.0 |", "| b | 60.0 |", "| **Geometric mean** | **≥ 30.0** |"]
