"""The terms under which AIWG runs a program as a worker."""

from reporter.model.base import Model, Record, Ref


class Control(Model):
    """One thing that a dispatcher would like to control, and how far a profile does."""

    name: str
    support: str
    grades: list[str] = []
    available: bool = True


class WorkerProfile(Record, stored_as="profiles"):
    """A registry's terms for running a program as a worker."""

    name: str
    program: str
    versions: str | None = None
    versions_ref: Ref | None = None
    argv: list[str] = []
    """The words after the program, with `${slots}`."""
    argv_ref: Ref | None = None
    env_allowed: list[str] = []
    sandbox_modes: list[str] = []
    qualification: str | None = None
    health_qualification: str | None = None
    grades: list[str] = []
    controls: list[Control] = []
