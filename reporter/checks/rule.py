"""Rules, and what a check yields about them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from reporter.extensions import load
from reporter.model.base import Ref
from reporter.model.errors import ReporterError, did_you_mean

Severity = Literal["error", "warning"]

RULES: dict[str, "Rule"] = {}
"""Every rule by its id. Making a `Rule` adds it."""

_QUOTE_LENGTH = 120


@dataclass(frozen=True)
class Citation:
    """A place in a source. Without `excerpt`, the report shows the record that was read there."""

    ref: Ref
    excerpt: str | None = None
    is_diff: bool = False


@dataclass(frozen=True)
class Finding:
    """A disagreement or a doubt, in one plain sentence."""

    rule: str
    severity: Severity
    message: str
    citations: tuple[Citation, ...] = ()
    waiver: str | None = None
    """The reason of the waiver that covers it."""
    since: int = 1
    """The first ruleset under which it counts in full."""
    later: bool = False
    """That ruleset is later than the one in force, so it is shown as a warning and fails nothing."""
    from_settings: bool = False
    """The repository's reporter.yaml asks for it, so the bundle alone does not give it."""
    mended: bool = False
    """A later passing run has put it right, so it is shown as history and fails nothing."""

    @property
    def waived(self) -> bool:
        return self.waiver is not None

    @property
    def standing(self) -> str:
        return "waived" if self.waived else self.severity

    @property
    def refs(self) -> list[Ref]:
        return [citation.ref for citation in self.citations]


@dataclass(frozen=True)
class Passed:
    """A rule had something to check, and it was in order."""

    rule: str


Observation = Finding | Passed


def from_settings(observations: Iterable[Observation]) -> Iterator[Observation]:
    return (replace(seen, from_settings=True) if isinstance(seen, Finding) else seen for seen in observations)


@dataclass(frozen=True)
class Rule:
    """What a rule means. The manual's reference and `reporter explain` are made from these."""

    id: str
    severity: Severity
    summary: str
    """A few words on what is wrong when it fires."""
    meaning: str
    cure: str
    since: int = 1
    """The ruleset that introduced it."""
    waivable: bool = True
    release_may_waive: bool = False
    """A release's waiver in reporter.yaml counts, though no other does."""

    @property
    def needs_surroundings(self) -> bool:
        """Whether it compares a bundle with what is around it, which only `reporter check` reads."""
        return self.id.startswith(("repo.", "release."))

    def __post_init__(self) -> None:
        RULES[self.id] = self

    def passed(self) -> Passed:
        return Passed(self.id)

    def broken(
        self,
        message: str,
        *cited: Ref | Citation | None,
        severity: Severity | None = None,
        since: int = 1,
        mended: bool = False,
    ) -> Finding:
        """Give `since` where the rule got sharper: earlier rulesets missed this case, or only warned of it."""
        citations = (Citation(place) if isinstance(place, Ref) else place for place in cited if place)
        places = tuple(dict.fromkeys(citations))
        return Finding(self.id, severity or self.severity, message, places, since=max(since, self.since), mended=mended)

    def expect(
        self, holds: object, otherwise: str, *cited: Ref | Citation | None, severity: Severity | None = None
    ) -> Observation:
        return self.passed() if holds else self.broken(otherwise, *cited, severity=severity)


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Put errors before warnings, and what is waived last."""
    return sorted(findings, key=lambda finding: (finding.waived, finding.severity != "error"))


def all_rules() -> dict[str, Rule]:
    """Give every rule, the integrations' too."""
    load("rules")
    return RULES


def rule_named(name: str) -> Rule:
    if name.lower() not in (rules := all_rules()):
        cure = did_you_mean(name, rules) or "`reporter explain` lists them."
        raise ReporterError(f"There is no rule `{name}`.", cure)
    return rules[name.lower()]


def cut(text: str, width: int, *, tail: int = 0, whole_words: bool = True) -> str:
    """Cut to `width` characters, of which `tail` may come from the end. Only a long word is cut in two."""
    if len(text) <= width:
        return text
    gap = " […] " if tail else "…"
    start, end = width - tail - len(gap), len(text) - tail
    if whole_words:
        start = next((at for at in range(start, start * 2 // 3, -1) if text[at].isspace()), start)
        end = next((at for at in range(end, end + tail // 3) if text[at - 1].isspace()), end)
    return text[:start] + gap + text[end:]


def quote(value: object) -> str:
    """Captured text for use in a message: on one line, bounded, and in backticks, which the report shows as code."""
    text = " ".join(str(value).replace("`", "'").split()) or "(empty)"
    # Stored waivers match on a message's text, so the place of this cut must never move.
    return f"`{cut(text, _QUOTE_LENGTH, whole_words=False)}`"


def first_few(values: Collection[object], most: int = 5, noun: str | None = None) -> str:
    """The first values quoted, and the rest counted: "`a`, `b` and 3 more", or with a noun, "3 more files"."""
    named, rest = ", ".join(map(quote, islice(values, most))), len(values) - most
    if rest <= 0:
        return named
    return f"{named} and {plural(rest, f'more {noun}') if noun else f'{rest:,} more'}"


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def span(seconds: float) -> str:
    """Word a length of time as people say it."""
    seconds = abs(seconds)
    for unit, length in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.1f} s"
