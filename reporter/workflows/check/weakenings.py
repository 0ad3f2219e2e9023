"""What a branch's own diff did to its tests. No bundle is asked, so none can hide it."""

from collections.abc import Callable, Iterator

from reporter.facts.diff.change import Revision
from reporter.facts.diff.weakened import weakenings
from reporter.git.base import Base
from reporter.git.branch import BranchFiles, BranchRange
from reporter.git.program import GitError
from reporter.git.working_tree import readable_name
from reporter.model.limits import MAX_SOURCE_BYTES
from reporter.model.roles import role
from reporter.model.weakening import Weakening


def weakenings_of(base: Base, note: Callable[[str], None]) -> list[Weakening]:
    try:
        with BranchRange.find(base.repository, against=base.tip).files() as files:
            return weakenings(_revisions(files))
    except GitError as error:
        note(f"Weakened tests were not looked for: {error.problem} If the clone is partial, clone without `--filter`.")
        return []


def _revisions(files: BranchFiles) -> Iterator[Revision]:
    moved = {path: counts.moved_from for path, counts in files.lines.items() if counts.moved_from}
    for new in sorted(path for path in files.changed.keys() - moved.values() if role(path) != "documentation"):
        old = moved.get(new, new)
        blobs = files.before(old), files.changed[new]
        before, after = (files.contents.read(blob, MAX_SOURCE_BYTES) for blob in blobs)
        if (before is not None or not blobs[0]) and (after is not None or not blobs[1]):
            yield Revision(blobs[0] and readable_name(old), blobs[1] and readable_name(new), before, after)
