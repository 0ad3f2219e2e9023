"""An author's additions to redaction."""

from pydantic import Field

from reporter.model.base import Model


class RedactOptions(Model):
    """Never stored in a bundle: the texts to replace are private."""

    replace: dict[str, str] = Field(default={}, description="Text to mask, and the name of its placeholder.")
    keep_env: list[str] = Field(default=[], description="Variables whose values stay in an environment dump.")
