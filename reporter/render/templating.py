"""The Jinja environment. Escaping is its default, so a template cannot forget."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reporter.checks.rule import first_few, plural
from reporter.extensions import integrations
from reporter.render import escape, formats, wording

TEMPLATES = Path(str(files("reporter.templates")))


@cache
def environment(overrides: Path | None = None) -> Environment:
    """Make the environment that finds templates by name, in `overrides` first."""
    theirs = [str(files(package) / "templates") for package in integrations()]
    jinja = Environment(
        loader=FileSystemLoader([*filter(None, [overrides]), TEMPLATES, *theirs]),
        undefined=StrictUndefined,
        finalize=lambda value: "" if value is None else escape.text(value),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    jinja.filters.update(
        code=escape.code,
        prose=escape.prose,
        quotation=escape.quotation,
        block=escape.block,
        ready=lambda written: escape.Markdown(written.strip()),
        html=escape.html,
        clock=formats.clock,
        second=formats.second,
        as_title=escape.title,
        moment=formats.moment,
        figure=formats.figure,
        codes=formats.codes,
        cut=escape.one_line,
        first_few=lambda values, most: escape.prose(first_few(values, most)),
        short_place=lambda ref: escape.code(formats.short_place(ref)),
        sentence_case=wording.capitalised,
        plural=plural,
    )
    jinja.globals.update(
        marks=wording.MARKS,
        series=formats.series,
        line_counts=formats.line_counts,
        line_of=formats.line_of,
    )
    return jinja
