"""A test suite in forms that work without dflearn: a table, a C test driver, and a Test-Comp zip."""

from dflearn.export.competition import coverage_property, to_test_comp
from dflearn.export.driver import to_c_driver
from dflearn.export.own_layout import in_own_layout
from dflearn.export.table import to_csv

__all__ = ["coverage_property", "in_own_layout", "to_c_driver", "to_csv", "to_test_comp"]
