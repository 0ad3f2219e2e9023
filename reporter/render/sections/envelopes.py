"""What the runtime answered: each turn or model call, with what was asked beside what came back."""

from collections.abc import Mapping

from reporter.checks.rule import span
from reporter.checks.workers.envelopes import signal_of
from reporter.checks.workers.shapes import shape_of
from reporter.checks.workers.turns import time_of
from reporter.model.envelopes import Envelope
from reporter.model.order import timestamp
from reporter.render.page import Page, section
from reporter.render.timeline import refutation

_RESULTS = {"pass": "completed", "fail": "❌ failed", "unknown": "⚠️ still running"}
_INCOMPLETE = {"cut-short": "⚠️ cut short", "stand-in": "⚠️ no reply of the model's"}
_SCHEMA = {True: "✅ valid", False: "❌ broken", None: "⚠️ not checked"}
_SHOWN = 20


def _result(envelope: Envelope) -> str:
    state = signal_of(envelope).state
    if envelope.status == "timeout":
        return "❌ timed out"
    return _INCOMPLETE[envelope.incomplete] if envelope.incomplete and state == "pass" else _RESULTS[state]


def _schema(envelope: Envelope) -> str | None:
    request = envelope.request
    if shape_of(envelope).is_turn or not request or not envelope.final:
        return None
    return _SCHEMA[request.schema_check.valid] if request.schema_check else "⚠️ none was sent"


def _answer(page: Page, number: int, envelope: Envelope) -> Mapping[str, object]:
    asked, answered = envelope.request.route if envelope.request else None, envelope.route
    finals = (said for said in page.records.statements if said.speaker == "envelope")
    return {
        "number": number,
        "envelope": envelope,
        "shape": shape_of(envelope),
        "result": _result(envelope),
        "asked": asked,
        "as_asked": asked.met_by(answered) if asked and answered else None,
        "schema": _schema(envelope),
        "mark": "".join(refutation(page.case, said) for said in finals if said.ref == envelope.final_ref),
        "took": None if envelope.seconds is None else span(envelope.seconds),
    }


@section(80, "report/envelopes.md.j2")
def envelopes_section(page: Page) -> Mapping[str, object] | None:
    envelopes = sorted(page.records.envelopes, key=lambda envelope: timestamp(time_of(page.case, envelope)))
    if not envelopes:
        return None
    cited = {ref for finding in page.verdict.findings for ref in finding.refs}
    # A long list keeps its last ones, and as many again of those that failed or that a finding cites.
    numbered = list(enumerate(envelopes, 1))
    telling = [
        (number, envelope)
        for number, envelope in numbered[:-_SHOWN]
        if signal_of(envelope).state != "pass" or {envelope.ref, envelope.final_ref} & cited
    ]
    shown = [*telling[-_SHOWN:], *numbered[-_SHOWN:]]
    return {"answers": [_answer(page, *pair) for pair in shown], "unshown": len(envelopes) - len(shown)}
