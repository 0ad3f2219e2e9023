"""The stretches of a session after which a file was as before. They matter only where no snapshot shows the code."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, chronology
from reporter.checks.grouping import grouped
from reporter.checks.runs.runs import BY_START, Run, verification_runs
from reporter.checks.runs.scopes import covers, resolve, scopes
from reporter.model.roles import is_source
from reporter.model.session import Edit


@view
def taken_back(case: Case) -> dict[int, tuple[Place, Place]]:
    """Give, by the `id` of an edit, the shortest stretch around it that left its file as it was."""
    order, found = chronology(case), dict[int, tuple[Place, Place]]()
    edits = case.records.edits if any(edit.undoes is not None for edit in case.records.edits) else []
    for of_a_file in grouped(edits, lambda edit: (edit.ref.source, resolve(edit.cwd, edit.path))).values():
        standing: list[Edit] = []
        for edit in sorted(of_a_file, key=order.start):
            standing.append(edit)
            if edit.undoes is not None:
                first = bisect_left(standing, edit.undoes, key=lambda earlier: earlier.step)
                found |= dict.fromkeys(map(id, standing[first:]), (order.start(standing[first]), order.start(edit)))
                del standing[first:]
    return found


def failures_taken_back(case: Case) -> Iterator[Run]:
    """Find the failures that came with an edit and went with it, as when code is broken to try a test.

    The same tests had passed just before, so they are no older fault that was being looked into.
    """
    spans = sorted(set(taken_back(case).values()))
    tests = [run for run in verification_runs(case) if spans and run.verification.kind == "test"]
    edits = (edit for edit in case.records.edits if spans and id(edit) not in taken_back(case) and is_source(edit.path))
    lasting = sorted(map(chronology(case).start, edits))
    for start, end in spans:
        first, last = (bisect_right(tests, place, key=BY_START) for place in (start, end))
        before = tests[first - 1] if first else None
        if before and before.result == "passed" and bisect_right(lasting, before.start) == bisect_right(lasting, end):
            failed = (run for run in tests[first:last] if run.result == "failed" and not run.snapshot)
            yield from (run for run in failed if covers(scopes(case)[before], scopes(case)[run]))
