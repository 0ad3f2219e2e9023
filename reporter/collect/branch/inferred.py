"""The code that a run saw, where nothing noted it.

The sessions' edits are replayed, which gives each file as they left it. What they do not explain was changed by hand
or by a script, and the file's time and the commits tell whether that was after the run.
"""

import hashlib
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from reporter.collect.branch.observed import SeenFile
from reporter.collect.branch.past import BranchPast
from reporter.collect.branch.places import HeadLog
from reporter.collect.branch.versions import ABSENT, Versions, after_edit, is_text, plain
from reporter.git.reflog import ReflogEntry
from reporter.model.limits import MAX_SOURCE_BYTES
from reporter.model.order import timestamp, when
from reporter.model.roles import needs_testing
from reporter.model.session import Command, Edit, Step

PlacedEdit = tuple[Edit, HeadLog]

_BRINGS_THE_BASE = ("rebase", "merge", "pull", "commit (merge)")
_BRINGS_COMMITS = ("pull", "merge", "cherry-pick", "revert")
_CHECKOUT_SECONDS = 5
_UNATTENDED_SECONDS = 120
"""Nobody is thought to have edited a file by hand between an agent's edit of it and a run this soon after."""


class _OnDisk(NamedTuple):
    written: float
    content: bytes | None


def order(step: Step) -> tuple[float, int]:
    return when(step), step.step


class Inferred:
    def __init__(
        self, versions: Versions, past: BranchPast, paths: Collection[str], edits: Mapping[str, Sequence[PlacedEdit]]
    ) -> None:
        self._versions, self._past, self._edits = versions, past, edits
        tracked = (path for path in edits if versions.files.before(path))
        self._paths = sorted(filter(needs_testing, {*paths, *tracked}))
        self._replayed, self._on_disk = cache(self._replay), cache(_on_disk)
        self._id_of = cache(_stand_in_for_id)

    def differing(self, command: Command, head: HeadLog) -> Iterator[SeenFile]:
        return filter(None, (self.seen(path, command, head) for path in self._paths))

    def seen(self, path: str, step: Step, head: HeadLog) -> SeenFile | None:
        """Give a file as it was at a step, unless it is shipped so."""
        edits, now = self._edits.get(path, ()), self._versions.now(path)
        done = bisect_right(edits, order(step), key=lambda placed: order(placed[0]))
        committed = self._committed(path, head, when(step))
        believed = self._believed(path, done, committed)
        if believed == now:
            return None
        seen = SeenFile(path, self._id_of(believed) if believed is not None else f"after {done} edits", believed)
        if done < len(edits):
            return seen._replace(cosmetic=believed is None and all(edit.cosmetic for edit, _ in edits[done:]))

        disk = self._on_disk(head.root / path) if head.covers(when(step)) else None
        is_shipped = disk is not None and (disk.content is None or disk.content == now or not is_text(now))
        if disk and disk.written <= timestamp((isinstance(step, Command) and step.ended_at) or step.at):
            # It has not been written since. Unless a filter stands between the two, the run saw what is on disk.
            return seen if not is_shipped and disk.content == believed else None
        if believed is None and (committed == now or (done and now == ABSENT)):
            return None
        if disk and is_shipped and not self._git_wrote(path, head, when(step), disk.written):
            return seen
        found = self._by_history(path, step, head, edits[-1][0] if edits else None, believed is not None)
        return found and seen._replace(unsure=found == "unsure")

    def _by_history(
        self, path: str, step: Step, head: HeadLog, last: Edit | None, is_known: bool
    ) -> Literal["code", "unsure"] | None:
        """The file's time says nothing, because git has written it since, or it is not checked out."""
        past, at, contents = self._past, when(step), self._versions.files.contents
        later = (commit for commit in past.paths.get(path, ()) if commit.authored >= at)
        if any(contents.blob(commit.id, path) != self._versions.files.now(path) for commit in later):
            return "code"
        position = head.surely_before(at)
        commit = head.commit_at(position)
        was_rebased = any(entry.message.startswith(_BRINGS_THE_BASE) for entry in head.entries[position:])
        if commit and was_rebased and contents.blob(past.base_of(commit), path) != self._versions.files.before(path):
            return "code"
        if commit and self._arrived_by_git(path, commit, head.entries[position:]):
            return "code"
        if last is None:
            return "unsure"
        if not is_known:
            return None
        return "code" if last.session == step.session and at - when(last) < _UNATTENDED_SECONDS else "unsure"

    def _arrived_by_git(self, path: str, commit: str, later: Sequence[ReflogEntry]) -> bool:
        """Whether a pull, a cherry-pick or a revert brought the shipped content, so that it never lay uncommitted."""
        files = self._versions.files
        if files.contents.blob(commit, path) == files.now(path):
            return False
        first = next((entry for entry in later if files.contents.blob(entry.commit, path) == files.now(path)), None)
        return bool(first and first.message.startswith(_BRINGS_COMMITS))

    def _believed(self, path: str, done: int, committed: bytes) -> bytes | None:
        """Give the file after so many of its edits, unless git has since put something else in its place."""
        if not done:
            return committed
        replayed = self._replayed(path)[:done]
        edit, head = self._edits[path][done - 1]
        is_news = committed != self._committed(path, head, when(edit)) and committed not in replayed
        return committed if is_news and replayed[-1] is not None else replayed[-1]

    def _replay(self, path: str) -> list[bytes | None]:
        """Give the file as it was after each edit."""
        replayed: list[bytes | None] = []
        content = known = None
        for edit, head in self._edits[path]:
            committed = self._committed(path, head, when(edit))
            if committed != known and committed not in replayed:
                content = committed
            known, content = committed, after_edit(content, edit)
            replayed.append(content)
        return replayed

    def _committed(self, path: str, head: HeadLog, at: float) -> bytes:
        """Give the file as it is in the commit that was checked out at a time."""
        branch_range = self._past.branch_range
        commit = head.commit_at(head.surely_before(at))
        earlier = (commit.id for commit in reversed(branch_range.commits) if commit.committed + 1 <= at)
        return self._versions.in_commit(commit or next(earlier, branch_range.base), path)

    def _git_wrote(self, path: str, head: HeadLog, since: float, written: float) -> bool:
        """Whether a switch, a rebase or a stash after a time accounts for when a file was last written."""
        blob = self._versions.files.contents.blob
        for before, entry in pairwise(head.entries[max(head.surely_before(since) - 1, 0) :]):
            if entry.message == "reset: moving to HEAD" and since < entry.second + 1 and entry.second <= written:
                return True
            is_near = entry.second - _CHECKOUT_SECONDS <= written <= entry.second + 1 and not entry.is_commit
            if is_near and blob(before.commit, path) != blob(entry.commit, path):
                return True
        return False


def _stand_in_for_id(content: bytes) -> str | None:
    return None if content == ABSENT else hashlib.sha256(content).hexdigest()[:40]


def _on_disk(path: Path) -> _OnDisk:
    with suppress(OSError, ValueError):
        status = path.lstat()
        is_readable = path.is_file() and not path.is_symlink() and status.st_size <= MAX_SOURCE_BYTES
        return _OnDisk(status.st_mtime, plain(path.read_bytes()) if is_readable else None)
    with suppress(OSError, ValueError):
        return _OnDisk(path.parent.stat().st_mtime, ABSENT)  # It was removed no later than this.
    return _OnDisk(float("nan"), ABSENT)
