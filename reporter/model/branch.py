"""A branch under review, as git shows it. It is read beforehand, so that the checks on it stay pure."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Tree = Mapping[str, str]
"""The id of each file's content, by its path from the repository's root."""


@dataclass(frozen=True)
class Branch:
    """What a branch changes."""

    before: Tree
    """The merge base."""
    changed: Mapping[str, str | None]
    """The files that differ from the merge base, with their content now. None means deleted."""
    required: frozenset[str] = frozenset()
    """The changed files that need evidence."""
    trees: Mapping[str, Tree] = field(default_factory=dict)
    """The commits that its bundles name, where the repository still has them."""

    def now(self, path: str) -> str | None:
        return self.changed[path] if path in self.changed else self.before.get(path)
