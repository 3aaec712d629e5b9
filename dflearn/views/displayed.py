"""Results that display themselves: as HTML in a notebook, and as text anywhere else."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar, overload

from dflearn.views import text
from dflearn.views.document import Document

T = TypeVar("T")


class Displayed:
    def _document(self) -> Document:
        raise NotImplementedError

    def __repr__(self) -> str:
        return text.printed(self._document())

    def _repr_html_(self) -> str:
        from dflearn.views import html

        return html.printed(self._document())


class Table(Displayed, Sequence[T], Generic[T]):
    """A list that displays as a table."""

    def __init__(self, items: Sequence[T], view: Callable[[], Document]) -> None:
        self._items = list(items)
        self._shown = view

    def _document(self) -> Document:
        return self._shown()

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        return self._items[index]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == list(other)
