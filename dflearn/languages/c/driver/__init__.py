"""Writes a suite as one C file that gcc compiles and runs."""
