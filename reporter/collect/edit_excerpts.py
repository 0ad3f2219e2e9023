"""Keeps the changed lines of the edits that findings cite. Of every other edit a bundle has only counts."""

from collections.abc import Callable, Iterable

from reporter.model.declarations import Declarations
from reporter.model.evidence import Records
from reporter.model.session import Edit

EditChoice = Callable[[Records, Declarations], Iterable[Edit]]
"""Given the records before they are redacted. The caller makes it, since collection knows no rule."""

_EDITS, _LINES = 20, 24


def keep_excerpts(records: Records, declarations: Declarations, choose: EditChoice) -> None:
    """Readers give no `diff` of a credential file."""
    if any(each.diff for each in records.edits):
        for edit in [each for each in choose(records, declarations) if each.diff][:_EDITS]:
            edit.lines = "\n".join(f"{line[:1]} {line[1:]}".rstrip() for line in edit.diff.split("\n")[:_LINES])
