"""What the author says about the evidence. It is digested apart, so it can be amended without the raw files."""

import datetime
import re
from typing import Literal

from pydantic import Field

from reporter.model.assertions import DeclaredAssertion, Words
from reporter.model.base import Model
from reporter.model.policy import Policy
from reporter.model.session import Statement

DEFAULT_CLOCK_TOLERANCE = 2.0
IMAGE_FILE = re.compile(r"image-[0-9a-f]{16}\.(?:png|jpg|gif|webp|svg)")
"""The name of an image's copy beside bundle.json."""

ImageFormat = Literal["png", "jpg", "gif", "webp", "svg"]


class Waiver(Model):
    """Lets a rule's findings stand without failing the bundle. They are still shown."""

    rule: Words = Field(description="The id of the rule, such as `gate.vacuous`.")
    reason: Words = Field(description="Why its findings are acceptable. Shown beside them.")
    source: Words | None = Field(default=None, description="Waive only the findings that cite this source (a glob).")
    message: Words | None = Field(default=None, description="Waive only the findings whose message has this text.")


class Erratum(Model):
    """A change made after the bundle was collected."""

    why: str
    changed: list[str]
    """The manifest's keys whose values changed."""
    previous_digest: str
    previous_evidence_digest: str | None = None
    """Given only if masking changed the evidence."""


class Image(Model):
    """A picture that is kept beside the bundle. Nothing in it is redacted."""

    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    format: ImageFormat

    @property
    def file(self) -> str:
        return f"image-{self.sha256[:16]}.{self.format}"


class NoteLink(Model):
    """What a relative address in the notes leads to: an image, a source, a document or nothing."""

    address: str
    """As it is written."""
    line: int
    image: Image | None = None
    source: str | None = None
    text: str | None = None
    problem: str | None = None
    """A clause on why it leads nowhere."""


class KeyDigest(Model):
    """Stands for a key of the manifest that decided what was read, and that may hold the author's paths."""

    name: str
    sha256: str


class Declarations(Model):
    """The author's part of a bundle."""

    title: str | None = None
    task: str | None = None
    release: str | None = None
    date: datetime.date | None = None
    supersedes: str | None = None
    result: Literal["pass", "fail", "unknown"] | None = None
    summary: Statement | None = None
    notes: Statement | None = None
    links: list[NoteLink] = []
    read_with: list[KeyDigest] = []
    scope: list[str] = []
    clock_tolerance: float = DEFAULT_CLOCK_TOLERANCE
    assertions: list[DeclaredAssertion] = []
    policy: Policy | None = None
    waivers: list[Waiver] = []
    errata: list[Erratum] = []

    @property
    def texts(self) -> list[Statement]:
        """What the author wrote in prose."""
        return [text for text in (self.summary, self.notes) if text]

    @property
    def images(self) -> dict[str, Image]:
        """By the name of the file."""
        return {link.image.file: link.image for link in self.links if link.image}
