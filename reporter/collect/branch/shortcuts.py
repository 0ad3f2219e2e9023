"""Finds a branch's shortcuts in what its runs saw, so that it does not matter how a file was written."""

from functools import cache
from itertools import dropwhile, pairwise

from reporter.collect.branch.places import WorktreeMap
from reporter.collect.branch.ties import Ties
from reporter.collect.branch.versions import Versions, is_text
from reporter.collect.shortcuts import note_shortcuts
from reporter.facts.diff.change import EXCERPT_LINES, shortened, text_of
from reporter.facts.diff.hunks import CONTEXT, hunk_around
from reporter.git.hunks import Hunk
from reporter.model.evidence import Records
from reporter.model.session import Command
from reporter.model.shortcut import Rewrite, Shortcut
from reporter.model.weakening import Excerpt


def add_shortcuts(records: Records, versions: Versions, ties: Ties, places: WorktreeMap) -> set[str]:
    """Keep those that the change still holds, each with git's hunk. Give the files that are quoted."""
    files, root = versions.files, versions.files.branch_range.repository.root
    on_base = cache(lambda path: _text(versions.of_blob(files.before(files.old_name(path)))))
    runs = [
        (tie.step, {file.path: file.content for file in tie.differing})
        for tie in ties.all
        if isinstance(tie.step, Command)
    ]
    for (_, earlier), (command, later) in pairwise(dropwhile(lambda run: not run[0].failure, runs)):
        for path in sorted(files.changed.keys() & {*earlier, *later}):
            old, new = (seen.get(path, versions.now(path)) for seen in (earlier, later))
            if old != new and old is not None and new is not None:
                command.rewrites = [*command.rewrites, Rewrite(f"{root}/{path}", _text(old), _text(new), is_whole=True)]
    note_shortcuts(records, cache(lambda path: found.path if (found := places.of_file(path)) else path), on_base)

    def is_held(shortcut: Shortcut) -> bool:
        if shortcut.path not in files.changed:
            return False
        before, now = on_base(shortcut.path), _text(versions.now(shortcut.path))
        if shortcut.kind != "expectation":
            return any(now.count(line) > before.count(line) for line in shortcut.added)
        is_back = all(line in now for line in shortcut.removed) and not any(line in now for line in shortcut.added)
        return not is_back if shortcut.removed else bool(before)

    steps = [step for step in (*records.edits, *records.commands) if step.shortcuts]
    for step in steps:
        step.shortcuts = list(filter(is_held, step.shortcuts))
    held = [shortcut for step in steps for shortcut in step.shortcuts]
    hunks = files.hunks(sorted({shortcut.path for shortcut in held}), CONTEXT)
    for shortcut in held:
        own = hunks[shortcut.path]
        shortcut.hunk = hunk_around(own, _first(own, "-", shortcut.removed), _first(own, "+", shortcut.added))
        if not (shortcut.hunk and all(word in shortcut.hunk.text for word in shortcut.words)):
            shortcut.words = []  # They are shared, so they must be ones that the change shows.
    return set(hunks)


def _text(content: bytes) -> str:
    return text_of(content) if is_text(content) else ""


def _first(hunks: list[Hunk], mark: str, texts: list[str]) -> Excerpt | None:
    lines = (line for hunk in hunks for line in hunk if line.text[0] == mark)
    line = next((line for line in lines if any(text in line.text for text in texts[:EXCERPT_LINES])), None)
    return line and Excerpt(line=line.before if mark == "-" else line.after, text=shortened(line.text[1:]))
