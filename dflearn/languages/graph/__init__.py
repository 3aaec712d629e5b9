"""Def-use graphs with no program, as textbooks set them."""
