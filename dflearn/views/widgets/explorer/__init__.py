"""The explorer: source, graph and goals side by side, lit up by tests."""

from dflearn.views.widgets.explorer.widget import Explorer

__all__ = ["Explorer"]
