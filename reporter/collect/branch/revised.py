"""Records how the files of a change differ from earlier contents, which a run saw."""

from reporter.collect.branch.versions import ABSENT, Versions, is_text
from reporter.model.change import GIT
from reporter.model.code import path_digest
from reporter.model.credentials import holds_credentials
from reporter.model.snapshot import Revised


def revised(versions: Versions, path: str, blob: str | None, content: bytes, *, was_committed: bool) -> list[Revised]:
    """Give one record, or none for a file whose lines are not to be shown."""
    files, now = versions.files, versions.now(path)
    before = b"" if content == ABSENT else content
    if not (is_text(before) and is_text(now)) or path in files.branch_range.untracked or holds_credentials(path):
        return []
    sides = {"before": blob, "after": files.now(path), "contents": (before, now), "was_committed": was_committed}
    return [Revised.model_validate({"ref": GIT, "path_digest": path_digest(path), **sides})]
