"""Keeps the changed lines that a report shows. Of every other edit a bundle has only counts."""

from collections.abc import Callable, Iterable

from reporter.facts.diff.hunks import first_hunks
from reporter.model.declarations import Declarations
from reporter.model.evidence import Records
from reporter.model.session import Edit
from reporter.model.snapshot import Revised

EditChoice = Callable[[Records, Declarations], Iterable[Edit | Revised]]
"""Given the records before they are redacted. The caller makes it, since collection knows no rule."""

_EDITS, _LINES = 20, 24


def keep_excerpts(
    records: Records, declarations: Declarations, choose: EditChoice | None, learn: Callable[[str], None]
) -> None:
    """Readers give no `diff` of a credential file."""
    is_any = records.revised or any(edit.diff for edit in records.edits)
    chosen = list(choose(records, declarations)) if choose and is_any else []
    for edit in [edit for edit in chosen if isinstance(edit, Edit) and edit.diff][:_EDITS]:
        edit.lines = "\n".join(f"{line[:1]} {line[1:]}".rstrip() for line in edit.diff.split("\n")[:_LINES])
    records.revised = [revised for revised in chosen if isinstance(revised, Revised)]
    for revised in records.revised:
        revised.hunk = first_hunks(*revised.contents)
        for content in revised.contents:  # A secret may be known only by the lines around it.
            learn(content.decode(errors="replace"))
