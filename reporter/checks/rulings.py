"""Judges one assertion from the facts that the collector stored for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.checks.rule import first_few, plural, quote
from reporter.checks.selector_words import (
    duration,
    figures,
    instead,
    name_of,
    sought,
    stated_figures,
    tests_sought,
    times,
)
from reporter.model.assertions import DeclaredAssertion, Selector, TestCounts
from reporter.model.resolutions import Chain, Gap, Resolution, Selection, Sighting, TestRun

Status = Literal["holds", "failed", "unproven", "manual"]

_NEEDS = {"command": "a session or that command", "edit": "a session", "event": "an event log"}


@dataclass(frozen=True)
class Ruling:
    status: Status
    why: str = ""
    """A clause. It is left out where the sightings say it all."""
    sightings: Sequence[Sighting] = ()


def ruling_on(assertion: DeclaredAssertion, resolution: Resolution) -> Ruling:
    selections = resolution.selections
    if assertion.manual:
        return Ruling("manual", assertion.manual)
    if len(selections) != max(1, len(assertion.selectors)):
        return Ruling("unproven", "the bundle holds no search for it")
    if assertion.found and assertion.is_quotation:
        return _quoted(assertion.found, selections[0], is_value=assertion.role == "value")
    if assertion.found:
        return _counted(assertion.found, selections[0], assertion.found.count)
    if assertion.never:
        return _counted(assertion.never, selections[0], 0)
    if assertion.tests:
        return _tested(assertion.tests, resolution.test_run, selections[0])
    chain = resolution.chain or Chain()
    if chain.late and chain.links and chain.breaker:
        return _late(chain, assertion.within or 0, selections)
    return _ordered(assertion.selectors, selections, chain)


def _quoted(selector: Selector, found: Selection, *, is_value: bool) -> Ruling:
    """A quotation claims nothing, so it is never false."""
    if not found.count:
        missing = _counted(selector, found, None)
        return Ruling("unproven", missing.why, missing.sightings)
    if is_value and found.count > 1:
        values = first_few([match.value or match.excerpt for match in found.matches])
        why = f"its selector finds different values, among them {values}; narrow it to one"
        return Ruling("unproven", why, found.matches)
    if is_value and found.gap:  # What was lost may have held another value.
        return _lost(found.gap)
    if is_value and not any(match.value for match in found.matches):
        why = "what it finds is empty, or too long for a sentence; narrow it, or make it an excerpt"
        return Ruling("unproven", why, found.matches)
    shown = len(found.matches)
    return Ruling("holds", f"the first {shown} of {found.count:,}" if found.count > shown else "", found.matches)


def _late(chain: Chain, within: float, selections: list[Selection]) -> Ruling:
    assert chain.breaker
    before, after, cited = chain.links[-1], chain.breaker, [*chain.links, chain.breaker]
    if gap := next((selection.gap for selection in selections if selection.gap), None):
        return _lost(gap)
    if not (chain.comparable and before.at and after.at):
        return Ruling("unproven", f"not every step has a time, to hold against {duration(within)}", cited)
    took = duration((after.at - before.at).total_seconds())
    why = f"{name_of(after)} began {took} after {name_of(before)}, not within {duration(within)}"
    return Ruling("failed", why, cited)


def _counted(selector: Selector, found: Selection, wanted: int | None) -> Ruling:
    """`wanted` is the exact number of matches, or None for any number but zero."""
    what = sought(selector)
    if found.count and wanted is None:
        return Ruling("holds", sightings=found.matches[:1])
    if wanted is not None and found.count > wanted:
        due = f", not {times(wanted)}" if wanted else ""
        return Ruling("failed", f"the {what} is there {times(found.count)}{due}", found.matches)
    if found.gap:
        return _lost(found.gap)
    if not found.witnesses:
        return _unwitnessed(selector, found)
    if found.count == wanted:
        caveat = f", though {found.caveat.reason}" if found.caveat else ""
        searched = ", ".join(map(quote, found.witnesses))
        absence = f"there is no {what}" + (f" in {searched}" if selector.subject != "source" else "")
        return Ruling(
            "holds", (f"exactly {plural(wanted, 'match', 'matches')}" if wanted else absence) + caveat, found.matches
        )
    if found.count:
        return Ruling("failed", f"the {what} is there {times(found.count)}, not {times(wanted or 0)}", found.matches)
    return Ruling("failed", f"there is no {what}{instead(found)}", found.instead)


def _lost(gap: Gap) -> Ruling:
    return Ruling("unproven", f"in {quote(gap.ref.source)}, {gap.reason}", [Sighting(ref=gap.ref, excerpt=gap.reason)])


def _unwitnessed(selector: Selector, found: Selection) -> Ruling:
    if selector.subject == "source":
        return Ruling("unproven", f"no source is named {quote(selector.source)}{instead(found)}")
    named = f" named {quote(selector.source)}" if selector.source else ""
    return Ruling("unproven", f"no source{named} holds {_NEEDS[selector.subject]}{instead(found)}", found.instead)


def _ordered(selectors: list[Selector], selections: list[Selection], found: Chain) -> Ruling:
    if len(found.links) >= len(selectors):
        return Ruling("holds", sightings=found.links)
    for selector, selection in zip(selectors, selections, strict=True):
        if not selection.count:
            return _counted(selector, selection, None)
    if gap := next((selection.gap for selection in selections if selection.gap), None):
        return _lost(gap)
    if not found.links or not found.breaker:
        return Ruling("unproven", "the bundle holds no search for it")
    last, cited = name_of(found.links[-1]), [*found.links, found.breaker]
    if not found.comparable:
        return Ruling("unproven", f"no time says whether {name_of(found.breaker)} came after {last}", cited)
    return Ruling("failed", f"no {sought(selectors[len(found.links)])} comes after {last}", cited)


def _tested(wanted: TestCounts, run: TestRun | None, found: Selection) -> Ruling:
    if run is None:
        return _untested(wanted, found)
    stated, summary, subject = stated_figures(wanted), run.summary, tests_sought(wanted)
    due = {"failed": 0, "errors": 0} | stated
    expects_failure = bool(due["failed"] or due["errors"])
    # A runner that counts packages can still show that none failed.
    needs_counts = bool(stated.keys() - {"failed", "errors"}) or expects_failure
    if summary and (summary.counted or not expects_failure):
        compared = due if summary.counted else {"failed": 0, "errors": 0}
        if wrong := {name: count for name, count in compared.items() if getattr(summary, name) != count}:
            seen = figures({name: getattr(summary, name) for name in wrong})
            return Ruling("failed", f"{subject} has {seen}, not {figures(wrong)}", [run])
        if not needs_counts and not summary.passed:
            return Ruling("failed", f"no test passed in {subject}", [run])
    if run.succeeded is False and not expects_failure:
        return Ruling("failed", f"{subject} ended in failure", [run])
    if found.gap:
        return _lost(found.gap)
    if needs_counts and not (summary and summary.counted):
        return Ruling("unproven", f"{subject} printed no count of its tests", [run])
    if not summary and not run.succeeded:
        return Ruling("unproven", f"neither a summary nor an exit code shows how {subject} ended", [run])
    return Ruling("holds", sightings=[run])


def _untested(wanted: TestCounts, found: Selection) -> Ruling:
    if found.gap:
        return _lost(found.gap)
    if wanted.command and found.matches:
        cure = "`test_commands` can name it as one"
        return Ruling("unproven", f"{name_of(found.matches[0])} is not known as a test run; {cure}", found.matches[:1])
    missing = tests_sought(wanted).removeprefix("the last ")
    if not found.witnesses:
        return Ruling("unproven", f"no source could show a {missing}{instead(found)}", found.instead)
    return Ruling("failed", f"there is no {missing}{instead(found)}", found.instead)
