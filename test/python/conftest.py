import os
import sys
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")


def pytest_configure():
    """Put the package of the build tree on the path, here and in the processes that tests start."""
    from support.tools import BUILD

    sys.path.insert(0, str(BUILD / "python"))
    os.environ["PYTHONPATH"] = str(BUILD / "python")


def pytest_addoption(parser):
    parser.addoption("--large", action="store_true", help="also run the tests that are marked large")
    parser.addoption("--models", type=Path, metavar="FOLDER", help="also try its .tflite and .onnx files")


def pytest_runtest_setup(item):
    if item.get_closest_marker("large") and not item.config.getoption("--large"):
        pytest.skip("needs --large")
