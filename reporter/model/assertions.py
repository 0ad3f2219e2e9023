"""What an author asserts, and what the collector found for it."""

from reporter.model.base import Model


class Assertion(Model):
    """A claim of the author's, with the way to check it."""

    says: str


class Resolution(Model):
    """What the selectors of one assertion matched in the raw input."""

    says: str
