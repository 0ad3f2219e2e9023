"""The terms that a run must keep."""

from reporter.model.base import Model


class Policy(Model):
    """Limits on the model, the versions and the flags of a run."""

    model: str | None = None
