"""Finds where the user rewound a session of Claude Code, and whether the files went back too.

Rows form a tree, which parallel calls, compaction and resuming also fork. Only a rewind gives one row two prompts.
"""

from dataclasses import dataclass

from reporter.sources.agents.transcript import REWOUND, Transcript
from reporter.sources.json_text import Row


@dataclass(frozen=True, slots=True)
class _Prompt:
    id: str
    mark: int
    follows: str | None


class Rewinds:
    def __init__(self, transcript: Transcript, backups: "Backups") -> None:
        self._transcript, self._backups = transcript, backups
        self._stands_for: dict[str, str | None] = {}
        self._prompt_after: dict[str | None, _Prompt] = {}
        self._last: _Prompt | None = None
        self._found: list[tuple[_Prompt, _Prompt, _Prompt]] = []

    def aside(self, row: Row) -> None:
        """A row that is in the tree, and no part of the conversation."""
        if "uuid" in row:
            self._stands_for[row["uuid"]] = self._parent(row)

    def prompt(self, row: Row) -> None:
        if "uuid" not in row or "parentUuid" not in row:
            return
        prompt = _Prompt(row["uuid"], self._transcript.mark(), self._parent(row))
        replaced = self._prompt_after.get(prompt.follows)
        if replaced and self._last and replaced.id != prompt.id:
            self._found.append((replaced, self._last, prompt))
            if prompt.follows:
                self._transcript.incident(REWOUND)
        self._prompt_after[prompt.follows] = self._last = prompt

    def close(self) -> None:
        """Only now is each checkpoint known: one may be written after its prompt."""
        for first, last, new in self._found:
            restored = self._were_files_restored(first, last, new)
            # A chain that was lost also begins again with no parent, and the first versions kept no checkpoints.
            assumed = new.follows is not None and not (self._transcript.session.version or "").startswith("1.")
            if assumed if restored is None else restored:
                self._transcript.undo(first.mark, new.mark)

    def _parent(self, row: Row) -> str | None:
        parent = row.get("parentUuid")
        return parent and self._stands_for.get(parent, parent)

    def _were_files_restored(self, first: _Prompt, last: _Prompt, new: _Prompt) -> bool | None:
        """The user may take back the conversation alone. A file gets a new backup at a prompt only if it differs."""
        before, after = self._backups.at(last.id), self._backups.at(new.id)
        earlier = self._transcript.edited_between(first.mark, last.mark)
        latest = self._transcript.edited_between(last.mark, new.mark)
        for path in sorted(earlier ^ latest):
            parts = path.replace("\\", "/").split("/")
            endings = ("/".join(parts[start:]) for start in range(len(parts)))
            if name := next((ending for ending in endings if ending in before and ending in after), None):
                return (before[name] == after[name]) == (path in latest)
        return None


class Backups:
    """Claude Code's checkpoints: for each prompt, the name of each tracked file's backup."""

    def __init__(self) -> None:
        self._by_prompt: dict[str, dict[str, object]] = {}

    def read(self, row: Row) -> None:
        match row:
            case {"snapshot": {"messageId": str(prompt), "trackedFileBackups": dict(files)}}:
                self._by_prompt[prompt] = {path: backup.get("backupFileName") for path, backup in files.items()}
            case {"snapshotMessageId": str(prompt), "trackingPath": str(path), "backup": dict(backup)}:
                self._by_prompt.setdefault(prompt, {})[path] = backup.get("backupFileName")

    def at(self, prompt: str) -> dict[str, object]:
        return {path.replace("\\", "/"): name for path, name in self._by_prompt.get(prompt, {}).items()}
