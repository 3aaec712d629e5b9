"""Decides which goals some test can meet, and generates suites. docs/solver.md explains the method."""
