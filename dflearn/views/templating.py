"""Templates. Whatever goes into one of this package's is escaped."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from dflearn.views.words import printable

if TYPE_CHECKING:
    import jinja2


def filled(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "jinja2.Environment":
    return environment("dflearn.views", {"printable": printable}, autoescape=True)


def environment(package: str, filters: dict[str, Callable[..., object]], **options: Any) -> "jinja2.Environment":
    """For the `templates` folder of `package`."""
    import jinja2

    made = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        **options,
    )
    made.filters.update(filters)
    return made
