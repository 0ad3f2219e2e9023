"""Shares the report of a push that git's hook did not see, because the agent turns git's hooks off.

Git itself says whether the push succeeded: it then moves the remote's branch here, and logs why.
"""

import os.path
from pathlib import Path

from reporter.facts.shell.line import analyse
from reporter.facts.shell.programs import git_arguments
from reporter.git.program import Repository
from reporter.git.run_notes.health import last_fired, note_firing
from reporter.git.run_notes.notes import line_digest
from reporter.git.run_notes.worktree import Worktree, enabled_worktree
from reporter.git.store import Store
from reporter.sources.agents.hooks import ShellEvent
from reporter.workflows.enable.push_hook import PushHook
from reporter.workflows.hook.pre_push import Pushed, push_options, share, up_to_date

_PUSHES_REMEMBERED = 50


def around_push(event: ShellEvent) -> str:
    """Give what the user should be told."""
    calls = [(call, git_arguments(call.argv)) for call in analyse(event.line).calls if call.argv[:1] == ("git",)]
    pushes = [(call, git) for call, git in calls if git.rest[:1] == ("push",)]
    if not pushes or any(push_options(list(git.rest)) & {"-n", "--dry-run", "--no-verify"} for _, git in pushes):
        return ""
    call, git = pushes[-1]
    folder = os.path.join(event.cwd, os.path.expanduser(call.directory), git.last({"-C"}) or "")  # noqa: PTH111, PTH118
    worktree = enabled_worktree(folder)
    if not worktree:
        return ""
    store = Store(repository := Repository(Path(worktree.root)))
    if not (remote := store.remotes.chosen) or not PushHook.of(repository).installed:
        return ""
    mark = f"pushing/{line_digest(event.session + event.line)}"
    tips = repository.line("for-each-ref", "--format=%(objectname) %(refname)", f"refs/remotes/{remote}/")
    if event.moment == "before":
        worktree.write(mark, os.fsencode(tips))
        worktree.prune("pushing", _PUSHES_REMEMBERED, 16 << 20)
        return ""
    if (before := _before(worktree, mark)) is None:
        return ""
    pushed = [
        ref for tip in tips.splitlines() if tip not in before and (ref := _moved(repository, remote, *tip.split()))
    ]
    if not pushed and "Everything up-to-date" in event.output:
        named = next((word for word in git.rest[1:] if not word.startswith("-")), None)
        usual = repository.attempt("rev-parse", "--abbrev-ref", "@{push}").stdout.decode().partition("/")[0]
        pushed = list(up_to_date(repository, remote)) if (named or usual) == remote else []
    said: list[str] = []
    if pushed:
        note_firing(worktree, "pre-push")
        share(worktree, store, remote, pushed, said.append, said.append)
    return "\n".join(f"reporter: {text}" for text in said)


def _before(worktree: Worktree, mark: str) -> set[str] | None:
    """Give the remote's branches as the line began. None if that was not seen, or git's hook has run since."""
    tips, began = worktree.read(mark), worktree.written_at(mark) or 0
    worktree.delete(mark)
    return None if tips is None or (last_fired(worktree, "pre-push") or 0) > began else set(tips.splitlines())


def _moved(repository: Repository, remote: str, commit: str, ref: str) -> Pushed | None:
    """A fetch moves it too."""
    if repository.line("log", "--walk-reflogs", "-1", "--format=%gs", ref, "--") != "update by push":
        return None
    target = ref.removeprefix(f"refs/remotes/{remote}/")
    is_own = commit == repository.commit("HEAD") != repository.commit(f"refs/heads/{target}")
    branch = (is_own and repository.current_branch()) or target
    return Pushed(commit, branch, target, repository.commit(f"{ref}@{{1}}"))
