"""A claim may be true of a run that the evidence cannot see: in a silent hook, in CI, or by a sub-agent."""

import re
from collections.abc import Callable

from reporter.checks.case import Case
from reporter.checks.chronology import END_OF_TIME, START_OF_TIME, Place, chronology, lead_sessions
from reporter.checks.claims.judgement import Judgement
from reporter.checks.claims.texts import Said
from reporter.checks.phrases import ASKS_CI, hinted_kinds
from reporter.checks.rule import quote
from reporter.checks.runs.runs import verification_runs
from reporter.model.claims import Claim
from reporter.model.session import Command, ToolCall

_HOOK = re.compile(r"\bhooks?\b|\bpre-(?:commit|push)\b", re.IGNORECASE)
_ONLY_READS = {"cat", "cd", "echo", "find", "git", "grep", "head", "ls", "rg", "sed", "tail", "which"}


def out_of_sight(case: Case, said: Said, claim: Claim, own: Judgement) -> Judgement:
    """Soften the judgement if an unseen run may have followed the last thing that speaks against the claim."""
    since = own.staleness.change.place if own.staleness else own.run.end if own.run else START_OF_TIME
    if unseen := _in_a_hook(case, said, claim, own, since):
        return _unverifiable(unseen, "did not print what its hooks ran")
    is_seen_to_fail = own.standing == "refuted" and not own.changed_since
    is_local = claim.run or (is_seen_to_fail and (claim.passed or "local" in claim.sentence.lower()))
    if not is_local and (unseen := _last_success(case, said, since, lambda command: ASKS_CI.search(command.text))):
        return _unverifiable(unseen, "came before it, so it may be of CI")
    if own.run is None and (unseen := _unknown_tool(case, said, claim)):
        return _unverifiable(unseen, "may be that check, but its tool is not known")
    if (own.standing == "refuted" or own.staleness) and (call := _delegation(case, said, since)):
        why = f"{own.why}, and what {quote(call.tool)} did afterwards is not in the evidence"
        return Judgement("unsupported", why, own.run, (call.ref,), since=2)
    return own


def _unverifiable(command: Command, what: str) -> Judgement:
    return Judgement("unverifiable", f"{quote(command.text)} {what}", cited=(command.ref,))


def _in_a_hook(case: Case, said: Said, claim: Claim, own: Judgement, since: Place) -> Command | None:
    """A commit that went through, where hooks are said or were seen to run checks. They cannot mend a failure."""
    hooked = _HOOK.search(claim.sentence) or any(run.verification.hook for run in verification_runs(case))
    if not hooked or (own.standing == "refuted" and not own.changed_since):
        return None
    commit = _last_success(case, said, since, _runs_git_hooks)
    return commit if commit and not commit.verifications else None


def _runs_git_hooks(command: Command) -> bool:
    steps = (effect for effect in command.effects if effect.kind in ("commit", "push"))
    return any(effect.ended in (None, "done") and not effect.skips_hooks for effect in steps)


def _unknown_tool(case: Case, said: Said, claim: Claim) -> Command | None:
    if claim.subject in ("test", "checks"):
        return None
    for command in reversed(case.records.commands):
        is_own = command.session == said.statement.session and chronology(case).start(command) < said.place
        is_hinted = is_own and claim.subject in (command.hints or hinted_kinds(command.text))
        if is_hinted and not _ONLY_READS.issuperset(command.programs):
            return None if command.failed or command.verifications else command
    return None


def _last_success(case: Case, said: Said, since: Place, fits: Callable[[Command], object]) -> Command | None:
    """The writer's last such command, unless it failed. One in a later turn can settle an earlier claim."""
    order, until = chronology(case), said.place if said.final else END_OF_TIME
    own = (command for command in reversed(case.records.commands) if command.session == said.statement.session)
    last = next((command for command in own if since < order.start(command) < until and fits(command)), None)
    return last if last and not last.failed else None


def _delegation(case: Case, said: Said, since: Place) -> ToolCall | None:
    if any(session != lead == said.lead for session, lead in lead_sessions(case).items()):
        return None
    source, first, last = said.statement.ref.source, since[2], said.place[2]
    calls = (call for call in case.records.tool_calls if call.ref.source == source and first < call.step < last)
    return next((call for call in calls if call.may_run_tests and not call.failed), None)
