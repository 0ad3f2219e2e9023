"""A release as JSON."""

from dataclasses import asdict
from typing import Any

from reporter.checks.release.changes import ChangeStanding
from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.summary import Summary
from reporter.render.verdict_json import finding_json


def release_json(release: ReleaseStanding) -> dict[str, Any]:
    log = release.log
    return {
        "name": release.name,
        "answer": release.answer,
        "commit": log.commit if log else None,
        "previous": log.previous if log else None,
        "same_commit": list(log.twins) if log else [],
        "run": _evidence_json(release.coverage.run) if release.coverage else None,
        "run_withdrawn": bool(log and log.run_was_withdrawn),
        "changes": [_change_json(standing) for standing in release.changes],
        "tasks": [
            {"task": task.task, "required": task.required, "state": task.state, "evidence": _evidence_json(task.latest)}
            for task in release.tasks
        ],
        "signoffs": [
            given.signoff.model_dump(mode="json", exclude={"added_at", "had_a_date"}) | {"lapsed": given.lapse}
            for given in release.decisions
        ],
    }


def _change_json(standing: ChangeStanding) -> dict[str, Any]:
    change = standing.change
    return {
        "commit": change.commit,
        "subject": change.subject,
        "date": change.date.isoformat(),
        "kind": change.kind,
        "series": [{"commit": commit, "subject": subject} for commit, subject in change.series],
        "state": standing.state,
        "blocks": standing.blocks,
        "needs_evidence": list(change.required),
        "evidence": _evidence_json(standing.summary),
        "fit": change.fit,
        "differing": list(change.differing),
        "reverted_by": change.reverted_by,
        "reverts": change.reverts,
        "weakened": [finding_json(finding) for finding in standing.weakened],
        "waivers": [waiver._asdict() for waiver in change.waivers],
        "withdrawn": change.was_withdrawn,
    }


def _evidence_json(summary: Summary | None) -> dict[str, Any] | None:
    if not summary:
        return None
    tests = asdict(summary.tests) if summary.tests else None
    return {"path": summary.name, "consistent": summary.consistent, "outcome": summary.outcome, "tests": tests}
