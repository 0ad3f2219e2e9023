"""The JSON of `reporter check`. Keys may be added, and none is ever removed."""

from dataclasses import asdict
from typing import Any

from reporter.checks.rule import Finding
from reporter.checks.verdict import Verdict
from reporter.model.version import RULESET
from reporter.render import wording


def verdict_json(path: str, verdict: Verdict) -> dict[str, Any]:
    return {
        "path": path,
        "consistent": verdict.consistent,
        "outcome": verdict.outcome,
        "acceptance": verdict.acceptance,
        "counts": asdict(verdict.counts),
        "findings": [finding_json(finding) for finding in verdict.findings],
        "history": [finding_json(attempt) for attempt in verdict.history],
        "rules": {"passed": verdict.rules_passed, "nothing_to_check": verdict.rules_idle},
        "ruleset": {"applied": verdict.ruleset, "latest": RULESET},
        "unknown": list(verdict.unknown),
        "notes": wording.notes(verdict),
    }


def finding_json(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "waived": finding.waived,
        "waiver": finding.waiver,
        "later": finding.later,
        "message": finding.message,
        "refs": [ref.model_dump(exclude_none=True) for ref in finding.refs],
    }
