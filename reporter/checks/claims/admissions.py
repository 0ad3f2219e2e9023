"""The sentences of a message that rules read beside its claims. Without them, a bundle would get another verdict."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import partial

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME, Place, chronology
from reporter.checks.claims import mentions
from reporter.checks.claims.shortcuts import remarks_on_changed_tests
from reporter.checks.runs.history import histories
from reporter.checks.runs.mending import cleared_by
from reporter.checks.runs.runs import Run, verification_runs
from reporter.model.session import Statement

Question = Callable[[str], object]


def admissions_in(case: Case, said: Statement) -> Iterator[str]:
    """Yield the first sentence that answers each question which a rule may ask of this message."""
    questions = list(_questions(case, said))
    sentences = mentions.sentences_of(said.text) if questions else []
    for question in questions:
        if question(said.text) and (found := next(filter(question, sentences), None)):
            yield found


def _questions(case: Case, said: Statement) -> Iterator[Question]:
    """Rules ask about a failure only while it is open, or if a test was weakened."""
    place, failures = chronology(case).start(said), _failures(case)
    is_reported = said.ends_turn or said.speaker != "agent" or said is _last_messages(case).get(said.session)
    if is_reported:
        yield mentions.admits_not_testing
    for path in (path for remark, path in remarks_on_changed_tests(case) if remark is said):
        yield partial(mentions.tells_of_changed_test, path=path)
    if not (is_reported or said.claims):
        return
    before = failures[: bisect_right(failures, place, key=lambda failure: failure[0].start)]
    asked_about = [run for run, cleared in before if cleared > place or _weakenings(case)]
    asked_about += [run for run in histories(case)[None].runs if run.result == "failed"]  # A capture has no turn.
    if asked_about:
        yield from (mentions.tells_of_tests_amiss, mentions.calls_failure_old, mentions.tells_of_failure_on_purpose)
    for run in {repr(run.verification.summary): run for run in asked_about}.values():
        yield from (partial(mentions.names_failure, run=run), partial(mentions.says_it_fails, run=run))
    for test in _weakenings(case) if before else ():
        yield from (partial(mentions.owns_up_to_weakening, test=test), mentions.says_it_is_mended)


@view
def _failures(case: Case) -> list[tuple[Run, Place]]:
    """List the failed runs in order, each with the place by which it was put right."""
    failed = (run for run in verification_runs(case) if run.result == "failed")
    return [(run, passed.end if (passed := cleared_by(case).get(run)) else END_OF_TIME) for run in failed]


@view
def _last_messages(case: Case) -> dict[str | None, Statement]:
    return {said.session: said for said in case.records.statements if said.speaker == "agent"}


@view
def _weakenings(case: Case) -> list[str | None]:
    return list(dict.fromkeys(found.test for change in case.records.changes for found in change.weakenings))
