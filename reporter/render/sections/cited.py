"""The messages and other records that the page cites and has not shown, so that every citation leads somewhere."""

from reporter.checks.rule import Citation
from reporter.model.base import Ref
from reporter.model.session import Statement
from reporter.render.conversation import closing_message
from reporter.render.excerpts import excerpt, excerpt_of_step, shorten
from reporter.render.page import Page, section
from reporter.render.timeline import refutation, timeline

_SPEAKERS = {"user": "Asked", "hook": "Sent back by a hook", "envelope": "The envelope's final text"}


@section(55, "report/messages.md.j2")
def messages_section(page: Page) -> dict[str, object] | None:
    """Those that are quoted only in part."""
    cited, closing = [each for each in page.owed() if isinstance(each, Statement)], closing_message(page.records)
    if not cited:
        return None
    places = {id(each.record): index for index, each in enumerate(timeline(page.case))}
    cited.sort(key=lambda each: places.get(id(each), len(places)))
    labels = ("The closing message" if each is closing else _SPEAKERS.get(each.speaker, "Said") for each in cited)
    texts = (each.text if each is closing or each.speaker == "user" else shorten(each.text) for each in cited)
    marks = (refutation(page.case, message) for message in cited)
    return {"messages": list(zip(labels, cited, texts, marks, strict=True))}


@section(94, "report/cited.md.j2")
def cited_section(page: Page) -> dict[str, object] | None:
    found = (
        excerpt(page.case, Citation(each)) if isinstance(each, Ref) else excerpt_of_step(each) for each in page.owed()
    )
    excerpts = [each for each in found if each.text]
    return {"excerpts": excerpts} if excerpts else None
