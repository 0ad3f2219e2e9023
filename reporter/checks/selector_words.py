"""Selectors, and what they met, in words."""

import json

from reporter.checks.rule import quote
from reporter.model.assertions import Assertion, Selector, TestCounts
from reporter.model.resolutions import Miss, Selection, Sighting

FIGURES = ("passed", "failed", "errors", "skipped", "total")

_NOUNS = {"command": "command", "edit": "edit of", "event": "event", "source": "source"}


def method(assertion: Assertion) -> str:
    """Say how an assertion is checked, as a phrase."""
    if assertion.found:
        count = assertion.found.count
        return f"found{'' if count is None else f' exactly {times(count)}'}: {sought(assertion.found)}"
    if assertion.never:
        return f"never: {sought(assertion.never)}"
    if assertion.order:
        pace = f", each within {duration(assertion.within)}" if assertion.within else ""
        return f"in order{pace}: " + ", then ".join(map(sought, assertion.order))
    if assertion.tests:
        return f"{tests_sought(assertion.tests)}: {figures(stated_figures(assertion.tests)) or 'it passes'}"
    return "by a person"


def sought(selector: Selector) -> str:
    """Say what is sought, as a noun phrase without its article: "command `make` with exit code 0"."""
    subject = selector.subject
    words = f"{_NOUNS[subject]} {quote(getattr(selector, subject))}"
    if selector.task:
        words += f" of task {quote(selector.task)}"
    if selector.source and subject != "source":
        words += f" in {quote(selector.source)}"
    conditions = [
        f"exit code {selector.exit}" if selector.exit is not None else "",
        f"the text {quote(selector.text)}" if selector.text is not None else "",
        _value_sought(selector),
    ]
    return f"{words} with {' and '.join(filter(None, conditions))}" if any(conditions) else words


def _value_sought(selector: Selector) -> str:
    limits = (("at least", selector.at_least), ("at most", selector.at_most))
    bounds = [f"{words} {limit:,.15g}" for words, limit in limits if limit is not None]
    if not selector.at:
        return f"a number there of {' and '.join(bounds)}" if bounds else ""
    tests = [f"equal to {_json(selector.equals)}"] * selector.compares
    tests += [f"containing {_json(selector.contains)}"] * selector.has_subset + bounds
    tests += [f"matching {quote(selector.matches)}"] * (selector.matches is not None)
    return f"{quote(selector.at)} {' and '.join(tests)}" if tests else f"a value at {quote(selector.at)}"


def _json(value: object) -> str:
    return quote(json.dumps(value, ensure_ascii=False, sort_keys=True))


def duration(seconds: float) -> str:
    """Word a duration exactly, since it stands beside a bound."""
    return f"{round(seconds, 3):,.15g} s"


def tests_sought(wanted: TestCounts) -> str:
    words = f"the last test run of {quote(wanted.command)}" if wanted.command else "the last test run"
    return f"{words} in {quote(wanted.source)}" if wanted.source else words


def stated_figures(wanted: TestCounts) -> dict[str, int]:
    return {name: count for name in FIGURES if (count := getattr(wanted, name)) is not None}


def figures(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {'in all' if name == 'total' else name}" for name, count in counts.items())


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def name_of(sighting: Sighting) -> str:
    return quote(sighting.label or sighting.ref.source)


def instead(selection: Selection) -> str:
    """Say what came nearest, as a clause to put after a semicolon."""
    return f"; {_missed(selection.instead[0])}" if selection.instead else ""


def _missed(miss: Miss) -> str:
    name = name_of(miss)
    exit_code = "no recorded exit code" if miss.exit_code is None else f"exit code {miss.exit_code}"
    return {
        "name": f"the nearest is {name}",
        "task": f"the nearest is {name}",
        "refused": f"{name} was refused and did not run",
        "exit": f"{name} has {exit_code}",
        "text": f"{name} does not have that text",
        "at": f"{name} has nothing at that path",
        "value": f"{name} has {quote(miss.excerpt) if miss.excerpt else 'another value'}",
    }[miss.failed]
