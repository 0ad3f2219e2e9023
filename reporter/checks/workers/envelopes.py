"""An envelope against itself and against its request, and what the latest one says of the outcome."""

from collections.abc import Iterator

from reporter.checks.case import Case, Outcome, Signal, check, outcome
from reporter.checks.catalogue import ENVELOPE_INCOHERENT, ENVELOPE_PARTIAL, ENVELOPE_ROUTE, ENVELOPE_SCHEMA
from reporter.checks.rule import Citation, Finding, Observation, quote
from reporter.checks.workers.shapes import shape_of
from reporter.checks.workers.turns import time_of
from reporter.model.envelopes import Envelope, Request, Route
from reporter.model.order import timestamp

_UNSETTLED = {"in_flight", "accepted"}
_INCOMPLETE = {
    "cut-short": "the reply was cut short at the model's output limit",
    "stand-in": "the reply is the runtime's stand-in for a model that said nothing",
}


@check
def envelopes_agree_with_themselves(case: Case) -> Iterator[Observation]:
    # A script that prints several envelopes has one exit code, which at most the last can answer for.
    last_printed = {envelope.ref: envelope for envelope in case.records.envelopes}
    for envelope in case.records.envelopes:
        yield ENVELOPE_INCOHERENT.passed()
        for contradiction in _contradictions(envelope):
            yield ENVELOPE_INCOHERENT.broken(f"The envelope {contradiction}.", envelope.ref)
        if last_printed[envelope.ref] is envelope:
            yield from _exit_code(envelope)


def _contradictions(envelope: Envelope) -> Iterator[str]:
    success, status = envelope.reports_success, envelope.status
    if envelope.ok is not None and status is not None and envelope.ok != (status == "ok"):
        yield f"says `ok: {str(envelope.ok).lower()}`, but its status is {quote(status)}"
    if success and envelope.error is not None:
        yield f"reports success, but carries the error {quote(envelope.error)}"
    if success and _lacks_its_reply(envelope):
        yield f"reports success, but has no {'final text' if shape_of(envelope).is_turn else 'result'}"
    if envelope.http_status and success != (200 <= envelope.http_status < 300):
        yield f"reports {_reported(envelope)}, but came with HTTP status {envelope.http_status}"
    for thing in envelope.copies_differ:
        yield f"gives its {thing} twice, and the two differ"


def _lacks_its_reply(envelope: Envelope) -> bool:
    return shape_of(envelope).always_replies and not (envelope.final or "").strip() and not envelope.incomplete


def _exit_code(envelope: Envelope) -> Iterator[Finding]:
    code, shape = envelope.exit_code, shape_of(envelope)
    if code is None or envelope.status in _UNSETTLED:
        return
    said, due = _reported(envelope), ""
    agrees = (code == 0) == envelope.reports_success
    if agrees and shape.exit_codes and envelope.status and not envelope.wrapped:
        expected = shape.exit_codes.get(envelope.status, 1)
        agrees, said, due = code == expected, f"the status {quote(envelope.status)}", f" and not {expected}"
    if not agrees:
        who = "the script around it" if envelope.wrapped else "its command"
        yield ENVELOPE_INCOHERENT.broken(
            f"The envelope reports {said}, but {who} exited {code}{due}.",
            envelope.ref,
            Citation(envelope.ref.model_copy(update={"pointer": "/exit_code"}), f"exit code {code}"),
            severity="warning" if envelope.wrapped or not shape.exit_follows_failure else None,
        )


def _reported(envelope: Envelope) -> str:
    return "success" if envelope.reports_success else "failure"


@check
def the_requested_model_answered(case: Case) -> Iterator[Observation]:
    for envelope in case.records.envelopes:
        request, answered = envelope.request, envelope.route
        if request and request.route and answered:
            yield _route(envelope, request, request.route, answered)
        if envelope.model and envelope.upstream_model and not _same_family(envelope.model, envelope.upstream_model):
            yield ENVELOPE_ROUTE.broken(
                f"The runtime asked its provider for {quote(envelope.model)}, and the provider calls the model "
                f"that answered {quote(envelope.upstream_model)}.",
                envelope.ref,
                severity="warning",
            )


def _route(envelope: Envelope, request: Request, asked: Route, answered: Route) -> Observation:
    if asked.met_by(answered):
        return ENVELOPE_ROUTE.passed()
    excuse = _excuse(envelope, request, asked, answered)
    return ENVELOPE_ROUTE.broken(
        f"{quote(asked)} was requested, but the envelope names {quote(answered)}{excuse}.",
        Citation(request.ref, f"requested: {asked}"),
        Citation(envelope.ref, f"answered: {answered}"),
        severity="warning" if excuse else None,
    )


def _excuse(envelope: Envelope, request: Request, asked: Route, answered: Route) -> str:
    if any(fallback.met_by(answered) for fallback in request.fallbacks):
        return ", a fallback that the caller allowed"
    if envelope.fell_back:
        return ", a fallback from the runtime's configuration"
    return ", for which the request may be an alias" if asked.model and "/" not in str(asked) else ""


def _same_family(model: str, upstream: str) -> bool:
    """Providers answer with a dated snapshot of the name, and with or without its vendor."""
    ours, theirs = (name.casefold().rpartition("/")[2].removesuffix("-latest") for name in (model, upstream))
    return ours.startswith(theirs) or theirs.startswith(ours)


@check
def results_keep_their_schema(case: Case) -> Iterator[Observation]:
    for envelope in case.records.envelopes:
        if envelope.request and (checked := envelope.request.schema_check):
            broken = checked.valid is False
            lead = "The result breaks the schema" if broken else "The result could not be checked against the schema"
            yield ENVELOPE_SCHEMA.expect(
                checked.valid,
                f"{lead} that was sent with the request: {checked.problem}.",
                Citation(envelope.final_ref or envelope.ref, envelope.final),
                envelope.request.ref,
                severity=None if broken else "warning",
            )


@check
def replies_are_whole(case: Case) -> Iterator[Observation]:
    for envelope in case.records.envelopes:
        if envelope.reports_success and envelope.incomplete:
            message = f"The envelope reports success, but {_INCOMPLETE[envelope.incomplete]}."
            yield ENVELOPE_PARTIAL.broken(message, Citation(envelope.final_ref or envelope.ref, envelope.final))
        elif envelope.reports_success:
            yield ENVELOPE_PARTIAL.passed()


@outcome
def the_latest_envelope(case: Case) -> Iterator[Signal[Outcome]]:
    envelopes = sorted(case.records.envelopes, key=lambda envelope: timestamp(time_of(case, envelope)))
    may_be_last = [envelope for envelope in envelopes if envelope is envelopes[-1] or not time_of(case, envelope)]
    signals = list(map(signal_of, may_be_last))
    if len({signal.state for signal in signals}) > 1:
        doubtful = next(signal for signal in signals if signal.state != "pass")
        yield Signal("unknown", "the envelopes differ, and nothing shows which is the latest", doubtful.ref)
    else:
        yield from signals[-1:]


def signal_of(envelope: Envelope) -> Signal[Outcome]:
    """What one envelope says of its own turn or call. Success needs every part of it to say so."""
    subject = "the agent's turn" if shape_of(envelope).is_turn else "the model call"
    if envelope.status in _UNSETTLED:
        return Signal("unknown", f"{subject} had not ended", envelope.ref)
    if envelope.status == "timeout":
        return Signal("fail", f"{subject} timed out", envelope.ref)
    failed = (
        not envelope.reports_success
        or envelope.status not in {None, "ok"}
        or envelope.error is not None
        or _lacks_its_reply(envelope)
        or (envelope.http_status or 200) >= 300
        or envelope.exit_code
    )
    if failed:
        return Signal("fail", f"{subject} failed", envelope.ref)
    return Signal("pass", f"{subject} completed", envelope.ref)
