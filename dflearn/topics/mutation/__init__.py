"""Faulty versions of a program, and which tests tell them from it."""
