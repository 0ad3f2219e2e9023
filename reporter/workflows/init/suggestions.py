"""Assertions that a run's evidence suggests. They are made from redacted records, so they can be committed."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from reporter.extensions import Hook
from reporter.model.assertions import Assertion, Found, TestCounts
from reporter.model.evidence import Records
from reporter.model.session import Command
from reporter.model.verification import TestSummary, Verification
from reporter.render.excerpts import relative_path

_OF_EACH_KIND = 4
_LONGEST_GLOB = 100
# What redaction or a cut replaced, and the signs that a glob would act on.
_NOT_LITERAL = re.compile(r"(?:<[\w.-]+>|[~*?\[\]…]|[^\x20-\U0010ffff])+")
_SHOWN_PARTS = 3


suggestions = Hook[[Records], Iterator[Assertion]]("suggestions")
"""One series of candidates for each kind of assertion, the best first."""


def suggest(records: Records) -> list[Assertion]:
    """Candidates. The caller resolves them, and keeps those that hold."""
    own = (_tests(records), _other_verifications(records), _edits(records))
    kinds = (*own, *suggestions.ask(records), _hook_exports(records))
    found = chain.from_iterable(islice(kind, _OF_EACH_KIND) for kind in kinds)
    return list({assertion.says: assertion for assertion in found}.values())


def as_glob(text: str) -> str:
    if len(text) > _LONGEST_GLOB:
        text = text[:_LONGEST_GLOB].rpartition(" ")[0] + "…"
    return _NOT_LITERAL.sub("*", text) or "*"


def as_code(text: str) -> str:
    return f"`{as_glob(text).replace('`', '')}`"


def _last_runs(records: Records, *, tests: bool) -> list[tuple[Command, Verification]]:
    runs = ((command, run) for command in records.commands for run in command.verifications if not run.idle)
    return list({run.text: (command, run) for command, run in runs if (run.kind == "test") == tests}.values())[::-1]


def _tests(records: Records) -> Iterator[Assertion]:
    for report in records.test_reports[:1]:
        yield _test_assertion(as_code(report.ref.source), report.summary, TestCounts(source=as_glob(report.ref.source)))
    for _, run in _last_runs(records, tests=True):
        yield _test_assertion(as_code(run.text), run.summary, TestCounts(command=as_glob(run.text)))


def _test_assertion(name: str, summary: TestSummary | None, wanted: TestCounts) -> Assertion:
    # A run with failures gives an assertion that is false, and so is not suggested.
    if summary and summary.counted and summary.passed:
        wanted.passed = summary.passed
    return Assertion(says=f"The tests of {name} pass", tests=wanted)


def _other_verifications(records: Records) -> Iterator[Assertion]:
    for command, run in _last_runs(records, tests=False):
        if command.exit_code == 0 and run.status != "hidden":
            says = f"The {run.kind.replace('typecheck', 'type check')} {as_code(run.text)} succeeded"
            yield Assertion(says=says, found=Found(command=as_glob(run.text), exit=0))
    for command in records.commands:
        if command.by == "capture" and command.exit_code == 0 and not command.verifications:
            yield Assertion(
                says=f"{as_code(command.text)} succeeded", found=Found(command=as_glob(command.text), exit=0)
            )


def _edits(records: Records) -> Iterator[Assertion]:
    paths = (relative_path(edit).replace("\\", "/") for edit in records.edits)
    for path in dict.fromkeys("/".join(whole.split("/")[-_SHOWN_PARTS:]).lstrip("~/") for whole in paths):
        yield Assertion(says=f"The run changed {as_code(path)}", found=Found(edit=as_glob(path)))


def _hook_exports(records: Records) -> Iterator[Assertion]:
    for probe in records.hook_probes:
        for name, value in probe.env.items():
            if name.isidentifier() and not _NOT_LITERAL.search(value):
                found = Found(source=as_glob(probe.ref.source), at=f"$.exportedEnv.{name}", equals=value)
                yield Assertion(says=f"The plugin exports {as_code(f'{name}={value}')}", found=found)
