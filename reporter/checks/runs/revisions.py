"""The lines that changed after a run."""

from reporter.checks.case import Case, view
from reporter.checks.rule import Citation
from reporter.checks.runs.drift import drift
from reporter.checks.runs.runs import Run
from reporter.model.base import Ref
from reporter.model.snapshot import Revised

_FILES = 3


def revised_since(case: Case, run: Run) -> list[tuple[str, Revised]]:
    """List the first few files that a run saw otherwise, as far as both contents are known."""
    if not (run.snapshot and case.target and case.records.revised):
        return []
    paths = {change.path for change in drift(case, run) if change.kind == "code"}
    now, found = {file.path_digest: file for file in case.target.code.files}, []
    for file in (file for file in case.target.compare(run.snapshot) if file.path in paths and file.digest in now):
        before = file.seen.blob if file.seen else now[file.digest].before
        if revised := _by_contents(case).get((file.digest, before, now[file.digest].blob)):
            found.append((file.path, revised))
    return found[:_FILES]


def lines_since(case: Case, run: Run) -> list[Citation]:
    hunks = ((path, revised.hunk) for path, revised in revised_since(case, run))
    return [Citation(Ref(source=path, line=hunk.line), hunk.text, is_diff=True) for path, hunk in hunks if hunk]


@view
def _by_contents(case: Case) -> dict[tuple[str, str | None, str | None], Revised]:
    return {(revised.path_digest, revised.before, revised.after): revised for revised in case.records.revised}
