"""An author's additions to redaction."""

from typing import Annotated

from pydantic import Field, StringConstraints

from reporter.model.base import Model

PlaceholderName = Annotated[str, StringConstraints(pattern=r"^<?[\w][\w .-]{0,60}>?$")]


class RedactOptions(Model):
    """Never stored in a bundle: the texts to replace are private."""

    replace: dict[Annotated[str, StringConstraints(min_length=1)], PlaceholderName] = Field(
        default={}, description="Text to mask in any letter case, and the name of its placeholder."
    )
    keep_env: list[str] = Field(
        default=[], description="Variables whose values stay in an environment dump. `*` stands for any text."
    )
