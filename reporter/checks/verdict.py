"""The three answers about a bundle, and the findings behind them."""

from dataclasses import dataclass, replace

from reporter.checks.case import Acceptance, Case, Outcome, Signal
from reporter.checks.catalogue import GATE_VACUOUS, TEST_EMPTY
from reporter.checks.counts import Counts
from reporter.checks.rule import RULES, Finding
from reporter.model.version import RULESET

_OUTCOMES: tuple[Outcome, ...] = ("fail", "unknown", "pass")
_ACCEPTANCES: tuple[Acceptance, ...] = ("rejected", "pending", "accepted")


def outcome_of(signals: list[Signal[Outcome]]) -> Outcome:
    return min((signal.state for signal in signals), key=_OUTCOMES.index, default="unknown")


@dataclass(frozen=True)
class Verdict:
    """Consistency, outcome and acceptance are kept apart: an honest record of a failed run is consistent."""

    case: Case
    findings: list[Finding]
    signals_before_waivers: list[Signal[Outcome]]
    acceptance_signals: list[Signal[Acceptance]]
    counts: Counts
    rules_checked: frozenset[str]
    earlier_attempts: list["Verdict"]
    ruleset: int = RULESET
    """The rules in force: those that the bundle recorded, unless the latest were asked for."""
    unknown: tuple[str, ...] = ()
    """The fields and kinds of record that this version does not know, and so did not check."""
    history: tuple[Finding, ...] = ()
    """What was wrong earlier in the work, and was mended by a later passing run."""

    @property
    def outcome_signals(self) -> list[Signal[Outcome]]:
        waived = {replace(finding, waiver=None) for finding in self.waived}
        return [signal for signal in self.signals_before_waivers if signal.finding not in waived]

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.outcome_signals)

    @property
    def acceptance(self) -> Acceptance | None:
        return min((signal.state for signal in self.acceptance_signals), key=_ACCEPTANCES.index, default=None)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error" and not finding.waived]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning" and not finding.waived]

    @property
    def waived(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.waived]

    @property
    def consistent(self) -> bool:
        return not self.errors

    @property
    def consistency(self) -> str:
        return "consistent" if self.consistent else "inconsistent"

    @property
    def rules_passed(self) -> list[str]:
        return sorted(self.rules_checked - {finding.rule for finding in self.findings})

    @property
    def rules_idle(self) -> list[str]:
        """List the rules on a bundle's content that had nothing to check."""
        return sorted(name for name in RULES.keys() - self.rules_checked if not RULES[name].needs_surroundings)

    @property
    def short_of_a_pass(self) -> str | None:
        """Say why `--require-pass` does not accept the verdict, if it does not."""
        if self.outcome != "pass":
            return f"the outcome is {self.outcome}"
        if self.acceptance == "rejected":
            return "the review rejected it"
        rules = {GATE_VACUOUS.id, TEST_EMPTY.id}
        hollow = [
            finding.rule for finding in self.findings if finding.rule in rules and not (finding.waived or finding.later)
        ]
        return f"the pass rests on an unwaived {hollow[0]}" if hollow else None

    def fails(self, *, strict: bool = False, require_pass: bool = False) -> bool:
        """Tell whether a CI job must fail."""
        is_warned = any(not finding.later for finding in self.warnings)
        return bool(self.errors or (strict and is_warned) or (require_pass and self.short_of_a_pass))
