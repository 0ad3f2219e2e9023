"""Describes what a command did to the working tree, beside the edits that it names."""

from typing import Literal

from reporter.model.base import Model

EffectKind = Literal[
    "change",  # It may have changed files of the project that it does not name.
    "format",  # Its edit of the target was a formatter's.
    "remove",  # Its edit of the target removed it.
    "stash",
    "unstash",
    "switch",  # It went to another branch or commit.
    "borrow",  # It took some files from one.
    "branch",  # It started a new one.
    "commit",
    "push",
    "hooks",  # It ran the commit hooks by hand.
    "merge",  # It brought in other commits.
    "copy",  # It made another checkout, at the target.
]
Ending = Literal["done", "stopped", "failed"]
"""A hook's refusal is `stopped`. Any other is `failed`."""

BACK = "-"
"""The target of a switch that undoes the one before it."""


class Effect(Model):
    kind: EffectKind
    target: str = ""
    """A path from the command's cwd or, for `switch`, `borrow` and `branch`, a branch or commit."""
    directory: str = ""
    """Where the line had moved to."""
    after_runs: int = 0
    """How many of the line's runs came before it."""
    skips_hooks: str | None = None
    """For a commit or a push: the option or the variable with which it kept git's hooks from running."""
    ended: Ending | None = None
    """How a commit, a push or a run of the hooks ended."""
    is_sure: bool = False
    """The output or the exit code shows that of this very call, and not only of its line."""
