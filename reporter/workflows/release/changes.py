"""Cuts a release's commits into changes, as the evidence shows them to have been made."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from reporter.checks.release.release_log import ChangeKind
from reporter.git.graph import CommitText, Diff, reachable
from reporter.workflows.release.labelled import LabelledBundle
from reporter.workflows.release.matching import EvidenceMatch, Matcher
from reporter.workflows.release.spans import Spans

_LONGEST_SERIES = 250
_PASSING_FILES = 8
"""How many files a series may change and then restore, so that its evidence does not have them."""
_REVERTS_TRIED = 8


@dataclass(eq=False)
class GitChange:
    kind: ChangeKind
    line: list[str]
    """Its commits on the first-parent line, oldest first."""
    commits: list[str]
    """It also has the commits that those merge."""
    diff: Diff
    """Only the files that are code, or that need evidence."""
    match: EvidenceMatch | None = None
    brings_others: bool = False
    """It merges commits that are not its own: an earlier release has them, or the line that its branch joins."""
    parts: list["GitChange"] | None = None
    """For a merge that is taken apart: the changes that it brings."""
    undone_by: "GitChange | None" = None
    undoes: "GitChange | None" = None


@dataclass(frozen=True)
class Cutter:
    spans: Spans
    diffs: Mapping[str, Diff]
    texts: Mapping[str, CommitText]
    matcher: Matcher
    matters: Callable[[str], bool]

    def cut(self, tip: str, commits: Collection[str]) -> tuple[list[GitChange], list[GitChange]]:
        """Give the changes of the first-parent line, oldest first, and the merges at any depth to be taken apart."""
        changes = self._in_series(list(self._along(tip, commits)))
        merges = list(filter(_may_be_taken_apart, changes))
        for merge in merges:
            merge.parts = self._parts(merge)
            merges += filter(_may_be_taken_apart, merge.parts)
        for merge in reversed(merges):
            if not merge.brings_others and not _has_evidence(merge.parts or ()):
                merge.parts = None
        return changes, [change for change in _nested(changes) if change.parts is not None]

    def _parts(self, merge: GitChange) -> list[GitChange]:
        left, parts = set(merge.commits[1:]), list[GitChange]()
        for tip in self.spans.graph[merge.line[0]][1:]:
            own = set(reachable(self.spans.graph, tip, left.__contains__))
            left -= own
            parts += self._in_series(list(self._along(tip, own)))
        return parts

    def _along(self, tip: str, commits: Collection[str]) -> Iterator[GitChange]:
        """Give one change for each commit of the first-parent line."""
        graph, position, line, seen = self.spans.graph, self.spans.position, [tip], set[str]()
        while line[-1] in commits and graph[line[-1]]:
            line.append(graph[line[-1]][0])
        # Nothing below the lowest fork can tell one merge from another.
        forks = (position[parent] for commit in commits for parent in graph[commit] if parent in graph)
        floor = min(forks, default=-len(graph))
        for commit in reversed(line):
            brought = reachable(graph, commit, lambda other: position[other] >= floor and other not in seen)
            seen.update(brought)
            if own := [other for other in brought if other in commits]:
                diff = {path: blobs for path, blobs in self.diffs[commit].items() if self.matters(path)}
                match = self.matcher.exact(diff, self.spans.parent(commit), commit)
                kind: ChangeKind = "merge" if len(graph[commit]) > 1 else "commit"
                yield GitChange(kind, [commit], own, diff, match, brings_others=own != brought)

    def _in_series(self, singles: list[GitChange]) -> list[GitChange]:
        taken = {single.match.found for single in singles if single.match}
        changes: list[GitChange] = []
        while singles:
            last = singles[-1]
            length, match = (1, last.match) if last.match or not last.diff else self._series(singles, taken)
            members = singles[-length:]
            del singles[-length:]
            # The evidence that fits such a merge may be that of the commits which are not its own.
            is_own = length > 1 or not last.brings_others
            while match and is_own and singles and self._accompanies(singles[-1], match.found):
                members.insert(0, singles.pop())
            while match and is_own and changes and self._accompanies(changes[-1], match.found):
                members.append(changes.pop())
            changes.append(_joined(members, match))
        return changes[::-1]

    def _series(
        self, singles: Sequence[GitChange], taken: Collection[LabelledBundle]
    ) -> tuple[int, EvidenceMatch | None]:
        """Find how many of the last commits one bundle is about."""
        last, net, inside = singles[-1], Diff(), list[LabelledBundle]()
        commit, widest = last.line[0], self.matcher.widest(last.diff)
        best: tuple[int, EvidenceMatch | None] = 1, None
        for length, first in enumerate(reversed(singles[-_LONGEST_SERIES:]), 1):
            net = _followed_by(first.diff, net)
            widest = max(widest, self.matcher.widest(first.diff) if length <= _PASSING_FILES else 0)
            inside += [first.match.found] if first.match else []
            branches = {(bundle.label.branch, bundle.label.base) for bundle in inside}
            if len(net) > widest + _PASSING_FILES or len(branches) > 1:
                break

            def may_be_edit(bundle: LabelledBundle, length: int = length) -> bool:
                return length == 1 or (bundle not in taken and bundle.label.commits >= length)

            parent, at = self.spans.parent(first.line[0]), self.texts[commit].committed_at
            match = self.matcher.best(net, parent, commit, at, may_be_edit) if first.diff and widest else None
            if match and all(_is_earlier_state(early, match.found) for early in inside):
                if match.fit != "same files":
                    return length, match
                # On a branch that lives long, a bundle began before the release did.
                best = (length, match) if not best[1] or match.found.label.commit == commit else best
            if best[1] and best[1].found.label.base == parent:
                break
        return best

    def _accompanies(self, other: GitChange, found: LabelledBundle) -> bool:
        """Tell whether a commit changes only the documentation of the series, or nothing. It may hold a waiver."""
        if other.diff or other.kind != "commit":
            return False
        files, diff = found.label.files, self.diffs[other.line[0]]
        if not diff:
            return other.line[0] == found.label.commit or found.label.commits > 1
        return all(files.get(self.matcher.digest(path), "") == after for path, (_, after) in diff.items())


def _may_be_taken_apart(change: GitChange) -> bool:
    return change.brings_others or (change.kind == "merge" and bool(change.diff) and not change.match)


def _has_evidence(changes: Iterable[GitChange]) -> bool:
    return any(change.match for change in _nested(changes) if change.parts is None)


def _nested(changes: Iterable[GitChange]) -> Iterator[GitChange]:
    """Give each change before its parts, and the newest first. Merges nest deeper than Python recurses."""
    waiting = list(changes)
    while waiting:
        yield (change := waiting.pop())
        waiting += change.parts or ()


def _is_earlier_state(early: LabelledBundle, late: LabelledBundle) -> bool:
    is_same_branch = early.label.branch == late.label.branch
    return early.label.code != late.label.code and is_same_branch and early.label.stored_at <= late.label.stored_at


def _followed_by(first: Diff, then: Diff) -> Diff:
    both = then | {path: (before, then[path][1] if path in then else after) for path, (before, after) in first.items()}
    return {path: blobs for path, blobs in both.items() if blobs[0] != blobs[1]}


def _joined(members: list[GitChange], match: EvidenceMatch | None) -> GitChange:
    if len(members) == 1:
        members[0].match = match
        return members[0]
    diff = Diff()
    for member in members:
        diff = _followed_by(diff, member.diff)
    line = [commit for member in members for commit in member.line]
    return GitChange("series", line, [commit for member in members for commit in member.commits], diff, match)


def flattened(
    changes: Sequence[GitChange], resolutions: Mapping[str, Diff], matters: Callable[[str], bool]
) -> list[GitChange]:
    """A merge that is taken apart leaves its parts, and what was changed in the merge itself, if anything."""
    pieces: dict[GitChange, list[GitChange]] = {}
    for change in reversed(list(_nested(changes))):
        pieces[change] = [change]
        if change.parts is None:
            continue
        found = [piece for part in change.parts for piece in pieces.pop(part)]
        own = {path: blobs for path, blobs in resolutions[change.line[0]].items() if matters(path)}
        found += [GitChange("resolution", change.line, [], own)] if resolutions[change.line[0]] else []
        if _was_tested_whole(change, found):
            new = {path for piece in found for path in piece.diff}
            change.diff = {path: blobs for path, blobs in change.diff.items() if path in new}
            continue
        for piece in found:
            piece.commits += change.line  # The merge's message may hold a waiver.
        pieces[change] = found
    return [piece for change in changes for piece in pieces[change]]


def _was_tested_whole(merge: GitChange, pieces: Sequence[GitChange]) -> bool:
    """Evidence that fits only the commits which are not its own has been counted where those are."""
    if not merge.match or any(piece.match and piece.match.found == merge.match.found for piece in pieces):
        return False
    fills_a_gap = any(piece.diff.keys() & merge.diff.keys() for piece in pieces if not piece.match)
    return (fills_a_gap and merge.match.fit != "same files") or merge.match.found.label.commit in merge.commits


def pair_reverts(changes: Sequence[GitChange], matcher: Matcher) -> None:
    """Note each change that a later one wholly undid. Only content counts: a subject may say anything."""
    standing: dict[frozenset[str], list[GitChange]] = defaultdict(list)
    by_content: dict[object, GitChange] = {}
    for change in (change for change in changes if change.diff):
        alike = standing[frozenset(change.diff)]
        inverse = frozenset((path, blobs[::-1]) for path, blobs in change.diff.items())
        # A change with evidence of its own needs no excuse, and is spared the search.
        near = () if change.match or change.kind == "resolution" else reversed(alike[-_REVERTS_TRIED:])
        undone = by_content.get(inverse) or next((other for other in near if _undoes(change, other, matcher)), None)
        if undone:
            change.undoes, undone.undone_by = undone, change
            alike.remove(undone)
            by_content.pop(frozenset(undone.diff.items()), None)
        else:
            alike.append(change)
            by_content[frozenset(change.diff.items())] = change


def _undoes(change: GitChange, earlier: GitChange, matcher: Matcher) -> bool:
    return all(
        blobs == earlier.diff[path][::-1] or matcher.edit_gives(blobs, *earlier.diff[path][::-1])
        for path, blobs in change.diff.items()
    )
