"""Tests as sequences of calls, generated at random with feedback from their runs."""
