"""What the author adds to a report: errata, the summary, notes, assertions, values and linked documents."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from reporter.checks.rule import plural
from reporter.checks.rulings import Status
from reporter.render.escape import Markdown
from reporter.render.page import Page, openings, section
from reporter.render.shown_assertions import Shown, all_shown, document_spot

_SUMMARY = "**The author:**"
_OPENS_A_BLOCK = re.compile(r"[-#>|]|```|<pre>|\d+\. ")
_TALLIED: dict[Status, tuple[str, str]] = {
    "failed": ("is false", "are false"),
    "unproven": ("is unproven", "are unproven"),
    "holds": ("holds", "hold"),
    "manual": ("is not machine-checked", "are not machine-checked"),
}


def _written(page: Page, prose: str, *, places: bool) -> list[Markdown | Shown]:
    # Loading the Markdown parser takes 25 ms, and most bundles have no notes.
    from reporter.render.note_references import PageReferences
    from reporter.render.notes_markdown import note_parts

    references = PageReferences(page, places=places)
    parts = note_parts(prose, references, ("Notes", page.case.declarations.title or ""))
    return [part if isinstance(part, Markdown) else references.named[part.id] for part in parts]


@openings
def summary(page: Page) -> Iterator[Markdown]:
    if written := page.case.declarations.summary:
        # The label keeps the author's words apart from the verdict above them.
        blocks = [block for block in _written(page, written.text, places=False) if isinstance(block, Markdown)]
        is_plain = blocks and not _OPENS_A_BLOCK.match(blocks[0])
        yield Markdown(f"{_SUMMARY} {blocks.pop(0)}" if is_plain else _SUMMARY)
        yield from blocks


@section(5, "report/errata.md.j2")
def errata_section(page: Page) -> Mapping[str, object] | None:
    errata = page.bundle.declarations.errata
    return {"errata": errata} if errata else None


@section(20, "report/notes.md.j2")
def notes_section(page: Page) -> Mapping[str, object] | None:
    declared = page.case.declarations
    parts = _written(page, declared.notes.text, places=True) if declared.notes else []
    quotes = any(assertion.id for assertion in declared.assertions)
    variables = {"parts": parts, "notes": declared.notes, "quotes": quotes, "has_images": bool(declared.images)}
    return variables if parts else None


@section(45, "report/assertions.md.j2")
def assertions_section(page: Page) -> Mapping[str, object] | None:
    every = [shown for shown in all_shown(page.case) if not shown.assertion.is_quotation]
    counts = Counter(shown.judged.status for shown in every)
    variables = {
        "placed": [shown for shown in every if page.shows(shown.spot)],
        "unplaced": [shown for shown in every if not page.shows(shown.spot)],
        "tally": ", ".join(plural(counts[status], *words) for status, words in _TALLIED.items() if counts[status]),
    }
    return variables if every else None


@section(46, "report/values.md.j2")
def values_section(page: Page) -> Mapping[str, object] | None:
    """Build the section of the values and excerpts that the notes do not place."""
    values = [shown for shown in all_shown(page.case) if shown.assertion.is_quotation and not page.shows(shown.spot)]
    return {"values": values} if values else None


@section(47, "report/documents.md.j2")
def documents_section(page: Page) -> Mapping[str, object] | None:
    documents = [(link, document_spot(link)) for link in page.case.declarations.links if link.text is not None]
    return {"documents": documents} if documents else None
