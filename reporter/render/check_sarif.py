"""`check --format sarif`: SARIF 2.1.0, within what GitHub's code scanning accepts."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from reporter.checks.rule import RULES, Finding, Rule
from reporter.model.version import TOOL_VERSION
from reporter.render.check_text import inert_json
from reporter.render.escape import one_line
from reporter.render.results import Locate, Place, Result, Unreadable, complaint, with_places

MAX_RESULTS = 5000
"""GitHub keeps this many results of a run, the most severe first."""

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_TEXT_WIDTH = 1000
# In a message, brackets make a link and braces a placeholder.
_LITERAL = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})

Json = dict[str, Any]


def sarif_lines(results: Iterable[Result], locate: Locate) -> Iterator[str]:
    kept: dict[str, list[Json]] = {"error": [], "warning": []}
    waivers: list[Json] = []
    notes, total, complete = [], 0, True
    for result in results:
        # GitHub reads no `suppressions`, so a waived finding would come back as an alert.
        findings = [finding for finding in result.findings if not finding.waived]
        waivers += [_waiver(result, found) for found in result.findings if found.waived][: MAX_RESULTS - len(waivers)]
        total += len(findings)
        complete &= not isinstance(result, Unreadable)
        if problem := complaint(result):
            problem = problem if isinstance(result, Unreadable) else f"{result.name}: {problem}"
            notes.append({"level": "error", "message": _message(problem), "locations": _at(locate(result, None))})
        for finding in findings:
            group = kept[finding.severity]
            if len(group) < MAX_RESULTS:
                group.append(_result(result, finding, locate(result, finding)))
    shown = [finding for group in kept.values() for finding in group][:MAX_RESULTS]
    if total > len(shown):
        notes.append({"level": "warning", "message": _message(f"{total - len(shown):,} findings are left out.")})
    rules = [_rule(RULES[name]) for name in sorted({result["ruleId"] for result in shown})]
    run = {
        "tool": {"driver": {"name": "reporter", "version": TOOL_VERSION, "rules": rules}},
        "invocations": [{"executionSuccessful": complete, "toolExecutionNotifications": notes + waivers}],
        "results": shown,
    }
    yield inert_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1)


def _result(result: Result, finding: Finding, place: Place) -> Json:
    identity = ascii((place.path, finding.rule, finding.message, [str(ref) for ref in finding.refs]))
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message(f"{result.name}: {with_places(finding)}"),
        "locations": _at(place),
        "partialFingerprints": {"finding/v1": hashlib.sha256(identity.encode()).hexdigest()},
    }


def _waiver(result: Result, finding: Finding) -> Json:
    text = f"{result.name}: {finding.rule} is waived ({finding.waiver}): {finding.message}"
    return {"level": "note", "message": _message(text)}


def _rule(rule: Rule) -> Json:
    return {
        "id": rule.id,
        "shortDescription": _message(rule.summary),
        "fullDescription": _message(rule.meaning),
        "help": _message(rule.cure),
        "defaultConfiguration": {"level": rule.severity},
    }


def _at(place: Place) -> list[Json]:
    artifact = {"uri": quote(place.path, errors="surrogateescape")}
    return [{"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": place.line}}}]


def _message(text: str) -> Json:
    return {"text": one_line(text, _TEXT_WIDTH).translate(_LITERAL)}
