"""The Markdown report: the first screen, the sections that stay open, and then one fold for each other section."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Template

from reporter.checks.verdict import Verdict
from reporter.extensions import defined
from reporter.model.bundle import Bundle
from reporter.render.escape import Markdown
from reporter.render.page import FIRST_FOLDED, Page, Section
from reporter.render.templating import environment

_HEADING = re.compile(r"## ([^:\n]+)(?:: (.*))?\n*")
_ABOVE_THE_FOLDS = "## Evidence"


@cache
def all_sections() -> list[Section]:
    return sorted(defined("report", Section), key=lambda section: section.order)


def render_report(
    bundle: Bundle,
    verdict: Verdict,
    templates: Path | None = None,
    picture: Markdown | None = None,
    title: str | None = None,
) -> str:
    """Render the report of a bundle, which depends on the bundle's content alone."""
    page, jinja = Page(bundle, verdict, picture, title), environment(templates)
    shown, folds = [], []
    for section in all_sections():
        if (variables := section.view(page)) is not None:
            template = jinja.get_template(section.template)
            written = template.render(variables, cite=page.cite, anchor=page.anchor, shows=page.shows).strip()
            if section.order < FIRST_FOLDED:
                shown.append(written)
            else:
                folds.append(_folded(written, jinja.get_template("report/fold.md.j2")))
    return page.link_citations("\n\n".join(filter(None, [*shown, _ABOVE_THE_FOLDS, *folds]))) + "\n"


def _folded(written: str, fold: Template) -> str:
    """Its heading, `## Title` or `## Title: gist`, becomes the fold's summary."""
    heading = _HEADING.match(written)
    if not heading:
        return written
    return fold.render(
        title=Markdown(heading[1]),
        gist=Markdown(heading[2] or ""),
        anchor_id=Markdown("-".join(re.findall("[a-z]+", heading[1].lower()))),
        body=Markdown(written[heading.end() :]),
    ).strip()
