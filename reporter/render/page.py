"""What the sections of one report share."""

import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial

from reporter.checks.case import Case
from reporter.checks.verdict import Verdict
from reporter.extensions import Hook
from reporter.model.base import Ref
from reporter.model.bundle import Bundle
from reporter.model.evidence import Records
from reporter.model.session import Step
from reporter.render.escape import Markdown, code, text
from reporter.render.formats import short_place

Target = Ref | Step
"""A place in a source, or one step: in format 1 the steps of one line share their place."""

FIRST_FOLDED = 40
"""Sections from this number on are folded."""

# Escaping lets no NUL through, so captured text cannot forge a citation.
_CITATION = re.compile("\0(\\d+)\0")


@dataclass
class Page:
    """A bundle, its verdict, and the links between citations and excerpts."""

    bundle: Bundle
    verdict: Verdict
    picture: Markdown | None = None
    """A drawing of the timeline, where the page can show one."""
    title: str | None = None
    _citations: list[tuple[Target, Markdown | None]] = field(default_factory=list)
    _anchors: dict[Hashable, int] = field(default_factory=dict)
    _spots: int = 0

    @property
    def case(self) -> Case:
        return self.verdict.case

    @property
    def records(self) -> Records:
        return self.verdict.case.records

    def cite(self, target: Target | None, label: object = None) -> Markdown:
        """Link to where the page shows this. Without a label the link is named by its place."""
        if target is None:
            return text(label or "")
        self._citations.append((target, None if label is None else text(label)))
        return Markdown(f"\0{len(self._citations) - 1}\0")

    def anchor(self, *targets: Target | None) -> Markdown:
        """Mark this spot as the one that shows them, unless an earlier one does."""
        new = [_key(target) for target in targets if target and not self.shows(target)]
        if not new:
            return Markdown("")
        self._spots += 1
        self._anchors |= dict.fromkeys(new, self._spots)
        return Markdown(f'<a id="e{self._spots}"></a>')

    def shows(self, target: Target) -> bool:
        return _key(target) in self._anchors

    def owed(self) -> list[Target]:
        """List what has been cited so far and is not shown yet."""
        return list({_key(target): target for target, _ in self._citations if not self.shows(target)}.values())

    def link_citations(self, written: str) -> str:
        def link(found: re.Match[str]) -> str:
            target, label = self._citations[int(found[1])]
            label = label or code(short_place(target if isinstance(target, Ref) else target.ref))
            return f"[{label}](#e{self._anchors[_key(target)]})" if self.shows(target) else label

        return _CITATION.sub(link, written)


def _key(target: Target) -> Hashable:
    return target if isinstance(target, Ref) else id(target)


SectionView = Callable[[Page], Mapping[str, object] | None]


@dataclass(frozen=True)
class Section:
    order: int
    template: str
    view: SectionView


def section(order: int, template: str) -> Callable[[SectionView], Section]:
    """Makes a part of the report from a function that gives its template's variables, or None to leave it out."""
    return partial(Section, order, template)


openings = Hook[[Page], Markdown]("report")
"""Paragraphs that stand right under the headline."""
blind_spots = Hook[[Page], str]("report")
"""Sentences on what this evidence cannot show."""
