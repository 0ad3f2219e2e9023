"""The Markdown report: its sections, in order."""

from functools import cache
from pathlib import Path

from reporter.checks.verdict import Verdict
from reporter.extensions import defined
from reporter.model.bundle import Bundle
from reporter.render.escape import Markdown
from reporter.render.page import Page, Section
from reporter.render.templating import environment


@cache
def all_sections() -> list[Section]:
    return sorted(defined("report", Section), key=lambda each: each.order)


def render_report(
    bundle: Bundle, verdict: Verdict, templates: Path | None = None, picture: Markdown | None = None
) -> str:
    """The report of a bundle. It depends on the bundle's content alone."""
    page, jinja = Page(bundle, verdict, picture), environment(templates)
    parts = [
        jinja.get_template(section.template).render(variables, cite=page.cite, anchor=page.anchor).strip()
        for section in all_sections()
        if (variables := section.view(page)) is not None
    ]
    return page.link_citations("\n\n".join(parts)) + "\n"
