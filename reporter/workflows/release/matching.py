"""Finds the evidence of a change by its content. A commit's id or subject never makes evidence count."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from reporter.checks.release.release_log import Fit
from reporter.git.contents import Contents
from reporter.git.graph import Diff
from reporter.git.merging import edit_gives
from reporter.model.code import path_digest
from reporter.model.label import Label
from reporter.model.limits import MIB
from reporter.model.selection import SoughtChange, select
from reporter.workflows.release.labelled import Group, LabelledBundle

_LARGEST_COUNTED = 64 * MIB
"""The edits of a larger file are still compared, only more slowly."""


@dataclass(frozen=True)
class EvidenceMatch:
    found: LabelledBundle
    fit: Fit
    differing: tuple[str, ...] = ()
    """The files that did not land as the evidence saw them."""


class Matcher:
    """`paths` gives the path for a digest, of all the files that the repository is known to have had."""

    def __init__(
        self, evidence: Sequence[LabelledBundle], contents: Contents, paths: Callable[[str], str | None]
    ) -> None:
        self._path_of, self.digest, self._blob = paths, cache(path_digest), cache(contents.blob)
        self._merge_gives = cache(partial(edit_gives, contents))
        self._lines_changed = cache(partial(_lines_changed, contents))
        self._index: dict[Hashable, list[LabelledBundle]] = defaultdict(list)
        self._widest: dict[str, int] = defaultdict(int)
        for bundle in evidence:
            label, files = bundle.label, bundle.label.files
            for key in (*_marks(label), ("paths", frozenset(label.code)), ("commit", label.commit), *files.items()):
                self._index[key].append(bundle)
            for digest in files:
                self._widest[digest] = max(self._widest[digest], len(files))

    def widest(self, paths: Iterable[str]) -> int:
        """Count the files of the largest evidence that has one of these."""
        return max((self._widest.get(self.digest(path), 0) for path in paths), default=0)

    def at_commit(self, commit: str) -> list[LabelledBundle]:
        return self._index.get(("commit", commit), [])

    def holding(self, path: str, blob: str | None) -> list[LabelledBundle]:
        return self._index.get((self.digest(path), blob), [])

    def edit_gives(self, edit: tuple[str | None, str | None], start: str | None, end: str | None) -> bool:
        """Each edit's lines are counted once, so that a file's many edits are told apart without reading them again."""
        if (tested := self._lines_changed(start, end)) is not None and self._lines_changed(*edit) not in (None, tested):
            return False
        return self._merge_gives(edit, start, end)

    def exact(self, diff: Diff, parent: str | None, commit: str) -> EvidenceMatch | None:
        """Find the newest evidence of this very change."""
        matches = (self._compare(bundle, diff, parent, commit) for bundle in reversed(self._covering(diff)))
        return next((match for match in matches if match and match.fit == "same change"), None)

    def best(
        self, diff: Diff, parent: str | None, commit: str, at: int, may_be_edit: Callable[[LabelledBundle], bool]
    ) -> EvidenceMatch | None:
        """Of equally good ones, give the newest. `at` only says which to try first, where one file has many."""
        alike = filter(may_be_edit, self._index.get(("paths", frozenset(map(self.digest, diff))), []))
        nearest_first = sorted(alike, key=lambda bundle: abs(bundle.label.stored_at.timestamp() - at))
        candidates = dict.fromkeys([*reversed(self._covering(diff)), *reversed(self._sharing(diff)), *nearest_first])
        of_the_same_files = None
        for bundle in candidates:
            match = self._compare(bundle, diff, parent, commit)
            if match and match.fit != "same files":
                return match
            of_the_same_files = of_the_same_files or match
        return of_the_same_files

    def of_other_code(
        self, diff: Diff, commits: Iterable[str], taken: Collection[LabelledBundle]
    ) -> EvidenceMatch | None:
        """Find evidence of an earlier state of the change. It explains a gap, and never closes one."""
        related = [*(bundle for commit in commits for bundle in self.at_commit(commit)), *self._sharing(diff)]
        for bundle in sorted(related, key=lambda bundle: bundle.label.stored_at, reverse=True):
            files = bundle.label.files
            seen = {path for path, (_, after) in diff.items() if files.get(self.digest(path), "") == after}
            if bundle not in taken and len(seen) < len(diff) and not files.keys().isdisjoint(map(self.digest, diff)):
                return EvidenceMatch(bundle, "other code", tuple(sorted(diff.keys() - seen)))
        return None

    def group(self, found: LabelledBundle) -> Group:
        """Give it with the other stored bundles that count for its change."""
        label = found.label
        near = dict.fromkeys(other for key in _marks(label) for other in self._index.get(key, ()) if other.entry)
        chosen = select(near, SoughtChange(label, [label.branch or ""])) if found.entry else []
        return tuple(chosen or [found])

    def _covering(self, diff: Diff) -> list[LabelledBundle]:
        return min((self.holding(path, after) for path, (_, after) in diff.items()), key=len, default=[])

    def _sharing(self, diff: Diff) -> list[LabelledBundle]:
        return [bundle for path, (_, after) in diff.items() if after for bundle in self.holding(path, after)]

    def _compare(self, found: LabelledBundle, diff: Diff, parent: str | None, commit: str) -> EvidenceMatch | None:
        label, files = found.label, found.label.files
        digests = {self.digest(path): path for path in diff}
        if not digests.keys() <= files.keys():
            return None
        edited, is_whole = [], label.code.keys() <= digests.keys()
        for digest, path in digests.items():
            before, after = diff[path]
            start = before if label.base == parent else self._blob(label.base or "", path)
            if files[digest] == after:
                is_whole &= start == before
            elif self.edit_gives((before, after), start, files[digest]):
                edited.append(path)
            else:
                return None
        if any(self._blob_at(commit, digest) != blob for digest, blob in label.code.items() if digest not in digests):
            # The evidence rests on another file, which is not there as it saw it.
            return None
        fit: Fit = "same files" if not is_whole else "same edit" if edited else "same change"
        return EvidenceMatch(found, fit, tuple(edited))

    def _blob_at(self, commit: str, digest: str) -> str | None:
        path = self._path_of(digest)
        return self._blob(commit, path) if path else None


def _marks(label: Label) -> list[Hashable]:
    """List what the bundles of one change may have in common."""
    authored = (("authored", label.branch, second) for second in label.authored)
    return [("content", frozenset(label.code.items())), ("branch", label.branch, label.base), *authored]


def _lines_changed(contents: Contents, before: str | None, after: str | None) -> int | None:
    """Hash the lines that an edit adds and removes, if the clone has both sides. The same edit has the same hash."""
    old, new = (contents.read(blob, _LARGEST_COUNTED) for blob in (before, after))
    if old is None or new is None:
        return None
    lines = Counter(new.split(b"\n"))
    lines.subtract(Counter(old.split(b"\n")))
    return hash(frozenset((line, count) for line, count in lines.items() if count))
