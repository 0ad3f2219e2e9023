"""Reads from git what some spans of history hold, with a number of processes that depends on none of their sizes."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from reporter.git import graph
from reporter.git.contents import Contents
from reporter.git.program import Repository
from reporter.git.working_tree import TRUNK_NAMES
from reporter.model.code import path_digest
from reporter.model.label import Label, veil
from reporter.model.roles import needs_testing
from reporter.workflows.release.changes import Cutter, GitChange, flattened, pair_reverts
from reporter.workflows.release.labelled import Group, LabelledBundle, is_commit
from reporter.workflows.release.matching import Matcher
from reporter.workflows.release.spans import ReleaseSpan, Spans

_LAST_COMMITS = 50
_LAST_CHANGES = 4
_TRUNKS = {None, *TRUNK_NAMES, *map(veil, TRUNK_NAMES)}
"""A withdrawal leaves each name veiled."""
_A_COMMIT = re.compile(r"[0-9a-f]{7,64}|.*[~^]\d*")


class ReleaseReader:
    """`requiring` gives those of some files whose change needs evidence."""

    def __init__(
        self,
        repository: Repository,
        contents: Contents,
        spans: Spans,
        wanted: Sequence[ReleaseSpan],
        evidence: Sequence[LabelledBundle],
        withdrawn: Sequence[LabelledBundle],
        requiring: Callable[[Collection[str]], set[str]],
    ) -> None:
        self.repository, self.contents, self.spans, self.wanted = repository, contents, spans, wanted
        commits = list({commit for span in wanted for commit in (*span.commits, *self._last_commits(span))})
        pairs = [(spans.parent(commit), commit) for commit in commits]
        self.diffs = dict(zip(commits, graph.diffs(repository, pairs), strict=True))
        self.texts = graph.texts(repository, commits)
        changed = {path for diff in self.diffs.values() for path in diff}
        self.required, self._paths = requiring(changed), {path_digest(path): path for path in changed}
        of_changes = [bundle for bundle in evidence if not self.is_a_releases_own(bundle)]
        self.matcher = Matcher(of_changes, contents, self._path_of)
        self._all_evidence, self._requiring = evidence, requiring
        self._withdrawn_at: dict[str, set[int]] = defaultdict(set)
        self.withdrawn_runs = {notice.label.commit for notice in withdrawn if self.is_a_releases_own(notice)}
        """The commits whose run as a release was withdrawn."""
        withdrawn = [notice for notice in withdrawn if not self.is_a_releases_own(notice)]
        for notice in withdrawn:
            for digest in notice.label.code:
                self._withdrawn_at[digest].update(notice.label.authored)
        self._withdrawn = Matcher(withdrawn, contents, self._path_of) if withdrawn else None

    @cached_property
    def changes(self) -> list[list[GitChange]]:
        """List the changes of each span, oldest first."""
        cutter = Cutter(self.spans, self.diffs, self.texts, self.matcher, self._matters)
        cut = [cutter.cut(span.tip, span.commits) for span in self.wanted]
        merges = {merge.line[0] for _, taken_apart in cut for merge in taken_apart}
        resolutions = graph.resolutions(self.repository, self.spans.graph, merges)
        # A merge that drops what it was given changes files that no commit of the span need touch.
        self.required |= self._requiring(paths) if (paths := set(chain(*resolutions.values()))) else set()
        found = [flattened(changes, resolutions, self._matters) for changes, _ in cut]
        for changes in found:
            taken = {change.match.found for change in changes if change.match}
            pair_reverts(changes, self.matcher)
            for change in changes:
                if not change.match and change.kind != "resolution":
                    change.match = self.matcher.of_other_code(change.diff, change.commits, taken)
        return found

    @cached_property
    def groups(self) -> dict[GitChange, Group]:
        return {change: self.matcher.group(change.match.found) for change in chain(*self.changes) if change.match}

    @cached_property
    def runs(self) -> list[list[LabelledBundle]]:
        """For each span, the bundles whose base and files together are its code."""
        index = Matcher(self._all_evidence, self.contents, self._path_of)
        asked = [(span, bundle) for span in self.wanted for bundle in self._likely_runs(span, index)]
        diffs = graph.diffs(self.repository, [(bundle.label.base, span.tip) for span, bundle in asked])
        found: dict[ReleaseSpan, list[LabelledBundle]] = {span: [] for span in self.wanted}
        for (span, bundle), diff in zip(asked, diffs, strict=True):
            now = {path_digest(path): after for path, (_, after) in diff.items()}
            code = {(path_digest(path), after) for path, (_, after) in diff.items() if needs_testing(path)}
            if code <= bundle.label.files.items() and bundle.label.code.items() <= now.items():
                found[span].append(bundle)
        return [found[span] for span in self.wanted]

    def had_withdrawn_evidence(self, change: GitChange) -> bool:
        """One shared file is enough only where nothing else is known of the change."""
        if not (notices := self._withdrawn) or not change.diff:
            return False
        parent, commit = self.spans.parent(change.line[0]), change.line[-1]
        if any(map(notices.at_commit, change.commits)) or notices.best(change.diff, parent, commit, 0, bool):
            return True
        written = {(self.texts[own].authored_at, path_digest(path)) for own in change.line for path in change.diff}
        was_in_a_series = any(at in self._withdrawn_at.get(digest, ()) for at, digest in written)
        return not change.match and (was_in_a_series or bool(notices.of_other_code(change.diff, (), ())))

    def is_a_releases_own(self, found: LabelledBundle) -> bool:
        """A run of all that a release changed is no evidence of how any one change was made."""
        label, base = found.label, found.label.base or ""
        against = (label.against or "").removeprefix("refs/tags/")
        is_a_commit = bool(_A_COMMIT.fullmatch(against)) or against in (veil(base), veil(base[:12]))
        return (against in self._tag_names and label.branch in _TRUNKS) or (is_a_commit and not label.branch)

    def has_landed(self, label: Label) -> bool:
        """This also works for a bundle that is no change's evidence, such as one of documentation."""
        files = (label.code or label.others).items()
        return label.commit in self.spans.graph or (bool(files) and files <= self._landed)

    @cached_property
    def _landed(self) -> set[tuple[str, str | None]]:
        return {(self.matcher.digest(path), after) for diff in self.diffs.values() for path, (_, after) in diff.items()}

    def _likely_runs(self, span: ReleaseSpan, index: Matcher) -> list[LabelledBundle]:
        """List those made at one of its last commits, or that hold a file as one of its last changes left it."""
        commits = list(self._last_commits(span))
        diffs = (self.diffs[commit] for commit in commits)
        code = ([(path, after) for path, (_, after) in diff.items() if needs_testing(path)] for diff in diffs)
        files = [file for changed in islice(filter(None, code), _LAST_CHANGES) for file in changed[:_LAST_CHANGES]]
        likely = {bundle for commit in commits for bundle in index.at_commit(commit)}
        likely |= {bundle for file in files for bundle in index.holding(*file)}
        known = (bundle for bundle in likely if is_commit(self.contents, bundle.label.base))
        return sorted(known, key=lambda bundle: (bundle.label.stored_at, bundle.name))

    def _last_commits(self, span: ReleaseSpan) -> Iterator[str]:
        return islice(self.spans.line(span.tip), _LAST_COMMITS)

    @cached_property
    def _tag_names(self) -> set[str]:
        return {name for tag in self.spans.tags for name in (tag.name, veil(tag.name))}

    def _matters(self, path: str) -> bool:
        return path in self.required or needs_testing(path)

    def _path_of(self, digest: str) -> str | None:
        return self._paths.get(digest) or self._unchanged_paths.get(digest)

    @cached_property
    def _unchanged_paths(self) -> dict[str, str]:
        return {path_digest(path): path for span in self.wanted for path in self.repository.tree(span.tip)}
