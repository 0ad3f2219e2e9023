"""What the evidence makes of one claim."""

from typing import Literal, NamedTuple

from reporter.checks.case import Case
from reporter.checks.chronology import Place
from reporter.checks.rule import Citation
from reporter.checks.runs.code_changes import Change
from reporter.checks.runs.runs import Run
from reporter.extensions import Hook
from reporter.model.base import Ref
from reporter.model.claims import Claim

Standing = Literal["backed", "stale", "unsupported", "disputed", "refuted", "unverifiable"]
"""`stale`: true of older code. `disputed`: the evidence speaks against it, but an honest reading remains.
`unverifiable`: it is about something that this evidence cannot show, such as a run in CI."""


class Staleness(NamedTuple):
    """A change that a passing run did not see."""

    run: Run
    change: Change
    certain: bool
    """The run was of tests, and they would have run the code that changed."""


class Judgement(NamedTuple):
    standing: Standing
    why: str
    """What the evidence shows, as a clause that can follow "but"."""
    run: Run | None = None
    """The run that it rests on, or that speaks against it."""
    cited: tuple[Ref | Citation, ...] = ()
    staleness: Staleness | None = None
    """A claim can have this fault beside another."""
    since: int = 1
    """The first ruleset that judged so."""
    changed_since: bool = False
    """The run failed, and the code then changed, so a run out of sight may have passed."""
    is_of_this_code: bool = False
    """It rests on all that is known of the code that is judged, so no later run mends it."""

    @property
    def is_at_fault(self) -> bool:
        return self.standing not in ("backed", "unverifiable")


def by_run(standing: Standing, run: Run, sequel: str = "", since: int = 1) -> Judgement:
    """Make a judgement whose reason is how a run ended."""
    return Judgement(standing, f"{run.name} {run.ending}{sequel}", run, since=since)


SYSTEM_SUBJECTS = ("gate", "ceiling")
system_claims = Hook[[Case, Claim, str | None, Place], Judgement | None]("rules")
"""Judges a claim that only an integration's records can bear out. It is given the lead session and the place."""


def judge_by_system(case: Case, claim: Claim, lead: str | None, place: Place) -> Judgement | None:
    return next(filter(None, system_claims.ask(case, claim, lead, place)), None)
