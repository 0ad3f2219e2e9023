"""What is asked of some evidence, beyond that it agrees with itself."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from reporter.model.config import RepoConfig
from reporter.model.policy import Policy


@dataclass(frozen=True)
class Settings:
    policies: Sequence[Policy] = ()
    unwaivable: Collection[str] = ()
    """Globs for the rules that the bundle's own waivers cannot waive."""
    waivers: Mapping[str, str] = field(default_factory=dict)
    """The reason for each rule that the change's commits waive."""
    required: Collection[str] = ()
    """The digests of the changed paths that need evidence."""
    require_pass: bool = False
    coverage: float | None = None
    """The percentage of the changed lines that must run."""
    brings_results: bool = False
    """This is the check to which CI hands its results, so what it lacks was not measured."""
    committed: bool = False
    """The branch commits the bundle, and so offers it as evidence of all its code."""
    latest_rules: bool = False
    """Rules that are newer than the bundle count in full."""

    @classmethod
    def of(cls, configs: Sequence[RepoConfig], waivers: Mapping[str, str], *, stored: bool) -> Self:
        """No reviewer sees inside a bundle that is stored in git, so only commits can waive for it."""
        unwaivable = ["*"] if stored else [glob for config in configs for glob in config.unwaivable]
        return cls([config.policy for config in configs if config.policy], unwaivable, waivers)
