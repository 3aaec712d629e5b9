"""Criteria against each other: which subsumes which, what one suite covers of each, and which finds more faults."""
