"""The terms that a run must keep."""

import re
from fnmatch import fnmatchcase
from typing import Annotated

from pydantic import Field, StringConstraints

from reporter.model.base import Model

VERSION_PATTERN = re.compile(r"[\w*][\w.*+-]*")


_MASKED = r"<[\w .-]+>"  # Redaction may mask a part of a version, which must then still be one.
_STORED_VERSION = rf"^([\w*]|{_MASKED})([\w.*+-]|{_MASKED})*$"
Version = Annotated[str, StringConstraints(pattern=_STORED_VERSION)]
Flags = list[Annotated[str, StringConstraints(pattern=r"\S")]]


class ArgvPolicy(Model):
    """Flags of a captured worker command: `--flag` with any value, or `--flag=value`."""

    require: Flags = Field(default=[], description="Flags that every run of the worker must have.")
    forbid: Flags = Field(default=[], description="Flags that no run of the worker may have.")


class Policy(Model):
    """Limits on the model, the versions and the flags of a run."""

    model: str | None = Field(default=None, description="The only model allowed, as `provider/model`. May hold `*`.")
    versions: dict[str, Version] = Field(
        default={}, description="The version of each program. `2026.9` and `2026.9.*` both admit 2026.9.6."
    )
    argv: ArgvPolicy | None = Field(default=None, description="Flags that a worker's command must or must not have.")

    def allows_model(self, name: str) -> bool:
        """Whether `name` is the policy's model. Either of the two may leave out the provider."""
        if self.model is None:
            return True
        wanted, name = self.model.casefold(), name.casefold()
        if "/" not in name:
            return fnmatchcase(name, wanted.partition("/")[2] or wanted)
        return fnmatchcase(name, wanted) or fnmatchcase(name.partition("/")[2], wanted)


def version_admits(wanted: str, version: str) -> bool:
    """Whether `version` is the wanted one, a release within it, or a match for its `*`."""
    wanted, version = (text.casefold().removeprefix("v") for text in (wanted, version))
    return fnmatchcase(version, wanted) or fnmatchcase(version, f"{wanted}.*")
