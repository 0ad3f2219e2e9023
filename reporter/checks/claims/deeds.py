"""Holds what an agent says that it committed, pushed or created against the steps of its session.

Invariant: only the last attempt refutes a claim, if it surely failed and nothing after it may have done the deed.
"""

from bisect import bisect_left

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

_Attempt = tuple[Place, Command, Effect]
_UNSEEN = Judgement("unverifiable", "it may have been done out of sight")


def judge_deed(case: Case, said: Said, claim: Claim) -> Judgement | None:
    if said.statement.speaker != "agent" or said.role == "sub-agent":
        return None
    if claim.subject in ("commit", "push"):
        judgement = _in_git(case, said, claim)
    elif claim.subject == "change" and case.records.change:
        # What is no part of the change is not listed, and so not shared.
        judgement = judge_change(case, claim)
        if judgement.standing != "backed":
            judgement = None if claim.trace or judgement.standing == "unverifiable" else by_trace(case, claim)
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
    verb, trace, attempts = claim.subject, claim.trace, _attempts(case, said.lead, claim.subject)
    count = bisect_left(attempts, said.place, key=lambda attempt: attempt[0])
    done = next((attempt for attempt in reversed(attempts[:count]) if attempt[2].ended == "done"), None)
    ids = [other for other in said.statement.claims if other.subject == "id" and other.line == claim.line]
    place, command, effect = attempts[count - 1] if count else (None, None, None)
    if place and command and effect and not (effect.ended == "done" and _is_outdone(case, said, place, verb)):
        cited, name = (command.result_ref or command.ref,), f"`git {verb}`"
        if not effect.is_sure or command.state not in ("exited", "unknown"):
            return Judgement("unverifiable", f"{name} left no result", cited=cited)
        if effect.ended == "done":
            return Judgement("backed", f"{name} went through", cited=cited)
        if any(later.ended == "done" for _, _, later in attempts[count:]) or _has_commit_since(case, verb, command):
            return None
        # An earlier one may be meant: that of the id, of another repository, or the one that is not owned up to.
        is_named = done and any(id.trace and id.trace.ref == done[1].result_ref for id in ids)
        owns_up = any(other.subject == verb and not other.success for other in said.statement.claims)
        is_apart = done and (done[1].cwd, done[2].directory) != (command.cwd, effect.directory)
        may_be_earlier = done and (is_named or owns_up or is_apart or not _has_new_work(case, said, done[0], verb))
        is_softened = trace and trace.step > (command.step if command.session == said.statement.session else 0)
        why = f"the last {name} did not go through"
        return Judgement("unverifiable" if may_be_earlier or is_softened else "refuted", why, cited=cited)
    if verb == "commit" and ids:  # They speak for it.
        return None
    if trace or count < len(attempts) or _is_partial(case) or _has_commit_since(case, verb, None):
        return _UNSEEN
    return Judgement("unsupported", f"the evidence shows no {verb}" + " of the latest work" * bool(done))


@view
def _attempts(case: Case, lead: str | None, verb: str) -> list[_Attempt]:
    """List those of a session, its sub-agents and the captures, in order."""
    order, leads = chronology(case), lead_sessions(case)
    own = (command for command in case.records.commands if leads.get(command.session) in (lead, None))
    found = ((order.start(step), step, effect) for step in own for effect in step.effects if effect.kind == verb)
    return sorted(found, key=lambda attempt: attempt[0])


def _is_outdone(case: Case, said: Said, done: Place, verb: str) -> bool:
    """Tell whether it was an earlier turn's, and work has followed that it cannot have taken in."""
    turns = (place for place in map(chronology(case).start, answers(case).get(said.lead, ())) if place < said.place)
    return max(turns, default=done) > done and _has_new_work(case, said, done, verb)


def _has_new_work(case: Case, said: Said, since: Place, verb: str) -> bool:
    commits = _attempts(case, said.lead, "commit") if verb == "push" else []
    changes = code_changes(case).get(said.lead, NO_CHANGES).between(since, said.place)
    return any(since < place < said.place for place, _, _ in commits) or any(change.path for change in changes)


def _has_commit_since(case: Case, verb: str, failed: Command | None) -> bool:
    """Git knows of a commit that a person made."""
    commits = case.records.change.commits if case.records.change and verb == "commit" else []
    return any(not (failed and failed.at) or commit.at >= failed.at.replace(microsecond=0) for commit in commits)


def _is_partial(case: Case) -> bool:
    return any(part.partial for change in case.records.changes for part in change.contributions)
