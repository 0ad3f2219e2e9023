"""Finds the evidence of a change by its content. A commit's id or subject never makes evidence count."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from heapq import nsmallest

from reporter.checks.release.release_log import Fit
from reporter.git.contents import Contents
from reporter.git.graph import Diff
from reporter.git.merging import edit_gives
from reporter.model.code import path_digest
from reporter.model.selection import SoughtChange, select
from reporter.workflows.release.shelf import Group, LabelledBundle

BEST_FIRST: tuple[Fit, ...] = ("same change", "same edit", "same files")

_MOST_TRIED = 64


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
        self._contents, self._path_of, self.edit_gives = contents, paths, cache(partial(edit_gives, contents))
        self.digest = cache(path_digest)
        self._index: dict[Hashable, list[LabelledBundle]] = defaultdict(list)
        self._widest: dict[str, int] = defaultdict(int)
        for each in evidence:
            label, files = each.label, each.label.files
            keys: list[Hashable] = [("content", frozenset(label.code.items())), ("paths", frozenset(label.code))]
            keys += [("authored", second) for second in label.authored]
            for key in (*keys, ("commit", label.commit), ("branch", label.branch, label.base), *files.items()):
                self._index[key].append(each)
            for digest in files:
                self._widest[digest] = max(self._widest[digest], len(files))

    def widest(self, paths: Iterable[str]) -> int:
        """The most files that any evidence of one of these has."""
        return max((self._widest.get(self.digest(path), 0) for path in paths), default=0)

    def at_commit(self, commit: str) -> list[LabelledBundle]:
        return self._index.get(("commit", commit), [])

    def holding(self, path: str, blob: str | None) -> list[LabelledBundle]:
        return self._index.get((self.digest(path), blob), [])

    def exact(self, diff: Diff, parent: str | None, commit: str) -> EvidenceMatch | None:
        """The newest evidence of this very change."""
        for each in reversed(self._covering(diff)):
            match = self._compare(each, diff, parent, commit)
            if match and match.fit == "same change":
                return match
        return None

    def best(
        self, diff: Diff, parent: str | None, commit: str, at: int, may_be_edit: Callable[[LabelledBundle], bool]
    ) -> EvidenceMatch | None:
        """Of equally good ones, the newest. `at` only says which to try first, where one file has many."""
        sharing = [each for path, (_, after) in diff.items() if after for each in self.holding(path, after)[-8:]]
        alike = filter(may_be_edit, self._index.get(("paths", frozenset(map(self.digest, diff))), []))
        near = nsmallest(_MOST_TRIED, alike, key=lambda each: abs(each.label.stored_at.timestamp() - at))
        found: list[EvidenceMatch] = []
        for each in dict.fromkeys([*reversed(self._covering(diff)), *reversed(sharing), *near]):
            if match := self._compare(each, diff, parent, commit):
                if match.fit != "same files":
                    return match
                found.append(match)
        return found[0] if found else None

    def of_other_code(
        self, diff: Diff, commits: Iterable[str], taken: Collection[LabelledBundle]
    ) -> EvidenceMatch | None:
        """Evidence of an earlier state of the change. It explains a gap, and never closes one."""
        related = [each for commit in commits for each in self.at_commit(commit)]
        related += (each for path, (_, after) in diff.items() if after for each in self.holding(path, after))
        for each in sorted(related, key=lambda each: each.label.stored_at, reverse=True):
            files = each.label.files
            seen = {path for path, (_, after) in diff.items() if files.get(self.digest(path), "") == after}
            if each not in taken and len(seen) < len(diff) and not files.keys().isdisjoint(map(self.digest, diff)):
                return EvidenceMatch(each, "other code", tuple(sorted(diff.keys() - seen)))
        return None

    def group(self, found: LabelledBundle) -> Group:
        """Give it with the other stored bundles that count for its change."""
        label = found.label
        keys: list[Hashable] = [("content", frozenset(label.code.items())), ("branch", label.branch, label.base)]
        keys += [("authored", second) for second in label.authored]
        near = dict.fromkeys(other for key in keys for other in self._index.get(key, ()) if other.entry)
        chosen = select(near, SoughtChange(label, [label.branch or ""])) if found.entry else []
        return tuple(chosen or [found])

    def _covering(self, diff: Diff) -> list[LabelledBundle]:
        return min((self.holding(path, after) for path, (_, after) in diff.items()), key=len, default=[])

    def _compare(self, found: LabelledBundle, diff: Diff, parent: str | None, commit: str) -> EvidenceMatch | None:
        label, files = found.label, found.label.files
        digests = {self.digest(path): path for path in diff}
        if not digests.keys() <= files.keys():
            return None
        edited, is_whole = [], label.code.keys() <= digests.keys()
        for digest, path in digests.items():
            before, after = diff[path]
            start = before if label.base == parent else self._contents.blob(label.base or "", path)
            if files[digest] == after:
                is_whole &= start == before
            elif self.edit_gives((before, after), start, files[digest]):
                edited.append(path)
            else:
                return None
        if any(self._dropped(found, digests, commit)):
            return None
        fit: Fit = "same files" if not is_whole else "same edit" if edited else "same change"
        return EvidenceMatch(found, fit, tuple(edited))

    def _dropped(self, found: LabelledBundle, digests: Collection[str], commit: str) -> Iterator[str]:
        """The other files that the evidence rests on, and that are not there as it saw them."""
        for digest, blob in found.label.code.items():
            if digest not in digests and blob != (
                (path := self._path_of(digest)) and self._contents.blob(commit, path)
            ):
                yield digest
