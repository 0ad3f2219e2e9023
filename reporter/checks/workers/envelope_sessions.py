"""An envelope against the session that the runtime stored of the same turn."""

from collections.abc import Iterator
from datetime import timedelta

from reporter.checks.case import Case, check
from reporter.checks.catalogue import CROSS_MISMATCH, CROSS_UNWITNESSED
from reporter.checks.rule import Citation, Observation, quote
from reporter.checks.workers.turns import Turns, run_at, runs_by_id, turns_by_session, window_of
from reporter.model.envelopes import Envelope, Route
from reporter.model.session import Statement
from reporter.text.replies import same_reply


@check
def envelopes_agree_with_their_sessions(case: Case) -> Iterator[Observation]:
    for envelope in case.records.envelopes:
        yield from _run_id(case, envelope)
        turns = turns_by_session(case).get(envelope.session)
        # A failed turn stores a placeholder or nothing, and a copy of a session may be older than the turn.
        if turns and envelope.reports_success and _reaches(case, turns, envelope):
            yield from _final_text(case, turns, envelope)
            yield from _model(case, turns, envelope)
            yield from _usage(case, turns, envelope)


def _reaches(case: Case, turns: Turns, envelope: Envelope) -> bool:
    window, started = window_of(case, envelope), envelope.during
    if window:
        started = window[0]
    elif envelope.at and not started:
        started = envelope.at - timedelta(seconds=envelope.seconds or 0)
    ended = turns.session.ended_at
    return started is None or ended is None or started <= ended


def _run_id(case: Case, envelope: Envelope) -> Iterator[Observation]:
    if not (envelope.run and envelope.session):
        return
    if runs := runs_by_id(case).get(envelope.run):
        yield CROSS_MISMATCH.expect(
            # A compaction can move a run on to a successor session, which is then there as well.
            any(run.session == envelope.session for run in runs) or _is_successor(case, envelope),
            f"The envelope puts its run in session {quote(envelope.session)}, but the runtime logged it in "
            f"{quote(runs[0].session)}.",
            envelope.ref,
            Citation(runs[0].ref, f"run {runs[0].id} of session {runs[0].session}"),
        )
    elif envelope.during and (run := run_at(case, envelope.session, envelope.during)):
        yield CROSS_MISMATCH.broken(
            f"The envelope has the run id {quote(envelope.run)}, but the runtime logged that turn as {quote(run.id)}.",
            envelope.ref,
            Citation(run.ref, f"run {run.id} of session {run.session}"),
        )


def _is_successor(case: Case, envelope: Envelope) -> bool:
    turns, window = turns_by_session(case).get(envelope.session), window_of(case, envelope)
    return bool(turns and window and turns.closings_between(*window))


def _final_text(case: Case, turns: Turns, envelope: Envelope) -> Iterator[Observation]:
    if not envelope.final or envelope.incomplete == "stand-in" or turns.session.lossy:
        return
    closings = _candidates(case, turns, envelope)
    if not closings:
        message = "The envelope has a final text, but its session holds no message of the agent's."
        yield CROSS_UNWITNESSED.broken(message, envelope.ref, turns.session.ref, severity="warning")
        return
    final, ending = envelope.final, envelope.parts > 1
    yield CROSS_MISMATCH.expect(
        any(closing.text == final for closing in closings)
        or any(same_reply(final, closing.text, ending=ending) for closing in closings),
        "The envelope's final text is not the message with which the agent ended that turn in the session.",
        Citation(envelope.final_ref or envelope.ref, final),
        closings[-1].ref,
        severity="warning" if case.damaged(turns.session.ref.source) else None,
    )


def _candidates(case: Case, turns: Turns, envelope: Envelope) -> list[Statement]:
    """List the closing messages that may be this turn's: those in its time if that is known, else all."""
    window = window_of(case, envelope)
    if not window and envelope.seconds is not None:
        length = timedelta(seconds=envelope.seconds)
        if envelope.during:
            window = envelope.during - length, envelope.during + length
        elif envelope.at:
            window = envelope.at - length, envelope.at
    if not window:
        return turns.closings
    slack = timedelta(seconds=case.declarations.clock_tolerance)
    within = turns.closings_between(window[0], window[1] + slack)
    return within or turns.closings


def _model(case: Case, turns: Turns, envelope: Envelope) -> Iterator[Observation]:
    answered, session = envelope.route, turns.session
    if answered and session.models:
        yield CROSS_MISMATCH.expect(
            any(Route.parse(model).met_by(answered) for model in session.models),
            f"The envelope names the model {quote(answered)}, but its session was answered by "
            f"{quote(', '.join(session.models))}.",
            envelope.ref,
            Citation(session.ref, f"models: {', '.join(session.models)}"),
            severity="warning" if case.damaged(session.ref.source) else None,
        )


def _usage(case: Case, turns: Turns, envelope: Envelope) -> Iterator[Observation]:
    ours, session = envelope.usage, turns.session
    retried = envelope.incomplete or envelope.fell_back or turns.eventful
    if not (ours and session.usage) or turns.prompts != 1 or retried or session.lossy:
        return
    if case.damaged(session.ref.source):
        return
    for kind in ("input", "output", "total"):
        stated, summed = getattr(ours, f"{kind}_tokens"), getattr(session.usage, f"{kind}_tokens")
        if stated and summed and stated != summed:
            yield CROSS_MISMATCH.broken(
                f"The envelope counts {stated:,} {kind} tokens, but the messages of its session add up to {summed:,}.",
                envelope.ref,
                Citation(session.ref, f"{kind} tokens: {summed:,}"),
            )
            return
    yield CROSS_MISMATCH.passed()
