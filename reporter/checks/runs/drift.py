"""How the code that a run saw differs from later code. Nothing else decides whether a run is stale.

Content decides wherever it is known, so an edit by a script counts and one that was undone does not. The sessions'
steps then only say who made a difference, and when. Where it is not known, those steps are the differences.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import get_args

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME, Place, chronology
from reporter.checks.grouping import grouped
from reporter.checks.runs.code_changes import Change, all_changes, changes_around, looks_like_litter
from reporter.checks.runs.reach import depends_on, would_run
from reporter.checks.runs.runs import Run, snapshots, verification_runs
from reporter.checks.runs.taken_back import taken_back
from reporter.model.code import DriftKind
from reporter.model.roles import needs_testing
from reporter.model.session import Edit, Statement
from reporter.model.snapshot import UNNAMED, FileDifference, Snapshot

OTHER_CODE: tuple[DriftKind, ...] = ("code", "unsure", "base")
"""After such a change, a run no longer vouches for the code."""
_START_OF_TIME: Place = (float("-inf"), "", 0)


def drift(case: Case, run: Run, until: Place = END_OF_TIME) -> Iterator[Change]:
    """List what a run depends on and did not see: of the code that is judged, or as far as it was there at a place."""
    yield from _since_it_ran(case, run, until)
    if run.verification.reused and run.result == "passed":
        yield from (change._replace(kind="unsure") for change in _between(case, _makers(case)[run], run))


@view
def _makers(case: Case) -> dict[Run, Run | None]:
    """Give, for each run that reused a result or a build, the last run before it that made one."""
    found: dict[Run, Run | None] = {}
    last: dict[tuple[str | None, str], Run] = {}
    for run in verification_runs(case):
        if reused := run.verification.reused:
            found[run] = last.get((run.clone, reused))
        elif run.verification.kind == "test" and run.result not in {"empty", "idle"}:
            last[run.clone, "result"] = last[run.clone, "build"] = run
        elif run.verification.kind == "build" and run.result not in {"failed", "idle"}:
            last[run.clone, "build"] = run
    return found


def _between(case: Case, maker: Run | None, run: Run) -> Iterator[Change]:
    if maker and maker.snapshot and run.snapshot:
        differences = (found for found in _differences(case, maker.snapshot, run.snapshot) if found.kind == "code")
        return (Change("code", found.path, digest=found.digest) for found in differences if _matters(case, run, found))
    changes = changes_around(case, run).between(maker.start if maker else _START_OF_TIME, run.end)
    return (change for change in changes if change.kind == "code" and would_run(run, change.path))


def _since_it_ran(case: Case, run: Run, until: Place) -> Iterator[Change]:
    if run.snapshot is None:
        return _by_steps(case, run, until)
    lasting = (found for found in _differences(case, run.snapshot, None) if _matters(case, run, found))
    if until == END_OF_TIME:
        return (_with_its_author(case, run, found) for found in lasting)
    return _made_by_then(case, run, list(lasting), until)


def worst(changes: Iterable[Change]) -> Change | None:
    """Give the first of the gravest kind."""
    found = None
    for change in changes:
        if change.kind == "code":
            return change
        if found is None or gravity(change) < gravity(found):
            found = change
    return found


def gravity(change: Change) -> int:
    return get_args(DriftKind).index(change.kind)


def change_since(case: Case, run: Run, until: Place = END_OF_TIME) -> Change | None:
    """Give the gravest change that is more than one of comments and layout."""
    return worst(change for change in drift(case, run, until) if change.kind != "layout")


@view
def is_fresh(case: Case, run: Run) -> bool:
    """Whether it saw the code that is judged, as far as anything shows."""
    return not any(change.kind in OTHER_CODE for change in drift(case, run))


def unseen_by(case: Case, snapshot: Snapshot) -> list[FileDifference]:
    """List the files of the code that is judged which a snapshot has otherwise, in more than comments and layout."""
    return [found for found in _differences(case, snapshot, None) if found.kind != "layout"]


def saw_the_same(case: Case, first: Run, second: Run) -> bool:
    """Tell whether snapshots show that two runs saw the same code."""
    if not (first.snapshot and second.snapshot and case.target):
        return False
    differences = case.target.compare(first.snapshot, second.snapshot)
    return not any(found.kind != "layout" and _matters(case, first, found) for found in differences)


def _by_steps(case: Case, run: Run, until: Place) -> Iterator[Change]:
    """Until the end, what another session did may have been done in another checkout."""
    changes = all_changes(case) if until == END_OF_TIME else changes_around(case, run)
    for change in changes.between(run.start, until):
        if (span := taken_back(case).get(id(change.step))) and run.start < span[0] and span[1] < until:
            continue
        yield change._replace(kind="possible") if change.kind == "code" and not would_run(run, change.path) else change


@view
def _differences(case: Case, seen: Snapshot, now: Snapshot | None) -> list[FileDifference]:
    """Without `now`, compare with the code that is judged."""
    differences = case.target.compare(seen, now) if case.target else []
    return [found for found in differences if found.path == UNNAMED or is_part_of_the_code(case, found.path)]


def is_part_of_the_code(case: Case, path: str) -> bool:
    return needs_testing(path) and path not in _litter(case)


@view
def _litter(case: Case) -> set[str]:
    """A push leaves these out, so they must not make the working tree's verdict another."""
    files = case.records.change.files if case.records.change else ()
    return {file.path for file in files if file.untracked and looks_like_litter(file.path)}


def _matters(case: Case, run: Run, difference: FileDifference) -> bool:
    return difference.kind == "base" or depends_on(case, run, difference.path)


def _made_by_then(case: Case, run: Run, lasting: list[FileDifference], until: Place) -> Iterator[Change]:
    """A change that has been undone since leaves the run true of the code that is judged."""
    assert run.snapshot
    steps = list(changes_around(case, run).between(run.start, until)) if lasting else []
    if (noted := snapshots(case).get(until[1:])) and noted[0].observed:
        then = {found.digest for found in _differences(case, run.snapshot, noted[1]) if found.kind != "layout"}
        yield from (_with_its_author(case, run, found) for found in lasting if found.digest in then)
        return
    edits = {change.digest: change for change in reversed(steps) if change.kind != "layout"}
    for found in lasting:
        if edit := edits.get(found.digest):
            yield Change(found.kind, found.path, edit.step, edit.place, found.digest)
        elif found.kind != "layout":
            yield from [change for change in steps if change.path == UNNAMED][:1]


def _with_its_author(case: Case, run: Run, difference: FileDifference) -> Change:
    """An agent made it if its edit outlasted its turn, or if the run's own turn ended with the file changed."""
    order, digest = chronology(case), difference.digest
    edits = _edits(case).get(digest, []) if difference.kind != "base" else []
    later = (edits[index] for index in range(bisect_right(edits, run.start, key=order.start), len(edits)))
    step: Edit | Statement | None = next(
        (edit for edit in later if _closing_shows(case, run, order.start(edit), digest)[1]), None
    )
    if not step and difference.kind == "code":
        closing, differs = _closing_shows(case, run, run.end, digest)
        step = closing if differs else None
    return Change(difference.kind, difference.path, step, order.start(step) if step else END_OF_TIME, digest)


def _closing_shows(case: Case, run: Run, place: Place, digest: str) -> tuple[Statement | None, bool]:
    """Give the noted end of the turn around a place, and whether the file may then have differed from the run's."""
    closings = _closings(case).get(place[1], [])
    index = bisect_right(closings, place, key=chronology(case).start)
    noted = snapshots(case).get((place[1], closings[index].step)) if index < len(closings) else None
    if not noted or not run.snapshot:
        return None, True
    differences = _differences(case, run.snapshot, noted[1])
    return closings[index], any(found.digest == digest and found.kind != "layout" for found in differences)


@view
def _edits(case: Case) -> dict[str | None, list[Edit]]:
    edits = sorted((edit for edit in case.records.edits if not edit.cosmetic), key=chronology(case).start)
    return grouped(edits, lambda edit: edit.path_digest)


@view
def _closings(case: Case) -> dict[str, list[Statement]]:
    closings = sorted((said for said in case.records.statements if said.ends_turn), key=chronology(case).start)
    return grouped(closings, lambda said: said.ref.source)
