"""Assertions, values and excerpts as the page shows them."""

from collections.abc import Iterator
from dataclasses import dataclass

from reporter.checks.assertions import judgements, quotations
from reporter.checks.case import Case, view
from reporter.checks.rulings import Ruling, Status
from reporter.checks.selector_words import method, sought
from reporter.model.assertions import DeclaredAssertion
from reporter.model.base import Ref
from reporter.model.declarations import NoteLink
from reporter.model.resolutions import Sighting
from reporter.model.session import Command
from reporter.render.escape import Markdown
from reporter.render.excerpts import records_at

_STATUS: dict[Status, tuple[str, str]] = {
    "holds": ("✅", "Holds"),
    "failed": ("❌", "False"),
    "unproven": ("❌", "Unproven"),
    "manual": ("➖", "Not machine-checked"),
}
_LONGEST_INLINE = 110


@dataclass(frozen=True)
class Shown:
    assertion: DeclaredAssertion
    judged: Ruling
    spot: Ref
    """Stands for its own place on the page, so that a sentence can cite it."""
    wholes: list[Ref | Command]
    """What it shows whole, so that the page need not show that again."""

    @property
    def mark(self) -> Markdown:
        return Markdown(_STATUS[self.judged.status][0])

    @property
    def status(self) -> Markdown:
        return Markdown(" ".join(_STATUS[self.judged.status]))

    @property
    def method(self) -> str:
        found = self.assertion.found
        return sought(found) if found and self.assertion.is_quotation else method(self.assertion)

    @property
    def why_says_how(self) -> bool:
        """Tell whether the assertion's ruling repeats its method."""
        return bool(self.assertion.manual or self.assertion.never)

    @property
    def lines(self) -> str:
        """Give all that the assertion found, as one block."""
        prompt = "$ " if self.assertion.found and self.assertion.found.command else ""
        parts = ((seen.label and prompt + seen.label, seen.excerpt) for seen in self.judged.sightings)
        return "\n".join(line for part in parts for line in part if line)

    @staticmethod
    def is_kept(seen: Sighting) -> bool:
        """Whether the bundle has more of that place than the excerpt: a step, and not a part of a file."""
        return bool(seen.label) and seen.label != seen.ref.source

    @staticmethod
    def is_long(excerpt: str) -> bool:
        return "\n" in excerpt or len(excerpt) > _LONGEST_INLINE


@view
def all_shown(case: Case) -> list[Shown]:
    pairs = enumerate([*judgements(case), *quotations(case)])
    return [
        Shown(assertion, ruling, Ref(source="", row=f"assertion {number}"), list(_wholes(case, assertion, ruling)))
        for number, (assertion, ruling) in pairs
    ]


def _wholes(case: Case, assertion: DeclaredAssertion, ruling: Ruling) -> Iterator[Ref | Command]:
    found = assertion.found
    if assertion.role != "excerpt" or ruling.status != "holds" or not found:
        return
    for seen in ruling.sightings:
        if found.subject == "source":
            yield seen.ref
        elif found.command and not (found.at or found.text):
            commands = [record for record in records_at(case, seen.ref) if isinstance(record, Command)]
            if len(commands) == 1:
                yield from (seen.ref, commands[0].ref, commands[0])


def document_spot(link: NoteLink) -> Ref:
    return Ref(source=link.address, row="document")
