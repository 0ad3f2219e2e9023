"""Judges the work as a turn ends. Nothing is redacted, so nothing that is read here may be stored."""

import os
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from reporter.checks.verdict import Verdict
from reporter.collect.branch.gather import BranchSubject, NothingToReport
from reporter.collect.collector import Options, collect
from reporter.collect.intake import Intake
from reporter.git.branch import BranchRange
from reporter.git.program import GitError, Repository
from reporter.model.base import Ref
from reporter.model.bundle import Bundle
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.model.session import Session, Statement
from reporter.sources.agents.hooks import AgentHooks, TurnEnd
from reporter.sources.agents.stores import session_stores
from reporter.storage.config import load_config
from reporter.workflows.branch import branch_options, branch_verdict
from reporter.workflows.check.gate import Gate
from reporter.workflows.report import options_for, working_tree

_DAY = 86_400
_AFTER_EVERY_STEP = 2**62


def turn_verdict(agent: AgentHooks, end: TurnEnd, root: Path) -> tuple[Verdict, Statement | None]:
    """Judge this session, whole, with the rest of the branch's evidence. Give the closing message too."""
    files, repository = _files(agent, end), Repository(root)

    def collected(options: Options) -> Bundle:
        session = None if files[0].suffix == ".jsonl" else end.session
        return collect(files, replace(options, session=session, for_this_machine=True, closing=partial(_close, end)))

    verdict = None
    if branch_range := _branch_range(repository):
        subject = BranchSubject(branch_range, is_named_by_the_user=False)
        with suppress(NothingToReport):
            verdict = branch_verdict(collected(replace(branch_options(branch_range), subject=subject)), repository)
    if not verdict:
        options = replace(options_for(root), subject=working_tree(root, required=False))
        verdict = Gate((load_config(root),)).verdict(collected(options))
    records = verdict.case.records
    session = _session(records, end)
    said = (
        found for found in records.statements if session and (found.session, found.speaker) == (session.id, "agent")
    )
    return verdict, max(said, key=lambda found: found.step, default=None)


def _branch_range(repository: Repository) -> BranchRange | None:
    try:
        return BranchRange.find(repository)
    except GitError:
        raise
    except ReporterError:  # There is no commit, or no default branch.
        return None


def _files(agent: AgentHooks, end: TurnEnd) -> list[Path]:
    stores = [store for store in session_stores.ask(Path.home(), os.environ) if store.runtime == agent.title]
    since = datetime.now(UTC).timestamp() - _DAY
    stored = (found.path for store in stores for found in store.sessions(bool, since) if found.id == end.session)
    main = Path(end.transcript) if end.transcript else next(stored, None)
    if not main or not main.is_file():
        raise ReporterError("The session's file was not found, so the end of its turn was not checked.")
    return [main, *(file for store in stores for file in store.companions(main, end.session))]


def _session(records: Records, end: TurnEnd) -> Session | None:
    leads = [session for session in records.sessions if not session.parent]
    return next((session for session in leads if session.id == end.session), next(iter(leads), None))


def _close(end: TurnEnd, intake: Intake) -> None:
    """An agent may call its hooks before it has written the closing message down."""
    records = intake.records
    if not end.closing or not (session := _session(records, end)):
        return
    last = max([datetime.now(UTC), *(found.ended_at for found in records.sessions if found.ended_at)])
    place = {"ref": Ref(source=session.ref.source, pointer="/closing"), "step": _AFTER_EVERY_STEP}
    said = {"session": session.id, "speaker": "agent", "text": end.closing, "ends_turn": True}
    intake.add(Statement.model_validate(place | said | {"at": last + timedelta(seconds=1)}))
