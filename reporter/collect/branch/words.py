"""What a change says of itself: its last commit's message, and its pull request's description."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from reporter.facts.prose.descriptions import MAX_DESCRIPTION_CHARACTERS, description_claims
from reporter.git.branch import BranchFiles
from reporter.model.base import Ref
from reporter.model.errors import ReporterError
from reporter.model.roles import is_source
from reporter.model.session import Statement
from reporter.storage.files import missing_path

_MOST_BYTES = 4 * MAX_DESCRIPTION_CHARACTERS


def read_description(file: Path) -> str:
    if not file.exists():
        raise missing_path(file)
    with file.open("rb") as stream:
        data = stream.read(_MOST_BYTES + 1)
    try:
        text = "" if len(data) > _MOST_BYTES else data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ReporterError(f"{file} is not UTF-8 text.", "Save the description as UTF-8.") from error
    if len(data) > _MOST_BYTES or len(text) > MAX_DESCRIPTION_CHARACTERS:
        raise ReporterError(f"{file} is longer than {MAX_DESCRIPTION_CHARACTERS:,} characters.", "Shorten it.")
    return text


def words_of(files: BranchFiles, description: str | None = None) -> Iterator[Statement]:
    """A commit's message does not speak for edits that were made since."""
    branch_range = files.branch_range
    if branch_range.commits and not any(map(is_source, files.uncommitted)):
        message = branch_range.repository.run(
            "log", "-1", "--no-show-signature", "--format=%B", branch_range.head, "--"
        )
        yield _statement("commit", "commit message", message.decode(errors="replace"))
    if description is not None:
        yield _statement("description", "description", description)


def _statement(speaker: Literal["commit", "description"], source: str, written: str) -> Statement:
    text = "\n".join(written.splitlines()).rstrip()
    return Statement(ref=Ref(source=source), speaker=speaker, text=text, claims=description_claims(text))
