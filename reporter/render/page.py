"""What the sections of one report share."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from reporter.checks.case import Case
from reporter.checks.verdict import Verdict
from reporter.extensions import Hook
from reporter.model.base import Ref
from reporter.model.bundle import Bundle
from reporter.model.evidence import Records
from reporter.render.escape import Markdown, code
from reporter.render.formats import short_place

# Escaping lets no NUL through, so captured text cannot forge a citation.
_CITATION = re.compile("\0(\\d+)\0")


@dataclass
class Page:
    """A bundle, its verdict, and the links between citations and excerpts."""

    bundle: Bundle
    verdict: Verdict
    picture: Markdown | None = None
    """A drawing of the timeline, where the page can show one."""
    _numbers: dict[Ref, int] = field(default_factory=dict)
    _anchored: set[Ref] = field(default_factory=set)

    @property
    def case(self) -> Case:
        return self.verdict.case

    @property
    def records(self) -> Records:
        return self.verdict.case.records

    def cite(self, ref: Ref | None) -> Markdown:
        """A place in a source. It becomes a link if the page turns out to have an excerpt of it."""
        return Markdown(f"\0{self._number(ref)}\0" if ref else "")

    def anchor(self, *refs: Ref | None) -> Markdown:
        """Mark this spot as the excerpt of these places, unless an earlier one is."""
        new = [ref for ref in dict.fromkeys(refs) if ref and ref not in self._anchored]
        self._anchored.update(new)
        return Markdown("".join(f'<a id="e{self._number(ref)}"></a>' for ref in new))

    def link_citations(self, text: str) -> str:
        refs = list(self._numbers)

        def link(found: re.Match[str]) -> str:
            ref = refs[int(found[1]) - 1]
            label = code(short_place(ref))
            return f"[{label}](#e{found[1]})" if ref in self._anchored else label

        return _CITATION.sub(link, text)

    def _number(self, ref: Ref) -> int:
        return self._numbers.setdefault(ref, len(self._numbers) + 1)


SectionView = Callable[[Page], Mapping[str, object] | None]


@dataclass(frozen=True)
class Section:
    order: int
    template: str
    view: SectionView


def section(order: int, template: str) -> Callable[[SectionView], Section]:
    """Makes a part of the report from a function that gives its template's variables, or None to leave it out."""
    return partial(Section, order, template)


blind_spots = Hook[[Page], str]("report")
"""Sentences on what this evidence cannot show."""
