"""What the author adds to a report: errata, notes and assertions."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from reporter.checks.assertions import Ruling, Status, judgements
from reporter.checks.case import Case, view
from reporter.checks.rule import plural
from reporter.checks.selector_words import method
from reporter.model.assertions import Assertion
from reporter.render.escape import Markdown
from reporter.render.page import Page, section

_STATUS: dict[Status, Markdown] = {
    "holds": Markdown("✅ Holds"),
    "failed": Markdown("❌ False"),
    "unproven": Markdown("❌ Unproven"),
    "manual": Markdown("➖ Not machine-checked"),
}
_TALLIED: dict[Status, tuple[str, str]] = {
    "failed": ("is false", "are false"),
    "unproven": ("is unproven", "are unproven"),
    "holds": ("holds", "hold"),
    "manual": ("is not machine-checked", "are not machine-checked"),
}
_LONGEST_INLINE = 110


@dataclass(frozen=True)
class Shown:
    """An assertion as the page shows it."""

    assertion: Assertion
    judged: Ruling

    @property
    def status(self) -> Markdown:
        return _STATUS[self.judged.status]

    @property
    def method(self) -> str:
        return method(self.assertion)

    @staticmethod
    def is_long(excerpt: str) -> bool:
        return "\n" in excerpt or len(excerpt) > _LONGEST_INLINE


@view
def _shown(case: Case) -> list[Shown]:
    return [Shown(*each) for each in judgements(case)]


@view
def _note_parts(case: Case) -> list[Markdown | Shown]:
    declared = case.declarations
    if not declared.notes:
        return []
    # Loading the Markdown parser takes 25 ms, and most bundles have no notes.
    from reporter.render.notes_markdown import note_parts

    by_id = {each.assertion.id: each for each in _shown(case) if each.assertion.id}
    parts = note_parts(declared.notes.text, by_id, ("Notes", declared.title or ""))
    return [part if isinstance(part, Markdown) else by_id[part.id] for part in parts]


@section(5, "report/errata.md.j2")
def errata_section(page: Page) -> Mapping[str, object] | None:
    errata = page.bundle.declarations.errata
    return {"errata": errata} if errata else None


@section(20, "report/notes.md.j2")
def notes_section(page: Page) -> Mapping[str, object] | None:
    parts = _note_parts(page.case)
    return {"parts": parts, "notes": page.bundle.declarations.notes} if parts else None


@section(30, "report/assertions.md.j2")
def assertions_section(page: Page) -> Mapping[str, object] | None:
    every = _shown(page.case)
    if not every:
        return None
    placed = {id(part) for part in _note_parts(page.case)}
    counts = Counter(each.judged.status for each in every)
    return {
        "every": every,
        "unplaced": [each for each in every if id(each) not in placed],
        "tally": ", ".join(plural(counts[status], *words) for status, words in _TALLIED.items() if counts[status]),
    }
