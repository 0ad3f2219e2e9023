"""Finds the edits that a session took back. With no repository, nothing else shows that a file is as it was."""

from collections import defaultdict
from collections.abc import Sequence

from reporter.facts.shell.words import join_path
from reporter.model.evidence import Records
from reporter.model.session import Edit
from reporter.model.shortcut import Rewrite


def note_undoing(records: Records) -> None:
    """An edit undoes the one that it reverses. To remove a file that the session made undoes all of its edits."""
    lines = {command.ref: command for command in records.commands if command.effects or command.rewrites}
    made: dict[tuple[str, str], Edit | None] = {}
    standing: dict[tuple[str, str], list[Edit]] = defaultdict(list)
    for edit in sorted(records.edits, key=lambda edit: edit.step):
        file, line = (edit.ref.source, join_path(edit.cwd or "", edit.path)), lines.get(edit.ref)
        by_the_line = (found.is_whole for found in (line.rewrites if line else ()) if found.path == edit.path)
        is_written_whole = edit.is_whole or any(by_the_line)
        creation = made.setdefault(file, edit if is_written_whole and not edit.removed else None)
        effects = line.effects if line else ()
        if edit.deletes or any(effect.kind == "remove" and effect.target == edit.path for effect in effects):
            if creation:
                edit.undoes = creation.step
                del made[file]
            standing[file].clear()
        elif standing[file] and _reverses(edit.rewrites, standing[file][-1].rewrites):
            edit.undoes = standing[file].pop().step
        else:
            standing[file].append(edit)


def _reverses(later: Sequence[Rewrite], earlier: Sequence[Rewrite]) -> bool:
    return bool(later) and len(later) == len(earlier) and all(map(_is_reverse, later, earlier))


def _is_reverse(later: Rewrite, earlier: Rewrite) -> bool:
    """Either may quote more of the lines around the place. With none in common, the lines may have been moved."""
    if not (later.old and earlier.old and earlier.new):
        return False
    if earlier.new in later.old:
        return later.old.replace(earlier.new, earlier.old) == later.new
    return later.old in earlier.new and bool(later.new) and earlier.new.replace(later.old, later.new) == earlier.old
