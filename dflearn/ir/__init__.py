"""Typed instructions and their operators: what every language that can be run is lowered to."""
