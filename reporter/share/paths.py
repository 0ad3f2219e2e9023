"""Takes the names out of paths that are no part of the change.

Rules compare paths, so a private name gets a stand-in that is the same wherever it occurs.
"""

import re
from collections.abc import Container, Iterator

from reporter.checks.case import Case
from reporter.checks.runs.code_changes import all_changes, looks_like_litter
from reporter.checks.runs.runs import verification_runs
from reporter.checks.runs.scopes import folder_of, resolve
from reporter.model.change import BranchChange, FileChange
from reporter.model.code import NOT_SHIPPED, ChangedFile
from reporter.model.effects import BACK
from reporter.model.roles import is_source, needs_testing
from reporter.model.session import Edit
from reporter.model.snapshot import CodeSeen

_NAME = re.compile(r"[^/\\]+")
_BY_CUSTOM = ". .. ~ tmp var private folders dev worktrees .worktrees packages apps crates services libs plugins"
"""The names by which rules know a temporary folder, another checkout or a package."""


class PathNames:
    def __init__(self, case: Case, in_git: Container[str]) -> None:
        records = case.records
        seen = (file for snapshot in records.snapshots for file in snapshot.files)
        files: list[ChangedFile] = [file for change in records.changes for file in change.files if _is_named(file)]
        files += (file for file in seen if file.path in in_git or file.blob == NOT_SHIPPED)
        self._case, self._named = case, {file.path_digest for file in files}
        public = [
            *(file.path for file in files),
            *(resolve(edit.cwd, edit.path) for edit in records.edits if edit.path_digest in self._named),
            *(package.folder for package in records.packages),
            *(session.cwd for session in records.sessions),
            *(run.command.cwd for run in verification_runs(case)),
            *map(folder_of, verification_runs(case)),
        ]
        words = {BACK, *_BY_CUSTOM.split(), *(name for path in set(public) for name in _NAME.findall(path or ""))}
        self._public, self._stand_ins = words, dict[str, str]()

    @property
    def unnamed_files(self) -> int:
        edits = self._case.records.edits
        return len({resolve(edit.cwd, edit.path) for edit in edits if edit.path_digest not in self._named})

    def of(self, path: str) -> str:
        return _NAME.sub(lambda name: self._stand_in(name[0]), path)

    def _stand_in(self, name: str) -> str:
        if name in self._public or re.fullmatch(r"[A-Za-z]:", name):
            return name
        suffix = f".{name.rpartition('.')[2]}" if is_source(name) else ""
        return self._stand_ins.setdefault(name, f"{'$' * ('$' in name)}unnamed-{len(self._stand_ins) + 1}{suffix}")

    def edits(self) -> Iterator[Edit]:
        """What an edit amounts to is read from its path, so one that loses its name keeps that answer."""
        kinds = {id(change.step): change.kind for change in all_changes(self._case)}
        for edit in self._case.records.edits:
            is_named = edit.path_digest in self._named
            if is_named or needs_testing(edit.path):
                facts = {} if is_named else {"amounts_to": kinds.get(id(edit), "nothing"), "expectation": False}
                yield edit.model_copy(
                    update=facts | {"path": self.of(edit.path), "cwd": edit.cwd and self.of(edit.cwd)}
                )

    def change(self, change: BranchChange) -> BranchChange:
        unnamed = {file.path for file in change.files if not _is_named(file)}
        tests = [test for test in change.tests if test.path not in unnamed]
        return change.model_copy(update={"files": list(map(self._file, change.files)), "tests": tests})

    def _file(self, file: FileChange) -> FileChange:
        if _is_named(file):
            return file
        name = self._stand_in(f"/{file.path}")
        if not needs_testing(file.path):
            name = f"{name}.md"
        elif looks_like_litter(file.path):
            name = f"scratch-{name}"
        else:
            name = self.of(file.path)
        return file.model_copy(update={"path": name})

    def snapshot(self, seen: CodeSeen) -> CodeSeen:
        files = [file.model_copy(update={"path": file.path and self.of(file.path)}) for file in seen.files]
        return seen.model_copy(update={"files": files})


def _is_named(file: FileChange) -> bool:
    """Of the files that git does not know yet, only source code is taken to be meant for the change."""
    return not file.untracked or (is_source(file.path) and not looks_like_litter(file.path))
