"""An author's additions to redaction, and what redaction learns. Neither is ever stored."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, StringConstraints

from reporter.model.base import Model

PlaceholderName = Annotated[str, StringConstraints(pattern=r"^<?[\w][\w .-]{0,60}>?$")]
PrivateValue = tuple[str, str]
"""The kind and the text of a secret or a name that must occur nowhere in a bundle."""

Prompts = Literal["omit", "first", "all"]
PROMPTS_HELP = "How much of what the user typed is stored: none, each session's first prompt, or all."

Share = Literal["checks", "all"]
"""What a bundle that is stored in git holds: what the verdict rests on, or all that was collected."""


def strictest(*settings: Prompts | None) -> Prompts | None:
    return min(filter(None, settings), key=get_args(Prompts).index, default=None)


class RedactOptions(Model):
    """Never stored in a bundle: the texts to replace are private."""

    replace: dict[Annotated[str, StringConstraints(min_length=1)], PlaceholderName] = Field(
        default={}, description="Text to mask in any letter case, and the name of its placeholder."
    )
    keep_env: list[str] = Field(
        default=[], description="Variables whose values stay in an environment dump. `*` stands for any text."
    )

    @classmethod
    def of_all(cls, settings: Iterable[Self | None]) -> Self:
        """Mask what any of the settings masks, under the name that the first gives it, and keep what all keep."""
        given = [options or cls() for options in settings] or [cls()]
        return cls(
            replace={old: new for options in reversed(given) for old, new in options.replace.items()},
            keep_env=[name for name in given[0].keep_env if all(name in options.keep_env for options in given)],
        )
