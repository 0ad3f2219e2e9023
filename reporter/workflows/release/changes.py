"""Cuts a release's commits into changes, as the evidence shows them to have been made."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from reporter.checks.release.release_log import ChangeKind
from reporter.git.graph import CommitText, Diff, reachable
from reporter.workflows.release.matching import EvidenceMatch, Matcher
from reporter.workflows.release.shelf import LabelledBundle
from reporter.workflows.release.spans import Spans

_LONGEST_SERIES = 250
_DEEPEST_MERGE = 16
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
    parts: list["GitChange"] = field(default_factory=list)
    """For a merge that has no evidence as a whole: the changes that it brings, if they say more than it does."""
    undone_by: "GitChange | None" = None
    undoes: "GitChange | None" = None


@dataclass(frozen=True)
class Cutter:
    spans: Spans
    diffs: Mapping[str, Diff]
    texts: Mapping[str, CommitText]
    matcher: Matcher
    matters: Callable[[str], bool]

    def cut(self, tip: str, commits: Collection[str], depth: int = 0) -> list[GitChange]:
        """Oldest first."""
        changes = self._in_series(list(self._along(tip, commits)))
        for change in changes:
            if change.kind == "merge" and change.diff and not change.match and depth < _DEEPEST_MERGE:
                self._open(change, depth)
        return changes

    def _along(self, tip: str, commits: Collection[str]) -> Iterator[GitChange]:
        """One change for each commit of the first-parent line."""
        graph, line, seen = self.spans.graph, [tip], set[str]()
        while line[-1] in commits and graph[line[-1]]:
            line.append(graph[line[-1]][0])
        for commit in (commit for commit in reversed(line) if commit in commits):
            own = reachable(graph, commit, lambda other: other in commits and other not in seen)
            seen.update(own)
            diff = {path: blobs for path, blobs in self.diffs[commit].items() if self.matters(path)}
            match = self.matcher.exact(diff, self.spans.parent(commit), commit)
            yield GitChange("merge" if len(graph[commit]) > 1 else "commit", [commit], own, diff, match)

    def _in_series(self, singles: list[GitChange]) -> list[GitChange]:
        taken = {single.match.found for single in singles if single.match}
        changes: list[GitChange] = []
        while singles:
            last = singles[-1]
            length, match = (1, last.match) if last.match or not last.diff else self._series(singles, taken)
            members = singles[-length:]
            del singles[-length:]
            while match and singles and self._accompanies(singles[-1], match.found):
                members.insert(0, singles.pop())
            while match and changes and self._accompanies(changes[-1], match.found):
                members.append(changes.pop())
            changes.append(_joined(members, match))
        return changes[::-1]

    def _series(
        self, singles: Sequence[GitChange], taken: Collection[LabelledBundle]
    ) -> tuple[int, EvidenceMatch | None]:
        """How many of the last commits one bundle is about."""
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
        """A commit beside a series that changes only the series' documentation, or nothing: it may hold a waiver."""
        if other.diff or other.kind != "commit":
            return False
        files, diff = found.label.files, self.diffs[other.line[0]]
        if not diff:
            return other.line[0] == found.label.commit or found.label.commits > 1
        return all(files.get(self.matcher.digest(path), "") == after for path, (_, after) in diff.items())

    def _open(self, merge: GitChange, depth: int) -> None:
        parents = self.spans.graph[merge.line[0]]
        if len(parents) == 2:
            parts = self.cut(parents[1], set(merge.commits[1:]), depth + 1)
            has_evidence = any(part.match or part.parts for part in parts)
            if has_evidence or not parts or self.spans.brings_a_release(merge.line[0]):
                merge.parts = [*parts, GitChange("resolution", merge.line, merge.line, {})]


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


def opened(changes: Sequence[GitChange]) -> Iterator[str]:
    """The merges that were taken apart."""
    for change in changes:
        yield from [change.line[0], *opened(change.parts)] if change.parts else ()


def flattened(
    changes: Sequence[GitChange], resolutions: Mapping[str, Diff], matters: Callable[[str], bool]
) -> Iterator[GitChange]:
    """A merge that was taken apart leaves what was changed in the merge itself, if anything."""
    for change in changes:
        if change.parts and change.line[0] in resolutions:
            *parts, own = change.parts
            own.diff = {path: blobs for path, blobs in resolutions[change.line[0]].items() if matters(path)}
            for part in flattened(parts, resolutions, matters):
                part.commits = [*part.commits, *change.line]  # The merge's message may hold a waiver.
                yield part
            yield from [own] if own.diff else ()
        else:
            yield change


def pair_reverts(changes: Sequence[GitChange], matcher: Matcher) -> None:
    """Note each change that a later one wholly undid. Only content counts: a subject may say anything."""
    standing: dict[frozenset[str], list[GitChange]] = defaultdict(list)
    by_content: dict[object, GitChange] = {}
    for change in (change for change in changes if change.diff):
        alike = standing[frozenset(change.diff)]
        inverse = frozenset((path, blobs[::-1]) for path, blobs in change.diff.items())
        # A change with evidence of its own needs no excuse, and is spared the search.
        near = () if change.match else reversed(alike[-_REVERTS_TRIED:])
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
