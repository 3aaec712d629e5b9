"""The query widget: an FQL query, the edges that its filters select, and its goals with a test for each."""

from dflearn.views.widgets.query.widget import QueryWidget

__all__ = ["QueryWidget"]
