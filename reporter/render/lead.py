"""The shape of a headline, and the words that several kinds of headline share."""

from dataclasses import dataclass, replace
from typing import Literal

from reporter.checks.case import Outcome, Signal
from reporter.checks.rule import Finding
from reporter.checks.verdict import Verdict

Tone = Literal["pass", "fail", "warning", "pending", "unknown"]

NO_TESTS = "No tests ran"
UNSEEN = "The tests did not see the last edit"
RUN_AGAIN = "Run the tests again."


@dataclass(frozen=True)
class Headline:
    """Sentences in which backticks mark captured values."""

    tone: Tone
    lead: str
    detail: str = ""
    advice: str = ""
    finding: Finding | None = None
    message: str = ""
    """That of the finding, if it rests on one."""

    def __str__(self) -> str:
        return " ".join(filter(None, (f"{self.lead}.", self.message, self.detail, self.advice)))

    def adding(self, detail: str) -> "Headline":
        return replace(self, detail=f"{self.detail} {detail}".strip())


def is_doubted_pass(outcome: str, tone: str) -> bool:
    """Tell whether the outcome is a pass that a headline of this tone does not trust."""
    return outcome == "pass" and tone not in ("pass", "pending")


def signals(verdict: Verdict, state: Outcome) -> list[Signal[Outcome]]:
    return [signal for signal in verdict.outcome_signals if signal.state == state]
