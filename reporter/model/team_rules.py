"""The assertions of reporter.yaml, which hold for every bundle."""

from collections.abc import Iterable
from typing import Self

from pydantic import PrivateAttr, model_validator

from reporter.model.assertions import Assertion, DeclaredAssertion
from reporter.model.bundle import canonical_digest, stored_form


class TeamRule(Assertion):
    """An assertion for every bundle that has the kind of source that it is about."""

    _place: str = PrivateAttr("reporter.yaml")

    @property
    def place(self) -> str:
        """The file and the line, for an error."""
        return self._place

    def written_at(self, place: str) -> None:
        self._place = place

    @property
    def digest(self) -> str:
        """A rule that is only reworded stays the same rule."""
        return canonical_digest({key: value for key, value in stored_form(self).items() if key not in ("says", "id")})

    def declared(self) -> DeclaredAssertion:
        return DeclaredAssertion.model_validate(
            stored_form(self) | {"id": None, "role": "team rule", "sha256": self.digest}
        )

    @model_validator(mode="after")
    def _can_be_checked(self) -> Self:
        if self.manual:
            raise ValueError("has `manual`, which nothing can check. Use `found`, `never`, `order` or `tests`.")
        return self


def distinct(rules: Iterable[TeamRule]) -> list[TeamRule]:
    return list({rule.digest: rule for rule in rules}.values())
