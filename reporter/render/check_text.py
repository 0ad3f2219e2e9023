"""`check --format text` and `json`. Each bundle is written as soon as it is checked."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator

from reporter.checks.rule import plural
from reporter.render.escape import one_line
from reporter.render.release import finding_line, release_lines
from reporter.render.release_json import release_json
from reporter.render.results import Checked, ReleaseResult, Result, Unreadable, complaint
from reporter.render.terminal import inert
from reporter.render.verdict_json import finding_json


def text_lines(results: Iterable[Result]) -> Iterator[str]:
    tally: Counter[str] = Counter()
    for result in results:
        if isinstance(result, Checked):
            tally["failed the check" if result.fails else "passed the check"] += 1
            yield from [result.text] if result.text else ()
            if shortfall := complaint(result):
                yield inert(f"  {shortfall}")
        elif isinstance(result, Unreadable):
            tally["could not be read"] += 1
        elif isinstance(result, ReleaseResult):
            yield from map(inert, release_lines(result.standing, fails=result.fails))
            return  # It comes last, and sums up its bundles itself.
        else:
            yield inert(f"{one_line(result.name)}: {'FAILS' if result.fails else 'in order'}")
            yield from (inert(finding_line(finding)) for finding in result.findings)
    if tally.total() != 1:
        parts = ", ".join(f"{count:,} {state}" for state, count in sorted(tally.items()))
        yield f"\n{plural(tally.total(), 'bundle')}: {parts}." if tally else "No bundle to check."


def json_lines(results: Iterable[Result]) -> Iterator[str]:
    """Write one line for each bundle. `findings` holds those that belong to no bundle."""
    loose, unreadable, pending, release = [], [], None, ""
    yield '{"bundles": ['
    for result in results:
        if isinstance(result, Checked):
            if pending:
                yield f" {pending},"
            pending = inert_json(result.entry | {"fails": result.fails})
        elif isinstance(result, Unreadable):
            unreadable.append({"path": result.name, "problem": result.problem})
        else:
            loose += [finding_json(finding) for finding in result.findings]
        if isinstance(result, ReleaseResult):
            release = f', "release": {inert_json(release_json(result.standing))}'
    if pending:
        yield f" {pending}"
    yield f'], "findings": {inert_json(loose)}, "unreadable": {inert_json(unreadable)}{release}}}'


def inert_json(value: object, indent: int | None = None) -> str:
    """JSON in which a CI runner finds no `##[command]`."""
    return json.dumps(value, indent=indent).replace("##", "#\\u0023")
