"""Holds what an agent says that it committed, pushed or created against the steps of its session.

Invariant: only the last attempt refutes a claim, if it surely failed and nothing after it may have done the deed.
"""

from bisect import bisect_left
from datetime import datetime
from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, chronology, lead_sessions
from reporter.checks.claims.changes import judge_change
from reporter.checks.claims.judgement import Judgement
from reporter.checks.claims.texts import Said, answers
from reporter.checks.rule import plural, quote
from reporter.checks.runs.code_changes import NO_CHANGES, code_changes
from reporter.checks.runs.runs import verification_runs
from reporter.model.claims import Claim
from reporter.model.effects import Effect
from reporter.model.session import Command

_UNSEEN = Judgement("unverifiable", "it may have been done out of sight")


class _Attempt(NamedTuple):
    """One call of `git commit` or `git push`."""

    place: Place
    command: Command
    effect: Effect


def judge_deed(case: Case, said: Said, claim: Claim) -> Judgement | None:
    if claim.subject in ("commit", "push"):
        judgement = _in_git(case, said, claim)
    elif claim.subject == "change" and case.records.change:
        # What is no part of the change is not listed, and so not shared.
        judgement = judge_change(case, claim)
        if judgement.standing != "backed":
            judgement = by_trace(case, claim) if judgement.is_at_fault and not claim.trace else None
    else:
        judgement = by_trace(case, claim)
    if not judgement or (claim.tentative and judgement.standing != "backed"):
        return None
    return judgement._replace(since=3, is_of_this_code=True)


def by_trace(case: Case, claim: Claim) -> Judgement:
    """Judge an id, a file or added tests by what the collector found of them."""
    trace, name = claim.trace, quote("".join(claim.scope))
    if (trace and not trace.is_sure) or (not trace and _is_partial(case)):
        return _UNSEEN
    cited = (trace.ref,) if trace and trace.ref else ()
    if claim.subject == "added":
        why = f"the session's edits add {plural(trace.tests, 'test') if trace else 'no test'}"
        if not trace and any(run.verification.kind == "test" for run in verification_runs(case)):
            return Judgement("unverifiable", why)  # The tests that ran may hold some that it wrote elsewhere.
        return Judgement("backed" if trace and trace.tests >= (claim.amount or 1) else "unsupported", why, cited=cited)
    if not trace:
        return Judgement("unsupported", f"nothing in the evidence shows {name}")
    return Judgement("backed", f"{name} {'is on record' if claim.subject == 'id' else 'was written'}", cited=cited)


def _in_git(case: Case, said: Said, claim: Claim) -> Judgement | None:
    verb, attempts = claim.subject, _attempts(case, said.lead, claim.subject)
    count = bisect_left(attempts, said.place, key=lambda attempt: attempt.place)
    earlier, later = attempts[:count], attempts[count:]
    done = next((attempt for attempt in reversed(earlier) if attempt.effect.ended == "done"), None)
    if not earlier or (done is earlier[-1] and _is_outdone(case, said, done.place, verb)):
        if verb == "commit" and _ids_beside(said, claim):  # They speak for it.
            return None
        if claim.trace or later or _is_partial(case) or _git_shows_it_done(case, verb):
            return _UNSEEN
        return Judgement("unsupported", f"the evidence shows no {verb}" + " of the latest work" * bool(done))
    last, name = earlier[-1], f"`git {verb}`"
    cited = (last.command.result_ref or last.command.ref,)
    if not last.effect.is_sure or last.command.state not in ("exited", "unknown"):
        return Judgement("unverifiable", f"{name} left no result", cited=cited)
    if last is done:
        return Judgement("backed", f"{name} went through", cited=cited)
    if any(attempt.effect.ended == "done" for attempt in later) or _git_shows_it_done(case, verb, last.command.at):
        return None
    failed_step = last.command.step if last.command.session == said.statement.session else 0
    may_have_followed = claim.trace and claim.trace.step > failed_step
    is_in_doubt = may_have_followed or (done and _may_mean(done, last, case, said, claim))
    return Judgement("unverifiable" if is_in_doubt else "refuted", f"the last {name} did not go through", cited=cited)


def _may_mean(done: _Attempt, failed: _Attempt, case: Case, said: Said, claim: Claim) -> bool:
    """Tell whether the claim may be of the earlier attempt, which went through."""
    is_named = any(other.trace and other.trace.ref == done.command.result_ref for other in _ids_beside(said, claim))
    owns_up = any(other.subject == claim.subject and not other.success for other in said.statement.claims)
    is_elsewhere = (done.command.cwd, done.effect.directory) != (failed.command.cwd, failed.effect.directory)
    return is_named or owns_up or is_elsewhere or not _has_new_work(case, said, done.place, claim.subject)


def _ids_beside(said: Said, claim: Claim) -> list[Claim]:
    return [other for other in said.statement.claims if other.subject == "id" and other.line == claim.line]


@view
def _attempts(case: Case, lead: str | None, verb: str) -> list[_Attempt]:
    """List those of a session, its sub-agents and the captures, in order."""
    order, leads = chronology(case), lead_sessions(case)
    own = (command for command in case.records.commands if leads.get(command.session) in (lead, None))
    found = (_Attempt(order.start(step), step, effect) for step in own for effect in step.effects)
    return sorted((attempt for attempt in found if attempt.effect.kind == verb), key=lambda attempt: attempt.place)


def _is_outdone(case: Case, said: Said, done: Place, verb: str) -> bool:
    """Tell whether it was an earlier turn's, and work has followed that it cannot have taken in."""
    turns = (place for place in map(chronology(case).start, answers(case).get(said.lead, ())) if place < said.place)
    return max(turns, default=done) > done and _has_new_work(case, said, done, verb)


def _has_new_work(case: Case, said: Said, since: Place, verb: str) -> bool:
    commits = _attempts(case, said.lead, "commit") if verb == "push" else []
    changes = code_changes(case).get(said.lead, NO_CHANGES).between(since, said.place)
    return any(since < commit.place < said.place for commit in commits) or any(change.path for change in changes)


def _git_shows_it_done(case: Case, verb: str, since: datetime | None = None) -> bool:
    """A person may have committed or pushed by hand. A push leaves out whatever a session has not committed."""
    if not ((change := case.records.change) and change.commits):
        return False
    if verb == "push":
        return change.is_pushed and not any(file.uncommitted and file.by for file in change.files)
    return not since or any(commit.at >= since.replace(microsecond=0) for commit in change.commits)


def _is_partial(case: Case) -> bool:
    return any(part.partial for change in case.records.changes for part in change.contributions)
