"""Every changed file: from git for a branch, and otherwise from the sessions' edits."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import get_args

from reporter.checks.case import Case, view
from reporter.checks.chronology import chronology
from reporter.checks.grouping import grouped
from reporter.checks.runs.checkouts import TEMPORARY
from reporter.checks.runs.files import Tested, tested
from reporter.checks.runs.scopes import enclosing, resolve
from reporter.checks.runs.standing import results_of_ci, standing
from reporter.checks.tested.lines import changed_lines
from reporter.checks.tested.proof import changed_tests, proof
from reporter.model.base import Ref
from reporter.model.change import BranchChange
from reporter.model.roles import needs_testing
from reporter.model.session import Edit
from reporter.render.tested import lines_that_ran

_SINCE: dict[Tested, str] = {
    "failing": "❌ tests fail",
    "failing elsewhere": "⚠️ tests fail elsewhere",
    "no": "❌ no",
    "perhaps": "⚠️ perhaps",
    "by other tests": "➖ not by these tests",
    "but for comments": "✅ but for comments",
    "yes": "✅ yes",
    "not needed": "➖ not needed",
}


@dataclass(frozen=True)
class FileRow:
    path: str
    added: int | None
    removed: int | None
    by: str
    """Empty where no session is in the evidence, and so nothing is known of any file."""
    tested: Tested
    remark: str = ""
    """Such as "deleted". Backticks mark code."""
    since: str = ""
    """`tested` in words. It is empty where the answer holds for all files, or where better is known."""
    lines: tuple[str, str] | None = None
    """How many of its changed lines ran, and which did not."""
    first_missed: Ref | None = None
    edits: int = 0
    is_summed: bool = False
    """Its lines are those of several edits added up, since there is no diff from git."""

    @property
    def ref(self) -> Ref:
        """Stands for the list of its edits."""
        return Ref(source=self.path, pointer="/edits")


@view
def changed_files(case: Case) -> list[FileRow]:
    """List the changed files, with those that need a look first."""
    rows = _of_a_branch(case, case.records.change) if case.records.change else _of_the_sessions(case)
    return sorted(rows, key=lambda file: (get_args(Tested).index(file.tested), not file.first_missed, file.path))


@view
def edits_of_files(case: Case) -> dict[str, list[Edit]]:
    """Give the sessions' edits of each changed file that has any, in their order."""
    if change := case.records.change:
        by_digest = grouped(case.records.edits, lambda edit: edit.path_digest)
        found = {file.path: by_digest[file.path_digest] for file in change.files if file.path_digest in by_digest}
    else:
        found = {path: edits for (path, inside), edits in _edits_by_file(case).items() if inside}
    return {path: sorted(edits, key=chronology(case).start) for path, edits in found.items()}


@view
def edits_elsewhere(case: Case) -> list[str]:
    """List the files written outside the project, such as scratch files and an agent's own notes."""
    return [] if case.records.change else [path for (path, inside) in _edits_by_file(case) if not inside]


def nothing_changed(case: Case) -> str:
    """Give the sentence for sessions with no changed file."""
    unsure = (step.unseen_edits or step.state in {"unanswered", "unknown", "running"} for step in case.records.commands)
    if any(unsure):
        return "No file is known to have changed."
    return "No file of the project was changed." if edits_elsewhere(case) else "No file was changed."


def _of_a_branch(case: Case, change: BranchChange) -> Iterator[FileRow]:
    changes = (change for stale in standing(case).stale for change in stale.changes)
    by_others = {change.path for change in changes if change.kind == "code" and not change.step}
    states = {file.path: tested(case, file.path) for file in change.files}
    words = _words_for(case, states.values()) if change.contributions and not results_of_ci(case) else {}
    measured = {file.path: file for file in lines.files} if (lines := changed_lines(case)) else {}
    for file in change.files:
        gone = f"moved to `{file.moved_to}`" if file.moved_to else "" if file.blob else "deleted"
        remark = ", ".join(filter(None, (gone, "not committed" * file.uncommitted)))
        agents = _runtimes(case, file.by)
        by = agents + ", then by hand or a script" * (file.path in by_others) if agents else "no session"
        by = by if case.records.sessions else ""
        state, own = states[file.path], measured.get(file.path)
        missed = Ref(source=file.path, line=own.missed[0]) if own and own.missed else None
        ran = lines_that_ran(own) if own else None
        since, edits = words.get(state, ""), len(edits_of_files(case).get(file.path, ()))
        yield FileRow(file.path, file.added, file.removed, by, state, remark, since, ran, missed, edits)


def _words_for(case: Case, states: Iterable[Tested]) -> dict[Tested, str]:
    """That a passing run saw a file is worth no tick once it is known what the tests make of the change."""
    has_unrun = any(row.result in ("not run", "skipped") and row.run for row in changed_tests(case))
    if not (changed_lines(case) or proof(case).run or has_unrun):
        return _SINCE
    is_news = not {"yes", "but for comments", "not needed"}.issuperset(states)
    return {state: words.replace("✅", "➖") for state, words in _SINCE.items() if is_news}


def _of_the_sessions(case: Case) -> Iterator[FileRow]:
    removals = {(step.ref.source, at, effect.target) for step in case.records.commands for effect in step.effects
                if effect.kind == "remove" for at in (step.step, step.end_step)}  # fmt: skip
    for path, edits in edits_of_files(case).items():
        last = edits[-1]
        state = tested(case, resolve(last.cwd, last.path)) if needs_testing(path) else "not needed"
        yield FileRow(
            path,
            _total(edit.added for edit in edits),
            _total(edit.removed for edit in edits),
            _runtimes(case, (edit.session for edit in edits)) or "a command",
            state,
            "deleted" if (last.ref.source, last.step, last.path) in removals else "",
            _SINCE[state],
            edits=len(edits),
            is_summed=len(edits) > 1,
        )


@view
def _edits_by_file(case: Case) -> dict[tuple[str, bool], list[Edit]]:
    """Group the edits by path from the project's folder, or by whole path for what lies outside it."""
    roots = {resolve(session.cwd) for session in case.records.sessions if session.cwd} - {"/"}

    def place(cwd: str | None, written: str) -> tuple[str, bool]:
        path = resolve(cwd, written)
        if root := min(roots.intersection(enclosing(path)), key=len, default=None):
            return path.removeprefix(f"{root}/"), True
        return path, not (TEMPORARY.match(path) or "/." in path)

    places = {spelling: place(*spelling) for spelling in {(edit.cwd, edit.path) for edit in case.records.edits}}
    return grouped(case.records.edits, lambda edit: places[edit.cwd, edit.path])


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _runtimes(case: Case, sessions: Iterable[str | None]) -> str:
    return " and ".join(dict.fromkeys(runtime_of(case).get(name, "an agent") for name in sessions if name))


@view
def runtime_of(case: Case) -> dict[str | None, str]:
    return {session.id: session.runtime for session in case.records.sessions}
