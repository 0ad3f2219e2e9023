"""The versions of a file, and how much two of them differ."""

import re
from functools import cache, cached_property
from pathlib import PurePosixPath

from reporter.facts.diff.digest import code_digest
from reporter.facts.diff.inline_tests import apart_from_tests
from reporter.facts.diff.languages import language_of
from reporter.git.branch import BranchFiles
from reporter.model.limits import MAX_SOURCE_BYTES
from reporter.model.roles import is_source
from reporter.model.session import Edit

ABSENT = b"\0absent"
"""The content of a file that is not there."""

_IMPORT = re.compile(
    rb"^(?:import|from|(?:pub )?mod|#include|require_relative) .{1,200}|require\(.{1,200}", re.MULTILINE
)
_IMPORTED_NAMES = re.compile(r"(?<=\w) import .*|^import .* from ")
_GENERATED = re.compile(
    r"(?:^|/)(?:dist|build|out|target|vendor|node_modules|\.\w[\w-]*)/|gen(?:erated)?\b|version|pb2?\b"
)
"""What a build writes is ignored on purpose, and is there again wherever the project is built."""
_NAMED_BY_THEIR_FOLDER = ("__init__", "index", "mod")


class Versions:
    """Content has plain line ends. That of a huge file, a submodule or a blob that is gone is a stand-in for its id."""

    def __init__(self, files: BranchFiles) -> None:
        self.files = files
        self.of_blob = cache(self._of_blob)
        self._digest = cache(code_digest)

    def now(self, path: str) -> bytes:
        return self.of_blob(self.files.now(path))

    def in_commit(self, commit: str, path: str) -> bytes:
        return self.of_blob(self.files.contents.blob(commit, path))

    def shape(self, path: str, content: bytes | None) -> str | None:
        """Give what is equal for two versions that differ only in comments and layout, if a parse can tell."""
        return self._digest(path, content) if content is not None and is_text(content) else None

    def are_alike(self, path: str, first: str | None, second: str | None) -> bool:
        shape = first and second and self.shape(path, self.of_blob(first))
        return bool(shape) and shape == self.shape(path, self.of_blob(second))

    def has_only_other_tests(self, path: str, blob: str | None, content: bytes | None = None) -> bool:
        """Tell whether a version of a file that holds its own tests differs from the base in nothing else."""
        language = language_of(path)
        if not (blob and language and language[1].inline_tests and (content or self.files.contents.has(blob))):
            return False
        if (rest := apart_from_tests(path, content or self.of_blob(blob))) is None:
            return False
        before = self.files.before(path)
        return rest == (apart_from_tests(path, self.of_blob(before)) if before else b"")

    def ignored_imports(self) -> list[str]:
        """List the source files that git ignores, and that the change begins to import."""
        if not self._new_imports:
            return []
        repository = self.files.branch_range.repository
        words = {word for _, line in self._new_imports for word in line}
        ignored = ("ls-files", "--others", "--ignored", "--exclude-standard")
        named = [name for name in repository.fields(*ignored, "--directory") if PurePosixPath(name).stem in words]
        named = [f":(literal){name}" for name in named if not _GENERATED.search(name)]
        return list(filter(self.is_imported, repository.fields(*ignored, "--", *named))) if named else []

    def is_imported(self, path: str) -> bool:
        """Whether the change begins to import a source file that it does not ship."""
        file = PurePosixPath(path)
        name = file.parent if file.stem in _NAMED_BY_THEIR_FOLDER else file.with_suffix("")
        if not is_source(path) or name.name in self._shipped_names:
            return False
        return any(
            name.name in words and (name.parent == folder or name.parent.name in words or not name.parent.name)
            for folder, words in self._new_imports
        )

    @cached_property
    def _shipped_names(self) -> set[str]:
        tracked = self.files.changed.keys() - self.files.branch_range.untracked
        return {PurePosixPath(path).stem for path in tracked if self.files.changed[path]}

    @cached_property
    def _new_imports(self) -> list[tuple[PurePosixPath, set[str]]]:
        """Give the words of each new import, with the folder of the file that has it."""
        found = []
        for path in filter(is_source, self.files.changed):
            lines = set(_IMPORT.findall(self.now(path))) - set(_IMPORT.findall(self.of_blob(self.files.before(path))))
            modules = (_IMPORTED_NAMES.sub("", line.decode(errors="replace")) for line in lines)
            found += [(PurePosixPath(path).parent, set(re.findall(r"[\w-]+", module))) for module in modules]
        return found

    def _of_blob(self, blob: str | None) -> bytes:
        data = self.files.contents.read(blob, MAX_SOURCE_BYTES) if blob else ABSENT
        return b"\0" + str(blob).encode() if data is None else plain(data)


def is_text(content: bytes) -> bool:
    return b"\0" not in content[:8000]


def plain(text: bytes | str) -> bytes:
    data = text.encode(errors="replace") if isinstance(text, str) else text
    return data.replace(b"\r\n", b"\n")


def after_edit(content: bytes | None, edit: Edit) -> bytes | None:
    """Give the file after an edit, or None if the session does not show it or the edit does not fit."""
    for old, new in edit.replacements:
        if old is None:
            content = plain(new)
        elif content is not None and old and content.count(plain(old)) == 1:
            content = content.replace(plain(old), plain(new))
        else:
            content = None
    return content if edit.replacements else None


def shows_in(edit: Edit, before: bytes, after: bytes) -> bool | None:
    """Whether some line that an edit wrote or took out is among what differs between two versions. None if unknown."""
    if not edit.replacements or not all(is_text(text) or text == ABSENT for text in (before, after)):
        return None
    for old, new in edit.replacements:
        if old is None and plain(new) == before:
            continue  # An earlier commit has all that it wrote.
        old_lines, new_lines = _lines(before if old is None else plain(old)), _lines(plain(new))
        added, removed = new_lines - old_lines, old_lines - new_lines
        if any(after.count(line) > before.count(line) for line in added):
            return True
        if not added and (not removed or any(after.count(line) < before.count(line) for line in removed)):
            return before != after
    return False


def is_whole_in(edit: Edit, content: bytes) -> bool:
    return all(plain(new) in content for _, new in edit.replacements)


def _lines(text: bytes) -> set[bytes]:
    return {line.strip() for line in text.split(b"\n")} - {b""}
