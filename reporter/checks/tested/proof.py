"""Whether any test notices the change.

Invariant: only a run of the base's source with the branch's tests shows that, whoever made it and however.
"""

from typing import Literal, NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.runs.runs import Run

WithoutChange = Literal["failed", "passed", "unknown"]


class Proof(NamedTuple):
    ending: WithoutChange = "unknown"
    run: Run | None = None
    """The run without the change."""


@view
def proof(case: Case) -> Proof:
    return Proof()
