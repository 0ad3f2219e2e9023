"""Earlier attempts: their ids and findings, which do not fail the bundle."""

from collections.abc import Sequence

from reporter.checks.overview import overview
from reporter.checks.verdict import Verdict
from reporter.model.evidence import Attempt
from reporter.render import wording
from reporter.render.headline import answers
from reporter.render.page import Page, section

_LISTED = 10


def _attempt(attempt: Attempt, verdict: Verdict) -> dict[str, object]:
    records = attempt.records
    ids: dict[str, Sequence[str]] = {
        "Session": [session.id for session in records.sessions],
        "Run": [run.id for run in records.runs] + [envelope.run for envelope in records.envelopes if envelope.run],
    }
    for part in overview.ask(records):
        ids |= part.ids
    return {
        "attempt": attempt,
        "answers": answers(verdict),
        "result": wording.result(verdict),
        "ids": {label: list(dict.fromkeys(values))[:_LISTED] for label, values in ids.items() if values},
        "findings": verdict.findings[:_LISTED],
        "left_out": max(0, len(verdict.findings) - _LISTED),
    }


@section(90, "report/attempts.md.j2")
def attempts_section(page: Page) -> dict[str, object] | None:
    pairs = zip(page.bundle.evidence.earlier_attempts, page.verdict.earlier_attempts, strict=True)
    attempts = [_attempt(*pair) for pair in pairs]
    return {"attempts": attempts} if attempts else None
