"""What a repository asks of some evidence, and the verdict under that. Every route to a verdict ends here."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from reporter.checks.change import trailers
from reporter.checks.judge import Assessment, Surroundings, assess
from reporter.checks.settings import Settings
from reporter.checks.verdict import Verdict
from reporter.git import history
from reporter.git.base import Base
from reporter.model.bundle import Bundle
from reporter.model.code import path_digest
from reporter.model.config import RepoConfig
from reporter.model.declarations import DEFAULT_CLOCK_TOLERANCE
from reporter.workflows.check.settings import ConfigFile, configs_of
from reporter.workflows.check.team_rules import team_rule_observations


@dataclass(frozen=True)
class Gate:
    configs: tuple[RepoConfig, ...] = ()
    waivers: Mapping[str, str] = field(default_factory=dict)
    """The reason for each rule that the change's commits waive."""
    required: Collection[str] = ()
    """The changed paths that need evidence."""
    under_review: bool = False
    """The bundle's author is not trusted to choose the ruleset or the clock tolerance."""
    stored: bool = False
    committed: bool = False
    """The branch under review brings it in a folder."""
    brings_results: bool = False
    require_pass: bool = False
    latest_rules: bool = False

    @classmethod
    def of_branch(
        cls,
        base: Base,
        head: str,
        files: Iterable[ConfigFile | None],
        changed: Collection[str],
        note: Callable[[str], None],
    ) -> Self:
        """The files are the base's, so that a branch cannot change its own gate."""
        distinct = list({found.file: found for found in files if found}.values())
        unwaivable = [glob for found in distinct for glob in found.config.unwaivable]
        written = history.waiver_trailers(base.repository, base.merge_base, head)
        for refusal in trailers.refusals(written, unwaivable):
            note(refusal)
        required = {path for found in distinct for path in found.requiring(base.repository.root, changed)}
        return cls(
            configs_of(distinct), trailers.granted(written, unwaivable), required, under_review=True, stored=True
        )

    @property
    def coverage(self) -> float | None:
        """Give the percentage of a change's lines that must run. Work that is merged already is not held to it."""
        asked = (config.require_coverage for config in self.configs if self.under_review)
        return max(filter(None, asked), default=None)

    def verdict(self, bundle: Bundle, surroundings: Surroundings = (), assessed: Assessment | None = None) -> Verdict:
        """Give `assessed` if this very bundle has been assessed already."""
        tolerance = min((config.clock_tolerance for config in self.configs), default=DEFAULT_CLOCK_TOLERANCE)
        if self.under_review and not bundle.declarations.clock_tolerance <= tolerance:
            declarations = bundle.declarations.model_copy(update={"clock_tolerance": tolerance})
            bundle, assessed = bundle.read_as(declarations=declarations), None
        is_new = self.under_review and (self.stored or self.committed)
        rules = [rule for config in self.configs for rule in config.assertions]
        observed = [*surroundings, *team_rule_observations(bundle, rules, binding=self.latest_rules or is_new)]
        settings = replace(
            Settings.of(self.configs, self.waivers, stored=self.stored),
            required=frozenset(map(path_digest, self.required)) if self.stored else (),
            require_pass=self.require_pass,
            coverage=self.coverage,
            brings_results=self.brings_results,
            committed=self.committed,
            latest_rules=self.latest_rules or self.under_review,
        )
        return (assessed or assess(bundle)).verdict(settings, observed)
