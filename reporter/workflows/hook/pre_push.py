"""What git's pre-push hook does: report on each pushed branch, and send the evidence to the chosen remote.

It runs before the remote has said whether it takes the branch. Nothing that goes wrong here stops the push.
It stops only a push in which git itself would send the evidence refs, since nothing else can keep those back,
and one of files that were committed while `reporter prove` had them swapped.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import psutil

from reporter.checks.rule import plural
from reporter.collect.branch.gather import NothingToReport
from reporter.git import destination
from reporter.git.branch import default_branch
from reporter.git.entries import StoredBundle
from reporter.git.program import Repository
from reporter.git.refs import ROOT
from reporter.git.run_notes.health import note_firing, note_trouble
from reporter.git.run_notes.worktree import Worktree
from reporter.git.store import Store
from reporter.git.swapped import why_swapped
from reporter.model.bundle import Bundle
from reporter.model.errors import ReporterError, describe
from reporter.model.label import Label
from reporter.model.selection import latest, retells
from reporter.redact.redactor import redact_message
from reporter.render.headline import answers, headline
from reporter.workflows.branch import branch_verdict, report_branch
from reporter.workflows.enable.push_hook import STOP_THE_PUSH, PushHook
from reporter.workflows.sharing import open_link, send, store_bundle

MAX_BRANCHES = 10
"""A push of more, as with --mirror, moves a repository, and is nobody's work."""
MAX_WAIT_SECONDS = 15
"""How long the push waits for the remote on account of the evidence, in all."""

_NO_EVIDENCE = "No evidence was shared"
_NOT_ENABLED = (
    f"{_NO_EVIDENCE}: this clone has chosen no remote for it. `reporter enable` does, and says what is shared."
)
_SENT_BY_GIT = f"This push includes the stored evidence under {ROOT}, sent or not, as --mirror does."
_STOPPED = " So it is stopped. Push with --all and with --tags, or add --no-verify to send the evidence too."
_SWAPPED_IN = "The push is stopped, since the last commit may hold the base's source in place of yours."
_FINDINGS_SHOWN = 3
_HEADS = "refs/heads/"

Tell = Callable[[str], None]


class Pushed(NamedTuple):
    commit: str
    branch: str | None
    """Its name here. None for a tag."""
    target: str | None = None
    """Its name on the remote."""
    previous: str | None = None
    """What the remote has under that name."""


def before_push(worktree: Worktree, remote: str, refs: str, tell: Tell) -> None:
    """`refs` is what git gives the hook on its standard input."""
    with _never_in_the_way(worktree, _NO_EVIDENCE, tell):
        options, repository = _options_of_the_push(), Repository(Path(worktree.root))
        if options & {"-n", "--dry-run"}:
            return
        if swapped := why_swapped(worktree.root):
            from reporter.workflows.prove.swap import Swap  # It loads all of `prove`, which other pushes are spared.

            if Swap(worktree).is_committed():
                tell(f"{_SWAPPED_IN} {swapped}")
                sys.exit(STOP_THE_PUSH)
            tell(str(swapped))  # A push reports on commits, which are sound.
        store, say = Store(repository), None if options & {"-q", "--quiet"} else tell
        chosen = store.remotes.chosen
        if any(line.startswith(ROOT) for line in refs.splitlines()):
            tell(_SENT_BY_GIT + _STOPPED * bool(chosen))
            if chosen:
                sys.exit(STOP_THE_PUSH)
        elif not chosen:
            # A hook of this clone's own was meant to share. A committed one runs for those who never agreed, too.
            if say or PushHook.of(repository).private:
                tell(_NOT_ENABLED)
        elif destination.is_chosen(repository, store.remotes, remote):
            note_firing(worktree, "pre-push")
            pushed = list(_pushed(repository, refs) if refs.strip() else up_to_date(repository, chosen))
            if pushed:
                share(worktree, store, chosen, pushed, tell, say)
        elif say:
            say(f"{_NO_EVIDENCE}: it goes only to {chosen}. `reporter push REMOTE` sends it elsewhere.")


def share(worktree: Worktree, store: Store, remote: str, pushed: list[Pushed], tell: Tell, say: Tell | None) -> None:
    link = None
    with _never_in_the_way(worktree, _NO_EVIDENCE, tell):  # The reports are still made, for `reporter push` to send.
        link = open_link(store, remote, MAX_WAIT_SECONDS)
    branches = [ref for ref in pushed if ref.branch]
    if len(branches) > MAX_BRANCHES:
        branches = []
        if say:
            say(f"No report is made for a push of more than {MAX_BRANCHES} branches.")
    stored: list[StoredBundle] = []
    for ref in branches:
        with _never_in_the_way(worktree, f"No report was made of {ref.branch}", tell), suppress(NothingToReport):
            stored += _report(store.repository, ref, say)
    if link and (sent := send(link, {ref.commit: ref.branch for ref in pushed}, stored).bundles) and say:
        count = plural(len(sent), "bundle")
        say(f"Shared {count} with {remote}. `reporter render` shows it; `reporter withdraw` takes it back.")


@contextmanager
def _never_in_the_way(worktree: Worktree, loss: str, tell: Tell) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        text = f"{loss}, and the push goes on. {describe(error, 'It')}"
        tell(text)
        with suppress(OSError):
            note_trouble(worktree, redact_message(text))


def _options_of_the_push() -> set[str]:
    """Git runs the hook for a dry run too, and does not tell it. So this reads the words of the `git push` above us."""
    with suppress(psutil.Error):
        for parent in psutil.Process().parents():
            words = parent.cmdline()
            if words and Path(words[0]).stem in {"git", "git-push"}:
                return push_options(words)
    return set()


def push_options(words: list[str]) -> set[str]:
    """Git takes `-fn` for `-f -n`, and any beginning of a long option that is not ambiguous."""
    options = set()
    for word in words[words.index("push") + 1 if "push" in words else 1 :]:
        if word.startswith("--"):
            options |= {name for name in ("--dry-run", "--quiet", "--no-verify") if word[2:] and name.startswith(word)}
        elif word.startswith("-"):
            options |= {f"-{letter}" for letter in word[1:].partition("o")[0]}  # -o takes the rest as its value.
    return options


def _pushed(repository: Repository, refs: str) -> Iterator[Pushed]:
    for line in filter(str.strip, refs.splitlines()):
        source, new, target, old = line.rsplit(" ", 3)
        if not target.startswith((_HEADS, "refs/tags/")) or not (commit := repository.commit(new)):
            continue  # A deletion names no commit.
        if not target.startswith(_HEADS):
            yield Pushed(commit, None)
            continue
        own = repository.current_branch() if source in {"HEAD", "@"} else None
        name = own or (source if source.startswith(_HEADS) else target).removeprefix(_HEADS)
        yield Pushed(commit, name, target.removeprefix(_HEADS), repository.commit(old))


def up_to_date(repository: Repository, remote: str) -> Iterator[Pushed]:
    """With no commit to send, a push is how a later test run reaches the pull request."""
    branch, head = repository.current_branch(), repository.commit("HEAD")
    if branch and head and repository.commit(f"refs/remotes/{remote}/{branch}") == head:
        yield Pushed(head, branch, branch, head)


def _report(repository: Repository, pushed: Pushed, say: Tell | None) -> list[StoredBundle]:
    against = default_branch(repository, pushed.commit)
    direct = pushed.target in {against, against.partition("/")[2]}
    if direct and pushed.previous in {None, pushed.commit}:
        return []
    bundle = report_branch(
        repository,
        commit=pushed.commit,
        branch=pushed.branch,
        against=pushed.previous if direct else against,
    )
    change = bundle.evidence.records.change
    if direct and not (change and change.contributions):
        return []  # No pull request will show it, and a release must not take it for evidence.
    if direct and change and (merged := _told_by(Store(repository), bundle, Label.of(change, datetime.now(UTC)))):
        return merged  # They are sent in its place, if the remote lacks them.
    entry = store_bundle(repository, bundle)
    if say:
        verdict = branch_verdict(bundle, repository)
        say(f"{pushed.branch}: {answers(verdict)}. {headline(verdict)}")
        for finding in verdict.errors[:_FINDINGS_SHOWN]:
            say(f"  {finding.rule}: {finding.message}")
    return [entry]


def _told_by(store: Store, bundle: Bundle, label: Label) -> list[StoredBundle]:
    """Find the bundles of the branches that were merged, if they hold all its files, sessions and commands."""
    sendable = (entry for entry in store.entries if entry.label.format == bundle.content.format)
    merged = latest([entry for entry in sendable if retells(label, entry.label)])
    with store.unpacked(merged) as files, suppress(ReporterError):
        return [] if _substance(bundle).difference(*(_substance(file.load()) for file in files)) else merged
    return []


def _substance(bundle: Bundle) -> set[object]:
    records = bundle.evidence.records
    files = ((file.path, file.blob) for file in (records.change.files if records.change else ()))
    return {*files, *(source.sha256 for source in records.sources), *(command.ref for command in records.commands)}
