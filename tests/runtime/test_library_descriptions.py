"""The analyses trust each library function's description, so a new one must be complete."""

import pytest

from dflearn.ir.library import FUNCTIONS
from dflearn.ir.types import Pointer
from dflearn.runtime import library


def test_every_described_function_can_be_run():
    assert library.IMPLEMENTATIONS.keys() == {*FUNCTIONS, "input"}


@pytest.mark.parametrize("name", [name for name, it in FUNCTIONS.items() if isinstance(it.signature.returns, Pointer)])
def test_a_returned_pointer_has_one_origin(name):
    function = FUNCTIONS[name]
    assert [function.allocates, function.returns_first, function.returns_into is not None].count(True) == 1
