"""Holds each proof against the run that it records, and against its other copies."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import CROSS_MISMATCH, TIME_WINDOW
from reporter.checks.grouping import grouped
from reporter.checks.rule import Observation, quote, span
from reporter.integrations.anvil.records import Proof
from reporter.integrations.anvil.rules.work import Work, was_running, works
from reporter.model.order import timestamp, when
from reporter.model.session import Command

_STILL_RUNNING = -1
_HOOK_DELAY_SECONDS = 60
"""A hook captures in a child process after the result: about a second later, and longer on a loaded machine."""


@view
def _runs_by_text(case: Case) -> dict[str | None, list[Command]]:
    """The sessions' timed runs of each command line, in order of time."""
    timed = (run for run in case.records.commands if run.session and run.at)
    return grouped(sorted(timed, key=when), lambda run: run.text)


@view
def _longest_run(case: Case) -> dict[str | None, float]:
    runs = _runs_by_text(case).items()
    return {text: max([0, *(timestamp(run.ended_at) - when(run) for run in same)]) for text, same in runs}


def _runs_near(case: Case, proof: Proof) -> list[Command]:
    runs, earliest = _runs_by_text(case)[proof.command], when(proof) - _HOOK_DELAY_SECONDS
    first = bisect_left(runs, earliest - _longest_run(case).get(proof.command, 0), key=when)
    end = bisect_right(runs, when(proof) + case.declarations.clock_tolerance, key=when)
    return [run for run in runs[first:end] if timestamp(run.ended_at or run.at) >= earliest]


def run_behind(case: Case, proof: Proof) -> Command | None:
    """The session's run that a proof records. Of several close together, the one that agrees with it best."""

    def fit(run: Command) -> tuple[bool, bool, bool]:
        ended = timestamp(run.ended_at) <= when(proof)
        return _same_ending(run, proof), proof.output_sha256 in run.output_digests, ended

    return max(reversed(_runs_near(case, proof)), key=fit, default=None)


def _same_ending(run: Command, proof: Proof) -> bool:
    if proof.exit_code == _STILL_RUNNING or run.state != "exited":
        return True
    # Some runtimes record only whether a command failed.
    return run.failed == bool(proof.exit_code) if run.exit_code is None else run.exit_code == proof.exit_code


def _proofs_of(work: Work) -> list[Proof]:
    submitted = [proof for act in work.submissions for proof in act.record.proofs]
    known = {(proof.command, proof.at) for proof in submitted}
    return [*submitted, *(capture for capture in work.captures if (capture.command, capture.at) not in known)]


@check
def proofs_match_the_session(case: Case) -> Iterator[Observation]:
    for work in works(case):
        for proof in _proofs_of(work):
            if proof.kind != "command" or proof.exit_code == _STILL_RUNNING:
                continue
            name = quote(proof.command)
            if run := run_behind(case, proof):
                ended = "failed" if run.exit_code is None else f"exited {run.exit_code}"
                message = f"The proof of {name} has exit code {proof.exit_code}, but in the session it {ended}."
                yield CROSS_MISMATCH.expect(_same_ending(run, proof), message, proof.ref, run.result_ref)
                if proof.output_sha256 and _same_ending(run, proof) and _output_is_exact(case, run, proof):
                    message = f"The output digest in the proof of {name} is not that of the output in the session."
                    yield CROSS_MISMATCH.expect(
                        proof.output_sha256 in run.output_digests, message, proof.ref, run.result_ref
                    )
            elif work.lease and work.lease.command:
                yield from _out_of_time(case, proof)


def _output_is_exact(case: Case, run: Command, proof: Proof) -> bool:
    """Whether the session holds the very bytes that were hashed, which is known for OpenClaw's hook alone."""
    return (
        run.session not in _inexact_sessions(case)
        and bool(run.output_digests)
        and not (run.output_partial or run.background or _made_by_a_command(case, proof))
    )


@view
def _inexact_sessions(case: Case) -> set[str]:
    return {session.id for session in case.records.sessions if session.runtime != "OpenClaw" or session.lossy}


@view
def _filing_commands(case: Case) -> list[Command]:
    return [command for command in case.records.commands if "capture-evidence" in command.text]


def _made_by_a_command(case: Case, proof: Proof) -> bool:
    """Whether the agent filed the proof itself, in place of the hook."""
    return any(proof.at and was_running(case, command, proof.at) for command in _filing_commands(case))


def _out_of_time(case: Case, proof: Proof) -> Iterator[Observation]:
    runs = _runs_by_text(case)[proof.command]
    if runs and proof.at and not _made_by_a_command(case, proof):
        run = min(runs, key=lambda run: abs(when(run) - when(proof)))
        gap = when(proof) - when(run)
        side = "after" if gap > 0 else "before"
        message = f"The proof of {quote(proof.command)} is dated {span(gap)} {side} the session ran it."
        # It may record a run that was made elsewhere, so this is a doubt.
        yield TIME_WINDOW.broken(message, proof.ref, run.ref, severity="warning")


@check
def copies_of_a_proof_agree(case: Case) -> Iterator[Observation]:
    for work in works(case):
        logged = {(proof.command, proof.at): proof for act in work.submissions for proof in act.record.proofs}
        signed = [proof for receipt in work.receipts for proof in receipt.proofs]
        for place, copies in (("the hook's capture", work.captures), ("the signed acceptance proof", signed)):
            for copy in copies:
                if proof := logged.get((copy.command, copy.at)):
                    yield _same_result(proof, copy, place)


def _same_result(proof: Proof, copy: Proof, place: str) -> Observation:
    if proof.exit_code != copy.exit_code:
        difference = f"exit code {proof.exit_code}, but {place} has {copy.exit_code}"
    else:
        difference = f"another output digest than {place}"
    same = (proof.exit_code, proof.output_sha256) == (copy.exit_code, copy.output_sha256 or proof.output_sha256)
    return CROSS_MISMATCH.expect(
        same, f"The logged proof of {quote(proof.command)} has {difference}.", proof.ref, copy.ref
    )
