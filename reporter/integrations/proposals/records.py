"""A recipe proposed by model roles, and the reviews of its content."""

from typing import Literal

from reporter.model.base import Model, Record, Time, Usage
from reporter.model.envelopes import SchemaCheck

MODEL_OUTCOME = "the outcome of model QA"
"""The subject of the copies that say whether a veto stands."""


class InFolder(Record):
    """Part of one run's proposal folder."""

    folder: str


class RoleCall(InFolder, stored_as="role_calls"):
    """One call of a model in one role. Models are named with their provider, where there is one."""

    role: str
    backend: str
    configured: str
    requested: str | None = None
    returned: str | None = None
    prompt_digest: str
    response_digest: str
    config_digest: str | None = None
    at: Time
    error: str | None = None
    usage: Usage | None = None
    schema_check: SchemaCheck | None = None


class Review(InFolder, stored_as="reviews"):
    """A judgement of the recipe that has `recipe_digest`."""

    by: Literal["model", "deterministic", "human"]
    outcome: Literal["approve", "reject", "request_revision", "require_human_review", "approved", "rejected"]
    """QA gives one of the first four, and a person one of the last two."""
    reasons: list[str] = []
    reviewer: str
    recipe_digest: str
    at: Time | None = None
    fixture: bool = False
    """The record says that it is test data, and not a person's decision."""


class CitedCall(Model):
    """The digests by which a recipe names a role call."""

    role: str
    prompt_digest: str
    response_digest: str


class Proposal(InFolder, stored_as="proposals"):
    """A recipe: a draft, or one that carries its model review."""

    name: str
    status: str
    digest: str
    content_digest: str
    """The digest without the fields that a review changes."""
    decided_digests: list[str] = []
    """What `digest` becomes once a person has set the statuses."""
    cites: list[CitedCall] = []
    review: Review | None = None
    """Its `recipe_digest` is a content digest."""


class ProposalEnd(InFolder, stored_as="proposal_ends"):
    """The last word of a run: the status of its review, or the error that stopped it."""

    failed: bool
    status: str


class RepeatedFact(InFolder, stored_as="copies"):
    """One place's version of a fact that is written in several."""

    subject: str
    digest: str
    shown: str | None = None


class RoleRuntime(Record, stored_as="role_runtimes"):
    """The isolated gateway that answers role calls."""

    model: str
    config_digest: str
