"""Pages from the files in templates/. Whatever is filled in stays text."""

from __future__ import annotations

from base64 import b64encode
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from planner.views.tables import Best
from planner.wording.phrases import counted, printable


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("planner.views"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) in (str, Best) else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(counted=counted, image=_as_image)
    environment.tests["best"] = lambda cell: isinstance(cell, Best)
    return environment


def _as_image(svg: str) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
