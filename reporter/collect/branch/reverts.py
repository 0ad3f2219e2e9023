"""Finds the tests that go because the commit which wrote them is taken back. No message is asked."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from reporter.collect.branch.versions import Versions
from reporter.git.graph import diffs
from reporter.model.roles import is_measurable
from reporter.model.weakening import Weakening

_BLAMED = re.compile(rb"^([0-9a-f]{40,64}) [0-9]+ ([0-9]+)", re.MULTILINE)
_UNDONE = 0.8


def not_reverted(versions: Versions, weakenings: Sequence[Weakening]) -> list[Weakening]:
    """Where history is missing, as in a shallow clone, nothing counts as reverted."""
    lines: dict[str, set[int]] = defaultdict(set)
    if any(map(is_measurable, versions.files.changed)):
        for found in weakenings:
            if found.before and found.test and found.kind != "skipped":
                lines[found.path].add(found.before.line)
    is_undone, reverted = cache(lambda commit: _is_undone(versions, commit)), set[tuple[str, int]]()
    branch = versions.files.branch_range
    for path, numbers in lines.items():
        asked = ("--porcelain", "--no-textconv", "--ignore-revs-file=", f"-L{min(numbers)},{max(numbers)}", branch.base)
        blamed = branch.repository.attempt("blame", *asked, "--", versions.files.old_name(path)).stdout
        written = ((commit.decode(), int(line)) for commit, line in _BLAMED.findall(blamed))
        reverted |= {(path, line) for commit, line in written if line in numbers and is_undone(commit)}
    return [found for found in weakenings if not found.before or (found.path, found.before.line) not in reverted]


def _is_undone(versions: Versions, commit: str) -> bool:
    """What the commit did to the product is taken back, and next to nothing is written in its place."""
    files = versions.files
    (diff,) = diffs(files.branch_range.repository, [(None, commit)])
    changed = {path: blobs for path, blobs in diff.items() if is_measurable(path)}
    if 2 * len(changed.keys() & files.changed.keys()) <= len(changed):
        return False
    sides = ((*blobs, files.before(path), files.now(path)) for path, blobs in changed.items())
    earlier, later, base, now = (_lines(versions, blobs) for blobs in zip(*sides, strict=True))
    added, removed = later - earlier, earlier - later
    undone = (added & (base - now)).total() + (removed & (now - base)).total()
    return 0 < _UNDONE * (added.total() + removed.total() + (now - base - removed).total()) <= undone


def _lines(versions: Versions, blobs: Sequence[str | None]) -> Counter[bytes]:
    lines = (line.strip() for blob in filter(None, blobs) for line in versions.of_blob(blob).split(b"\n"))
    return Counter(line for line in lines if re.search(rb"\w", line))
