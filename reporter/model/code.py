"""The code that evidence is about."""

import hashlib
from typing import Literal

from reporter.model.base import Model, Record

DriftKind = Literal["code", "unsure", "base", "possible", "layout"]
"""From worst to mildest: the content differs; nothing shows that it is the same; a merge or a rebase changed a file
that the work did not; a step of a session may have changed it; only its comments or layout differ."""

NOT_SHIPPED = "not shipped"
"""Stands for the content of a module that the change imports and does not hold."""


class ChangedFile(Model):
    """A file as it was in the working tree."""

    path_digest: str
    """Still matches after redaction has masked part of the name."""
    path: str | None = None
    """From the repository's root. The name of a file that git did not track is private, and is left out."""
    blob: str | None = None
    """Git's id of its content, after line endings were normalised. None if it was deleted."""
    before: str | None = None
    """The id of its content on the base, where that was looked up."""
    uncommitted: bool = False
    unsure: bool = False
    """A run may have seen this content, or another."""
    only_tests: bool = False
    """It holds its own tests, as a Rust module may, and differs from the base in nothing else."""


class CodeState(Record):
    """A git working tree: `files` laid over `commit`, or equally over `base`, which outlives a rebase."""

    commit: str
    when: Literal["run", "collection"]
    """Whether it was read as a command ran, or only afterwards, when the evidence was collected."""
    base: str | None = None
    """An ancestor of `commit`, as a rule the one where the branch left the trunk."""
    files: list[ChangedFile] = []

    @property
    def uncommitted(self) -> list[ChangedFile]:
        return [file for file in self.files if file.uncommitted]


def path_digest(path: str) -> str:
    return hashlib.sha256(path.encode(errors="surrogatepass")).hexdigest()[:16]
