"""The JSON documents that the manifest added."""

from reporter.render.excerpts import shorten
from reporter.render.page import Page, section

_SHOWN = 20


@section(86, "report/probes.md.j2")
def probes_section(page: Page) -> dict[str, object] | None:
    probes = [
        (probe, shorten(probe.text, 40, 10)) for probe in page.records.probes[:_SHOWN] if not page.shows(probe.ref)
    ]
    return {"probes": probes} if probes else None
