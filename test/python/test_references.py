"""The tests' two references, NumPy and stock MLIR, agree with each other."""

import numpy as np
import pytest

import zoo
from support import stock
from support.models import assert_outputs, zoo_model
from zoo import floor


@pytest.mark.parametrize("form", zoo.FORMS)
def test_stock_mlir_gives_the_expected_outputs(form):
    model = zoo_model("groups_with_shared_producer", form)
    assert_outputs(stock.run(model.path, model.inputs), model.expected)


def test_one_changed_bit_fails():
    expected = zoo_model("groups_of_12").expected[0]
    changed = expected.copy()
    changed.flat[-1] ^= np.int8(1)
    with pytest.raises(AssertionError):
        assert_outputs([changed], [expected])


def test_the_floor_counts_the_published_work_of_resnet50():
    assert floor.total(zoo.GRAPHS["resnet50"]).macs == 4_089_184_256
