"""The JSON of `reporter check`. Keys may be added, and none is ever removed."""

from dataclasses import asdict
from typing import Any

from reporter.checks.case import Case
from reporter.checks.rule import Finding
from reporter.checks.tested.lines import changed_lines, new_code
from reporter.checks.tested.proof import changed_tests, proof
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
        "tested": _tested(verdict.case),
        "findings": [finding_json(finding) for finding in verdict.findings],
        "history": [finding_json(attempt) for attempt in verdict.history],
        "rules": {"passed": verdict.rules_passed, "nothing_to_check": verdict.rules_idle},
        "ruleset": {"applied": verdict.ruleset, "latest": RULESET},
        "unknown": list(verdict.unknown),
        "notes": wording.notes(verdict),
    }


def _tested(case: Case) -> dict[str, Any]:
    lines, (ending, run) = changed_lines(case), proof(case)
    tests = [
        row.test.model_dump(include={"name", "path", "change"})
        | {"result": row.result, "without_change": row.without_change}
        for row in changed_tests(case)
    ]
    missed = {file.path: file.missed for file in lines.files if file.missed} if lines else {}
    return {
        "tests": tests,
        "lines": lines and {"changed": lines.changed, "ran": lines.ran, "missed": missed},
        "unmeasured": lines.unmeasured if lines else new_code(case),
        "without_change": ending,
        "failed_to_load": bool(ending == "failed" and run and run.verification.unloaded),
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
