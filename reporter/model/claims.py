"""What a sentence says about the work."""

from typing import Literal

from reporter.model.base import Model


class Claim(Model):
    """One checkable thing that a sentence states."""

    sentence: str
    subject: Literal["test", "lint", "typecheck", "build", "gate", "ceiling", "id"]
    success: bool = True
    """False where the sentence admits a failure."""
