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
    """Build the section of the messages that are quoted only in part elsewhere."""
    cited, closing = [record for record in page.owed() if isinstance(record, Statement)], closing_message(page.records)
    if not cited:
        return None
    places = {id(entry.record): index for index, entry in enumerate(timeline(page.case))}
    cited.sort(key=lambda record: places.get(id(record), len(places)))
    labels = ("The closing message" if said is closing else _SPEAKERS.get(said.speaker, "Said") for said in cited)
    texts = (said.text if said is closing or said.speaker == "user" else shorten(said.text) for said in cited)
    marks = (refutation(page.case, message) for message in cited)
    return {"messages": list(zip(labels, cited, texts, marks, strict=True))}


@section(94, "report/cited.md.j2")
def cited_section(page: Page) -> dict[str, object] | None:
    found = (
        excerpt(page.case, Citation(owed)) if isinstance(owed, Ref) else excerpt_of_step(owed) for owed in page.owed()
    )
    excerpts = [shown for shown in found if shown.text]
    return {"excerpts": excerpts} if excerpts else None
