"""Whose runs a claim is held against: its own session's, and then those that can only speak for it."""

import re

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, chronology, lead_sessions
from reporter.checks.grouping import grouped
from reporter.checks.rule import quote
from reporter.checks.runs.history import END_OF_TIME, History, histories, whole_history
from reporter.checks.runs.scopes import resolve
from reporter.checks.statements.judgement import Judgement
from reporter.checks.statements.match import match
from reporter.checks.statements.meaning import Moment
from reporter.checks.statements.texts import Said
from reporter.model.claims import Claim
from reporter.model.session import Command, ToolCall

_DELEGATES = {"task", "agent", "spawn_agent", "sessions_spawn"}
_COMMIT = re.compile(r"\bgit (?:-\S+ \S+ )*(?:commit|push)\b(?!.{0,200}(?:--no-verify| -[a-z]*n\b))")
_ASKS_CI = re.compile(r"\bgh (?:pr checks|run (?:watch|view))\b|\bglab ci (?:status|view)\b")
_HOOK = re.compile(r"\bhooks?\b|\bpre-(?:commit|push)\b", re.IGNORECASE)


def judge_by_runs(case: Case, said: Said, claim: Claim) -> Judgement:
    if said.lead is None:
        return match(claim, Moment(whole_history(case), END_OF_TIME, said.statement))
    own = match(claim, Moment(histories(case)[said.lead], said.place, said.statement))
    if own.standing == "backed":
        return own
    return (
        _by_capture(case, said, claim, own) or _by_neighbour(case, said, claim, own) or _unseen(case, said, claim, own)
    )


def _by_capture(case: Case, said: Said, claim: Claim, own: Judgement) -> Judgement | None:
    """A capture can make up for a run that was never made. It may be of other code, so it never refutes."""
    never_run = own.standing == "unsupported" or (own.standing == "refuted" and own.since > 1)
    if not (never_run and said.final):
        return None
    captured = match(claim, Moment(histories(case)[None], END_OF_TIME, said.statement))
    if captured.standing == "backed":
        return captured
    doubted = own.standing == "unsupported" and captured.standing != "unsupported"
    return captured._replace(standing="disputed") if doubted else None


def _by_neighbour(case: Case, said: Said, claim: Claim, own: Judgement) -> Judgement | None:
    neighbours = _same_project(case).get(said.lead) if own.run is None else None
    theirs = match(claim, Moment(neighbours, said.place, said.statement)) if neighbours else None
    if not (theirs and theirs.run and theirs.standing == "backed"):
        return None
    return None if histories(case)[said.lead].changes.between(theirs.run.start, said.place) else theirs


@view
def _same_project(case: Case) -> dict[str | None, History]:
    """For each session that shares its folder with others, the runs of them all."""
    leads = (each for each in case.records.sessions if each.id in histories(case))
    found: dict[str | None, History] = {}
    for sessions in grouped(leads, lambda each: resolve(each.cwd)).values():
        if len(names := sorted({each.id for each in sessions})) > 1:
            found |= dict.fromkeys(names, History(case, (run for name in names for run in histories(case)[name].runs)))
    return found


def _unseen(case: Case, said: Said, claim: Claim, own: Judgement) -> Judgement:
    """A later run may have been made where the evidence cannot see it: in a silent hook, in CI, or by a sub-agent."""
    stale = own.staleness
    last_seen = stale.change.place if stale else own.run.end if own.run else (0.0, "", 0)
    same_code_failed = own.standing == "refuted" and own.since == 1
    if (
        _HOOK.search(claim.sentence)
        and not same_code_failed
        and (commit := _last_between(case, said, last_seen, _COMMIT))
    ):
        return Judgement("unverifiable", f"{quote(commit.text)} did not print what its hooks ran", cited=(commit.ref,))
    if claim.run is None and (asked := _last_between(case, said, last_seen, _ASKS_CI)):
        return Judgement("unverifiable", f"it follows {quote(asked.text)}, so it may be of CI", cited=(asked.ref,))
    if (own.standing == "refuted" or stale) and (call := _delegation_between(case, said, last_seen)):
        why = f"{own.why}, and the session of the sub-agent that came after is not in the evidence"
        return Judgement("unsupported", why, own.run, (call.ref,), since=2)
    return own


def _last_between(case: Case, said: Said, start: Place, pattern: re.Pattern[str]) -> Command | None:
    """The writer's last such command before the claim, if it succeeded and came after `start`."""
    order = chronology(case)
    own = (each for each in reversed(case.records.commands) if each.session == said.statement.session)
    last = next((each for each in own if start < order.start(each) < said.place and pattern.search(each.text)), None)
    return last if last and not last.failed else None


def _delegation_between(case: Case, said: Said, start: Place) -> ToolCall | None:
    if any(session != lead == said.lead for session, lead in lead_sessions(case).items()):
        return None
    source, first, last = said.statement.ref.source, start[2], said.place[2]
    calls = (each for each in case.records.tool_calls if each.ref.source == source and first < each.step < last)
    return next((each for each in calls if each.tool.lower() in _DELEGATES and not each.failed), None)
