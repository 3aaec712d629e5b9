"""Criteria against each other: which subsumes which, what one suite covers of each, and which finds more faults."""

USUAL = ("all-nodes", "all-edges", "all-uses")
"""The criteria that are compared by default: statement, branch and def-use coverage."""
SUITES, POOL = 100, 200
"""By default: the adequate suites for each criterion, and the random tests in the pool."""
