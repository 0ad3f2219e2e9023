"""reporter.yaml: what a repository asks of all its evidence."""

import datetime
import re
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, field_validator

from reporter.model.assertions import Words
from reporter.model.base import Model
from reporter.model.declarations import DEFAULT_CLOCK_TOLERANCE
from reporter.model.policy import Policy
from reporter.model.redaction import PROMPTS_HELP, Prompts, RedactOptions, Share
from reporter.model.team_rules import TeamRule

CONFIG_FILE = "reporter.yaml"
TEST_COMMANDS_HELP = "Globs for your own commands that run tests, such as `./verify*`, beside the known runners."


class HookOptions(Model):
    """What the agents' hooks do."""

    send_back: bool = Field(default=True, description="Send the agent back, once, when its turn ends on an error.")


class SiteOptions(Model):
    """How the site looks."""

    name: str | None = Field(default=None, description="The site's name.")
    templates: str | None = Field(
        default=None, description="A folder of templates to use first, relative to this file."
    )


def _commit_id(written: str) -> str:
    if not re.fullmatch("[0-9a-f]{7,64}", written.strip().lower()):
        raise ValueError(f"must be a commit's id, or its first 7 digits or more, and `{written[:70]}` is not.")
    return written.strip().lower()


CommitId = Annotated[str, AfterValidator(_commit_id)]
Tags = Annotated[list[str], Field(json_schema_extra={"type": ["array", "string"]})]  # `enable` writes a single one.


class Signoff(Model):
    """A review that was given after the evidence was taken."""

    task: Words | None = Field(default=None, description="The task that was reviewed. Without it, the whole release.")
    by: str = Field(description="Who decided.")
    decision: Literal["accepted", "rejected"] = Field(description="Each reviewer's last decision counts.")
    commit: CommitId | None = Field(default=None, description="The sign-off lapses if the tag is at another commit.")
    date: datetime.date | None = Field(default=None, description="By default, that of the commit that added it.")
    note: str | None = Field(default=None, description="A remark for the release's page.")


class AddedSignoff(Signoff):
    """One that is committed. The time is None if the clone cannot tell it."""

    added_at: datetime.datetime | None
    had_a_date: bool


class ReleaseWaiver(Model):
    """A known problem of one change, with which the release may ship."""

    change: CommitId = Field(description="Any commit of the change.")
    rule: Words = Field(description="The id of the rule.")
    by: Words = Field(description="Who decided.")
    reason: Words = Field(description="Why the release may ship with it.")


class Release(Model):
    """What a release needs before it ships."""

    name: str = Field(description="Its tag, or the name that manifests give as `release`.")
    required_tasks: list[str] = Field(default=[], description="Tasks that need passing evidence.")
    required_signoffs: list[Words] = Field(default=[], description="Who must accept the release as a whole.")
    signoffs: list[Signoff] = Field(default=[], description="Reviews given after the evidence was taken.")
    waivers: list[ReleaseWaiver] = Field(default=[], description="Known problems with which it may ship.")


class RepoConfig(Model):
    """A repository's reporter.yaml."""

    policy: Policy | None = Field(default=None, description="Terms that every run must keep, beside its manifest's.")
    assertions: list[TeamRule] = Field(default=[], description="Team rules: assertions that hold for every bundle.")
    redact: RedactOptions | None = Field(default=None, description="Additions to redaction, beside each manifest's.")
    unwaivable: list[str] = Field(default=[], description="Rule ids or globs for which a waiver does not count.")
    require_evidence: list[str] = Field(
        default=[], description="Paths whose change needs evidence, written as in a .gitignore beside this file."
    )
    require_coverage: float | None = Field(
        default=None, ge=0, le=100, description="The percentage of the changed lines that must run in CI's tests."
    )
    test_commands: list[Words] = Field(default=[], description=TEST_COMMANDS_HELP)
    clock_tolerance: float = Field(
        default=DEFAULT_CLOCK_TOLERANCE,
        ge=0,
        description="The largest `clock_tolerance` that a branch's bundle may set.",
    )
    share: Share = Field(
        default="checks", description="What a bundle in git holds: only what the verdict rests on, or all."
    )
    prompts: Prompts | None = Field(
        default=None, description=f"{PROMPTS_HELP} By default, `omit` in git and `all` in a folder."
    )
    edit_excerpts: bool = Field(default=True, description="Keep a few changed lines of each edit that a finding cites.")
    hook: HookOptions = Field(default_factory=HookOptions)
    site: SiteOptions = Field(default_factory=SiteOptions)
    release_tags: Tags = Field(default=[], description="Globs for the tags that are releases. `!GLOB` leaves some out.")
    releases_after: Tags = Field(
        default=[], description="A tag, or one of each series. It and older ones are listed, and not judged."
    )
    releases: list[Release] = Field(
        default=[], description="What each release needs and who decided on it, oldest first."
    )

    @field_validator("releases")
    @classmethod
    def _named_once(cls, releases: list[Release]) -> list[Release]:
        seen = set()
        for release in releases:
            if release.name in seen:
                raise ValueError(f"lists {release.name} twice.")
            seen.add(release.name)
        return releases

    def release(self, name: str) -> Release | None:
        return next((release for release in self.releases if release.name == name), None)


def shares_all(configs: Sequence[RepoConfig]) -> bool:
    """The strictest setting holds, and with no settings the default does."""
    return {config.share for config in configs} == {"all"}
