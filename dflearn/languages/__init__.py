"""The languages that dflearn reads."""
