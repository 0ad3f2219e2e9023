"""What an edit tool does to a file, from its old and new texts or from a patch."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import islice, takewhile
from operator import eq

from reporter.facts.edits import has_pragma, is_cosmetic
from reporter.facts.expectations import changes_expectation
from reporter.model.credentials import holds_credentials
from reporter.model.session import Edit
from reporter.model.shortcut import Rewrite
from reporter.sources.json_text import Row

Replacement = tuple[str | None, str]
"""An old text and its new one, or None and a whole file."""
Hunk = list[str]
"""Lines that each open with `+`, `-` or a space."""

_LINES_KEPT, _LONGEST_LINE = 40, 300
_LINES_COMPARED = 400  # The comparison is quadratic at worst.
_PATCH_HEADER = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?(?:\*\*\* Move to: (.+))?", re.MULTILINE)
_HUNK_HEADER = re.compile(r"^@@.*", re.MULTILINE)


@dataclass(slots=True)
class FileEdit:
    """One file's part of a call. With neither replacements nor hunks, only its path is known."""

    path: str
    replacements: list[Replacement] = field(default_factory=list)
    hunks: list[Hunk] | None = None
    """Where the source has a diff, which is better than one worked out from the replacements."""
    deletes: bool = False

    def written(self) -> str:
        lines = (line[1:] for hunk in self.hunks or () for line in hunk)
        return "\n".join([new for _, new in self.replacements] or lines)

    def describe(self, edit: Edit) -> None:
        """Fill in what a record says of the lines."""
        replacements, found = self.replacements, self.hunks
        edit.is_whole, edit.deletes = any(old is None for old, _ in replacements), self.deletes
        if found is None and not replacements:
            return
        changed = (
            [line for old, new in replacements for line in _changed_lines(old or "", new)]
            if found is None
            else [line for hunk in found for line in hunk if line.startswith(("+", "-"))]
        )
        edit.added = sum(line[0] == "+" for line in changed)
        overwrites = found is None and any(old is None for old, _ in replacements)
        edit.removed = None if overwrites else len(changed) - edit.added
        pairs = replacements if found is None else list(map(sides, found))
        edit.cosmetic = bool(pairs) and all(old and is_cosmetic(self.path, old, new) for old, new in pairs)
        edit.pragma = edit.cosmetic and has_pragma(changed)
        edit.expectation = changes_expectation(self.path, changed)
        if not holds_credentials(self.path):
            edit.replacements, edit.diff = replacements or list(pairs), _first_lines(changed)
            edit.rewrites = [Rewrite(self.path, old, new, old is None) for old, new in pairs]


def new_file(path: str, text: str) -> FileEdit:
    return FileEdit(path, [(None, text)], [[f"+{line}" for line in _lines(text)]])


def hunks(diff: str) -> list[Hunk]:
    """The hunks of one file's unified diff."""
    return [lines for part in _HUNK_HEADER.split(diff)[1:] if (lines := _hunk(part))]


def patch_edits(patch: str) -> list[FileEdit]:
    """The edits of the `apply_patch` format, which Codex and OpenClaw share."""
    parts, edits = _PATCH_HEADER.split(patch)[1:], []
    for action, path, moved_to, body in zip(*(parts[start::4] for start in range(4)), strict=True):
        if action == "Add":
            edits.append(new_file(path.strip(), "".join(f"{line[1:]}\n" for line in _hunk(body))))
        elif action == "Delete":
            edits.append(FileEdit(path.strip(), deletes=True))
        else:
            edits += updated_file(path.strip(), hunks(f"@@\n{body}"), moved_to and moved_to.strip())
    return edits


def updated_file(path: str, found: list[Hunk], moved_to: str | None) -> list[FileEdit]:
    return [FileEdit(path), FileEdit(moved_to, hunks=found)] if moved_to else [FileEdit(path, hunks=found)]


def tool_edit(path: str, arguments: object) -> FileEdit:
    """The edit of a tool that takes a whole file or replaces text, under the names that agents give their arguments."""
    given = arguments if isinstance(arguments, dict) else {}
    parts = given["edits"] if isinstance(given.get("edits"), list) else [given]
    found = [_replacement(part) if isinstance(part, dict) else None for part in parts]
    return FileEdit(path, [pair for pair in found if pair] if all(found) else [])


def _replacement(given: Row) -> Replacement | None:
    for old, new in (("old_string", "new_string"), ("oldText", "newText"), ("old_str", "new_str")):
        if isinstance(given.get(old), str) and isinstance(given.get(new), str):
            return given[old], given[new]
    whole = given.get("content", given.get("file_text"))
    return (None, whole) if isinstance(whole, str) else None


def _hunk(text: str) -> Hunk:
    return [line or " " for line in _lines(text.lstrip("\r\n")) if line[:1] in "+- "]


def sides(hunk: Hunk) -> tuple[str, str]:
    old, new = ("".join(f"{line[1:]}\n" for line in hunk if line[:1] in marks) for marks in ("- ", "+ "))
    return old, new


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _changed_lines(old: str, new: str) -> Hunk:
    before, after = _lines(old), _lines(new)
    shared = set(before).intersection(after)
    if [line for line in before if line in shared] == [line for line in after if line in shared]:  # Most edits.
        return [mark + line for mark, lines in (("-", before), ("+", after)) for line in lines if line not in shared]
    for _ in "start", "end":
        same = len(list(takewhile(bool, map(eq, before, after))))
        before, after = before[same:][::-1], after[same:][::-1]
    spans = [(0, len(before), 0, len(after))]
    if len(before) + len(after) <= _LINES_COMPARED:
        spans = [opcode[1:] for opcode in SequenceMatcher(None, before, after).get_opcodes() if opcode[0] != "equal"]
    return [
        mark + line
        for start, end, new_start, new_end in spans
        for mark, lines in (("-", before[start:end]), ("+", after[new_start:new_end]))
        for line in lines
    ]


def _first_lines(changed: Hunk) -> str:
    """Part of a secret would escape redaction, so no line is cut, and no key of several lines is."""
    kept = "\n".join(line if len(line) <= _LONGEST_LINE else f"{line[0]}…" for line in islice(changed, _LINES_KEPT))
    return "" if "PRIVATE KEY" in kept else kept
