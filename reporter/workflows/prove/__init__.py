"""Runs a command on the base's source with the branch's tests, and then on the branch."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from reporter.facts.shell.line import analyse
from reporter.facts.shell.programs import INTERPRETERS
from reporter.facts.shell.proving import FIRST_RUN, SECOND_RUN
from reporter.git.branch import BranchRange
from reporter.git.program import Repository
from reporter.git.run_notes.worktree import Worktree, worktree_at
from reporter.git.swapped import RESTORE, require_unswapped, take_lock
from reporter.git.working_tree import changes_since
from reporter.model.errors import ReporterError, describe
from reporter.model.roles import needs_testing
from reporter.storage.config import load_config
from reporter.workflows.capture.for_branch import keep_run
from reporter.workflows.capture.process import held_signals
from reporter.workflows.prove.plan import named, plan_for, require_clean
from reporter.workflows.prove.shown import Shown, read_trial, shown_by
from reporter.workflows.prove.swap import Swap


def prove_change(
    argv: Sequence[str],
    against: str | None,
    timeout: float | None,
    say: Callable[[str], None],
    on_compile: Callable[[], None],
) -> Shown:
    require_unswapped(Path.cwd())
    with _to_ourselves() as (worktree, signals):
        repository, swap = Repository(Path(worktree.root)), Swap(worktree)
        if swap.journal():  # Another run was cut off since we looked.
            raise ReporterError("The base's source is still in place.", RESTORE)
        branch = BranchRange.find(repository, against=against)
        require_clean(repository)
        plan, test_commands = plan_for(branch, set(_scripts(argv))), load_config(Path.cwd()).test_commands
        worktree.write("captures/.writable")
        say(f"{FIRST_RUN}: {named(plan)} as on `{branch.against}`.")
        try:
            swap.to_base(branch.tip, plan)
            first = keep_run(worktree, argv, (), timeout, signals, on_compile, proving="without")
        finally:
            _put_back(swap, repository)
        without = read_trial(first, test_commands, "Without the change")
        changed = [path for path in changes_since(repository, [branch.tip])[0] if needs_testing(path)]
        if changed:
            cure = "Nothing was overwritten. Commit that or undo it, and try again."
            raise ReporterError(f"{named(changed)} changed during the first run, so the two would not compare.", cure)
        say(f"{SECOND_RUN}:")
        second = keep_run(worktree, argv, (), timeout, signals, on_compile, proving="with")
        return shown_by(without, read_trial(second, test_commands, "With the change"), first.finished)


def restore() -> str:
    with _to_ourselves() as (worktree, _):
        swap = Swap(worktree)
        was_swapped = swap.journal()
        _put_back(swap, Repository(Path(worktree.root)))
    return "Your files are back." if was_swapped else "There is nothing to restore."


@contextmanager
def _to_ourselves() -> Iterator[tuple[Worktree, list[int]]]:
    if not (worktree := worktree_at(Path.cwd())):
        raise ReporterError(
            "This folder is in no git repository.", "Run `reporter prove` on the branch with the change."
        )
    lock = take_lock(worktree)
    try:
        with held_signals() as signals:
            yield worktree, signals
    finally:
        lock.release()


def _put_back(swap: Swap, repository: Repository) -> None:
    journal = swap.journal()
    try:
        left = swap.back()
    except (OSError, ReporterError) as error:
        raise ReporterError(f"The base's source is still in place. {describe(error)}", RESTORE) from error
    if not journal:
        return
    commit = journal.commit[:12]
    staged = journal.files.keys() & repository.fields("diff-index", "--cached", "--name-only", commit, "--")
    if left:
        raise ReporterError(
            f"Edited, committed or checked out while the base's source was in place, and left so: {named(left)}.",
            f"The rest is back. Your version is in commit {commit}: `git diff {commit}` compares, and "
            f"`git restore --source={commit} --staged --worktree -- FILE` brings it back in place of what is there.",
        )
    if staged:
        cure = "Before you commit, undo that with `git restore --staged -- FILE`."
        raise ReporterError(
            f"Your files are back, but the base's version of {named(staged)} was staged meanwhile.", cure
        )


def _scripts(argv: Sequence[str]) -> Iterator[str]:
    for words in analyse(shlex.join(argv)).commands:
        yield from (PurePosixPath(word).name for word in words[: 2 if words[0] in INTERPRETERS else 1])
