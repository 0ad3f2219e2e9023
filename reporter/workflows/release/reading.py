"""Reads from git what some spans of history hold, with a number of processes that depends on none of their sizes."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice

from reporter.git import graph
from reporter.git.contents import Contents
from reporter.git.program import Repository
from reporter.git.working_tree import TRUNK_NAMES
from reporter.model.code import path_digest
from reporter.model.label import Label
from reporter.model.roles import needs_testing
from reporter.model.selection import without_repeats
from reporter.workflows.release.changes import Cutter, GitChange, flattened, opened, pair_reverts
from reporter.workflows.release.matching import Matcher
from reporter.workflows.release.shelf import Group, LabelledBundle
from reporter.workflows.release.spans import ReleaseSpan, Spans

_LAST_COMMITS = 50
_LAST_CHANGES = 4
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
        requiring: Callable[[Collection[str]], set[str]],
    ) -> None:
        self.repository, self.contents, self.spans, self.wanted = repository, contents, spans, wanted
        commits = list({each for span in wanted for each in (*span.commits, *self._last_commits(span))})
        pairs = [(next(iter(spans.graph[each]), None), each) for each in commits]
        self.diffs = dict(zip(commits, graph.diffs(repository, pairs), strict=True))
        self.texts = graph.texts(repository, commits)
        changed = {path for diff in self.diffs.values() for path in diff}
        self.required, self.paths = requiring(changed), {path_digest(path): path for path in changed}
        own_runs = {each for each in evidence if self._is_a_releases_own(each)}
        self.matcher = Matcher([each for each in evidence if each not in own_runs], contents, self._path_of)
        self._own_runs = Matcher([each for each in evidence if each in own_runs], contents, self._path_of)

    @cached_property
    def changes(self) -> list[list[GitChange]]:
        """Of each span, oldest first."""
        cutter = Cutter(self.spans, self.diffs, self.texts, self.matcher, self._matters)
        cut = [cutter.cut(span.tip, span.commits) for span in self.wanted]
        resolutions = graph.resolutions(self.repository, {merge for each in cut for merge in opened(each)})
        found = [list(flattened(each, resolutions, self._matters)) for each in cut]
        taken = {each.match.found for changes in found for each in changes if each.match}
        for changes in found:
            pair_reverts(changes, self.matcher)
            for each in (each for each in changes if not each.match and each.kind != "resolution"):
                each.match = self.matcher.of_other_code(each.diff, each.commits, taken)
        return found

    @cached_property
    def groups(self) -> dict[GitChange, Group]:
        matched = (each for changes in self.changes for each in changes)
        return {each: self.matcher.group(each.match.found) for each in matched if each.match}

    @cached_property
    def runs(self) -> list[list[Group]]:
        """For each span, the bundles whose base and files together are its code. The stored ones are one group."""
        asked = [(index, each) for index, span in enumerate(self.wanted) for each in self._likely_runs(span)]
        bases = {str(each.label.base): self.contents.header(str(each.label.base)) for _, each in asked}
        asked = [(index, e) for index, e in asked if (base := bases.get(str(e.label.base))) and base.kind == "commit"]
        pairs = [(each.label.base, self.wanted[index].tip) for index, each in asked]
        found: list[list[LabelledBundle]] = [[] for _ in self.wanted]
        for (index, each), diff in zip(asked, graph.diffs(self.repository, pairs), strict=True):
            now = {path_digest(path): after for path, (_, after) in diff.items()}
            code = {(path_digest(path), after) for path, (_, after) in diff.items() if needs_testing(path)}
            if code <= each.label.files.items() and each.label.code.items() <= now.items():
                found[index].append(each)
        stored = [tuple(without_repeats(bundle for bundle in reversed(bundles) if bundle.entry)) for bundles in found]
        return [
            [*((bundle,) for bundle in bundles if not bundle.entry), *filter(None, [group])]
            for bundles, group in zip(found, stored, strict=True)
        ]

    def has_landed(self, label: Label) -> bool:
        """Also for a bundle that is no change's evidence, such as one of documentation or with no session."""
        files = (label.code or label.others).items()
        return label.commit in self.spans.graph or (bool(files) and files <= self._landed)

    @cached_property
    def _landed(self) -> set[tuple[str, str | None]]:
        return {(self.matcher.digest(path), after) for diff in self.diffs.values() for path, (_, after) in diff.items()}

    def _likely_runs(self, span: ReleaseSpan) -> list[LabelledBundle]:
        """Those made at one of its last commits, or that hold a file as one of its last changes left it."""
        commits = list(self._last_commits(span))
        code = ([(path, after) for path, (_, after) in self.diffs[e].items() if needs_testing(path)] for e in commits)
        files = [file for each in islice(filter(None, code), _LAST_CHANGES) for file in each[:_LAST_CHANGES]]
        matchers = self._own_runs, self.matcher
        found = [each for commit in commits for matcher in matchers for each in matcher.at_commit(commit)]
        holding = [each for file in files for matcher in matchers for each in matcher.holding(*file)]
        likely = {*found, *holding}
        known = (each for each in likely if re.fullmatch("[0-9a-f]{40,64}", each.label.base or ""))
        return sorted(known, key=lambda each: (each.label.stored_at, each.name))

    def _last_commits(self, span: ReleaseSpan) -> Iterator[str]:
        line = [span.tip]
        for commit in line:
            if commit in self.spans.graph and len(line) <= _LAST_COMMITS:
                yield commit
                line += self.spans.graph[commit][:1]

    def _is_a_releases_own(self, found: LabelledBundle) -> bool:
        """A run of all that a release changed is no evidence of how any one change was made."""
        label = found.label
        against = (label.against or "").removeprefix("refs/tags/")
        is_since_a_release = against in self._tag_names or (not label.branch and _A_COMMIT.fullmatch(against))
        return bool(is_since_a_release) and label.branch in (None, *TRUNK_NAMES)

    @cached_property
    def _tag_names(self) -> set[str]:
        return {each.name for each in self.spans.tags}

    def _matters(self, path: str) -> bool:
        return path in self.required or needs_testing(path)

    def _path_of(self, digest: str) -> str | None:
        return self.paths.get(digest) or self._unchanged_paths.get(digest)

    @cached_property
    def _unchanged_paths(self) -> dict[str, str]:
        return {path_digest(path): path for span in self.wanted for path in self.repository.tree(span.tip)}
