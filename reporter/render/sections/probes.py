"""The JSON documents that the manifest added."""

from reporter.render.excerpts import shorten
from reporter.render.page import Page, Section

_SHOWN = 20


def _view(page: Page) -> dict[str, object] | None:
    probes = [(each, shorten(each.text, 40, 10)) for each in page.records.probes[:_SHOWN]]
    return {"probes": probes} if probes else None


SECTION = Section(86, "report/probes.md.j2", _view)
