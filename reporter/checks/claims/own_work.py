"""Which part of the change a text answers for.

Invariant: neither later work nor another's work makes a sentence false.
"""

from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME, START_OF_TIME, chronology, lead_sessions
from reporter.checks.claims.texts import Said, answers
from reporter.checks.runs.history import histories
from reporter.checks.runs.runs import snapshots
from reporter.model.change import BranchChange
from reporter.model.roles import is_source
from reporter.model.snapshot import UNNAMED, Snapshot


class OwnWork(NamedTuple):
    paths: set[str]
    """The changed files whose whole difference from the base is the work that the text reports on."""
    later: frozenset[str] = frozenset()
    """The source files and tests that have changed since it was written. `UNNAMED` stands for any."""
    goes_beyond: bool = False
    """Its writer also wrote code that the change does not hold: elsewhere, or never committed."""

    @property
    def is_current(self) -> bool:
        return not self.later


@view
def own_work(case: Case, said: Said) -> OwnWork:
    change = case.records.change
    assert change
    if said.role == "description" or (said.role == "commit" and len(change.commits) == 1):
        return OwnWork({file.path for file in change.files})
    if said.role == "commit":
        return OwnWork({file.path for file in change.files if file.only_in_last_commit})
    if said.role == "sub-agent" or UNNAMED in (later := _changed_since(case, said)):
        return OwnWork(set(), frozenset([UNNAMED]))
    held = {file.path_digest for file in change.files}
    goes_beyond = any(part.partial for part in change.contributions) or any(
        is_source(edit.path) and edit.path_digest not in held for edit in case.records.edits
    )
    return OwnWork(_written_in_the_last_turn(case, change, said) - later, later, goes_beyond)


def _changed_since(case: Case, said: Said) -> frozenset[str]:
    """Where no hook noted the end of the turn, the last run stands in for it."""
    history, noted = histories(case).get(said.lead), snapshots(case).get(said.place[1:])
    if not (said.lead and history and case.target):
        return frozenset([UNNAMED])
    seen: Snapshot | None = noted[1] if noted else None
    if not seen and (run := history.latest("test", said.place)) and not history.changes.first(run.start, END_OF_TIME):
        seen = run.snapshot
    if not seen:
        return frozenset([UNNAMED])
    differences = (found for found in case.target.compare(seen) if found.kind not in ("layout", "base"))
    return frozenset(found.path for found in differences if is_source(found.path) or found.path == UNNAMED)


def _written_in_the_last_turn(case: Case, change: BranchChange, said: Said) -> set[str]:
    """A turn that only commits reports on the one before. An older commit may have touched any file."""
    order, leads = chronology(case), lead_sessions(case)
    edits = [edit for edit in case.records.edits if edit.path_digest and order.start(edit) < said.place]
    own = [edit for edit in edits if leads.get(edit.session) == said.lead]
    last = max(map(order.start, own), default=said.place)
    turns = map(order.start, answers(case).get(said.lead, ()))
    start = max((ended for ended in turns if ended < last), default=START_OF_TIME)
    recent = [edit for edit in own if order.start(edit) > start]
    ours = {edit.path_digest for edit in recent}
    ours -= {edit.path_digest for edit in edits if order.start(edit) < start or leads.get(edit.session) != said.lead}
    began = min((edit.at for edit in recent if edit.at), default=None)
    # Commits are dated to the second.
    is_committed = bool(began and change.commits and change.commits[-1].at >= began.replace(microsecond=0))
    is_committed &= not any(file.uncommitted for file in change.files)
    if any(not began or commit.at <= began for commit in (change.commits[:-1] if is_committed else change.commits)):
        fresh = (file for file in change.files if file.before is None or (is_committed and file.only_in_last_commit))
        ours &= {file.path_digest for file in fresh} | {edit.path_digest for edit in recent if edit.expectation}
    return {file.path for file in change.files if file.path_digest in ours}
