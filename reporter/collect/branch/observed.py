"""The code that a run saw, by the hashes that a hook or a capture noted."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from reporter.collect.branch.versions import Versions
from reporter.git.run_notes.notes import RunNote
from reporter.model.base import Ref
from reporter.model.change import DriftKind
from reporter.model.code import CodeState, path_digest
from reporter.model.roles import is_source, needs_testing
from reporter.model.session import Command

_SEPARATORS = ("&&", ";", "\n", "||")


class SeenFile(NamedTuple):
    """A file that is not shipped as a run saw it."""

    path: str
    kind: DriftKind
    content: bytes | None = None
    """What the run saw, if that is known."""
    edit: Ref | None = None


class NotedTree(NamedTuple):
    commit: str
    files: Mapping[str, str | None]
    """Laid over the commit."""
    untracked: Collection[str] = ()


class Observed:
    def __init__(self, versions: Versions, paths: Collection[str]) -> None:
        """`paths` are all that the branch ever changed. Any other difference came with a newer base."""
        self._versions, self._files, self._paths = versions, versions.files, paths

    def trees_of(self, note: RunNote | None) -> list[NotedTree]:
        """As the line began and as it ended. None, if git no longer has the commit."""
        states = (note.before, None if note.background else note.after) if note else ()
        trees = [NotedTree(each.commit, each.files, set(each.untracked)) for each in states if each and each.commit]
        return [each for each in trees if self._files.contents.has(each.commit)]

    def tree_of(self, state: CodeState) -> list[NotedTree]:
        """That of a capture with a file of its own, which names an untracked file only by a digest."""
        names = {path_digest(path): path for path in self._paths}
        files = {path: each.blob for each in state.files if (path := names.get(each.path_digest, each.path))}
        commits = (each for each in (state.commit, state.base) if each and self._files.contents.has(each))
        return [NotedTree(commit, files) for commit in commits][:1]

    def differing(
        self, command: Command, trees: list[NotedTree], edited_first: Collection[str], edited_last: Collection[str]
    ) -> Iterator[SeenFile]:
        """The two sets hold the files that the line itself is known to change before and after its run."""
        began, ended = (self._against(tree) for tree in (trees[0], trees[-1]))
        runs_first, runs_last = _place_on_line(command)
        for path in began.keys() | ended.keys():
            first, last = began.get(path), ended.get(path)
            if first and last:
                yield first
            elif path in edited_last or (runs_first and not runs_last and path not in edited_first):
                yield from filter(None, [first])
            elif path in edited_first or (runs_last and not runs_first):
                yield from filter(None, [last])
            elif first and runs_first and first.kind == "code" and is_source(path):
                yield first._replace(kind="doubt")  # The run itself may have written it, or someone else meanwhile.

    def _against(self, tree: NotedTree) -> dict[str, SeenFile]:
        files, found = self._files, {}
        for path in {*self._paths, *tree.files}:
            seen = tree.files[path] if path in tree.files else files.contents.blob(tree.commit, path)
            if seen == (now := files.now(path)) or not needs_testing(path):
                continue
            is_new = now is None and files.contents.blob(tree.commit, path) is None
            if is_new and path not in self._paths:
                if self._versions.is_imported(path):
                    found[path] = SeenFile(path, "unshipped")
                continue
            content = self._versions.of_blob(seen)
            if kind := self._versions.difference(path, content, self._versions.now(path)):
                if kind == "code" and path not in self._paths:
                    kind = "unshipped" if is_source(path) else "doubt"
                found[path] = SeenFile(path, kind, content)
        return found


def _place_on_line(command: Command) -> tuple[bool, bool]:
    """Whether nothing that could write files comes before the line's runs, and whether nothing comes after them."""
    before = command.text.partition(command.verifications[0].text)[0]
    after = command.text.rpartition(command.verifications[-1].text)[2].strip()
    before = before.partition("&&")[2] if before.lstrip().startswith("cd ") else before
    return not any(each in before for each in _SEPARATORS), not any(each in after for each in _SEPARATORS)
