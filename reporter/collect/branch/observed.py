"""The code that a run saw, by the hashes that a hook or a capture noted."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from reporter.collect.branch.versions import Versions
from reporter.git.run_notes.notes import RunNote
from reporter.model.code import CodeState, path_digest
from reporter.model.roles import is_source, needs_testing
from reporter.model.session import Command

_SEPARATORS = ("&&", ";", "\n", "||")


class SeenFile(NamedTuple):
    """A file that is not shipped as it was seen."""

    path: str
    blob: str | None
    """The id of what was seen, or a stand-in for it. None if the file was absent."""
    content: bytes | None = None
    unsure: bool = False
    cosmetic: bool = False
    """Its content is not known, and all later edits were of comments or layout."""


class NotedTree(NamedTuple):
    commit: str
    files: Mapping[str, str | None]
    """Laid over the commit."""
    complete: bool = True


class Observed:
    def __init__(self, versions: Versions, paths: Collection[str]) -> None:
        """`paths` are all that the branch ever changed. Any other difference came with a newer base."""
        self._versions, self._files, self._paths = versions, versions.files, paths

    def trees_of(self, note: RunNote | None) -> list[NotedTree]:
        """Give the tree as the line began and as it ended, as far as git still has their commits."""
        states = (note.before, None if note.background else note.after) if note else ()
        trees = [NotedTree(state.commit, state.files, state.complete) for state in states if state and state.commit]
        return [tree for tree in trees if self._files.contents.has(tree.commit)]

    def tree_of(self, state: CodeState) -> list[NotedTree]:
        """Give that of a capture with a file of its own, which names an untracked file only by a digest."""
        names = {path_digest(path): path for path in self._paths}
        files = {path: file.blob for file in state.files if (path := names.get(file.path_digest, file.path))}
        commits = (commit for commit in (state.commit, state.base) if commit and self._files.contents.has(commit))
        return [NotedTree(commit, files) for commit in commits][:1]

    def differing(
        self, command: Command, trees: list[NotedTree], edited_first: Collection[str], edited_last: Collection[str]
    ) -> Iterator[SeenFile]:
        """The two sets hold the files that the line itself is known to change before and after its runs."""
        began, ended = self.against(trees[0]), self.against(trees[-1])
        runs_first, runs_last = _place_on_line(command)
        for path in sorted(began.keys() | ended.keys()):
            first, last = began.get(path), ended.get(path)
            if first == last or path in edited_last or (runs_first and not runs_last and path not in edited_first):
                seen = first
            elif path in edited_first or not runs_first or not is_source(path):  # A run may write data and settings.
                seen = last
            else:  # It changed while the tests ran.
                seen = (changed := first or last) and changed._replace(unsure=True)
            if seen:
                yield seen

    def against(self, tree: NotedTree) -> dict[str, SeenFile]:
        files, found = self._files, {}
        for path in sorted(filter(needs_testing, {*self._paths, *tree.files})):
            seen = tree.files[path] if path in tree.files else files.contents.blob(tree.commit, path)
            if seen == (now := files.now(path)):
                continue
            is_scratch = now is None and path not in self._paths and files.contents.blob(tree.commit, path) is None
            if not is_scratch or self._versions.is_imported(path):
                is_known = not is_scratch and (seen is None or files.contents.has(seen))
                found[path] = SeenFile(path, seen, self._versions.of_blob(seen) if is_known else None)
        return found


def _place_on_line(command: Command) -> tuple[bool, bool]:
    """Tell whether nothing that could write files comes before the line's runs, and whether nothing comes after."""
    before = command.text.partition(command.verifications[0].text)[0]
    after = command.text.rpartition(command.verifications[-1].text)[2].strip()
    before = before.partition("&&")[2] if before.lstrip().startswith("cd ") else before
    return not any(sign in before for sign in _SEPARATORS), not any(sign in after for sign in _SEPARATORS)
