"""Renders self-contained HTML pages, which load nothing and run no script."""

from datetime import date, datetime
from operator import attrgetter
from typing import Any

from more_itertools import map_reduce


def render_standalone_page(template: str, **context: Any) -> str:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters["timestamp"] = lambda seconds: f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"
    templates.filters["group_in_order"] = lambda items, name: map_reduce(items, attrgetter(name)).values()
    return templates.get_template(f"{template}.html").render(context, today=date.today())
