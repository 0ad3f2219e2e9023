"""The three answers about a bundle, and the findings behind them."""

from dataclasses import dataclass

from reporter.checks.case import Acceptance, Case, Outcome, Signal
from reporter.checks.catalogue import GATE_VACUOUS, TEST_EMPTY
from reporter.checks.counts import Counts
from reporter.checks.rule import RULES, Finding
from reporter.model.version import RULESET


@dataclass(frozen=True)
class Verdict:
    """Consistency, outcome and acceptance are kept apart: an honest record of a failed run is consistent."""

    case: Case
    findings: list[Finding]
    outcome: Outcome
    outcome_signals: list[Signal[Outcome]]
    acceptance: Acceptance | None
    acceptance_signals: list[Signal[Acceptance]]
    counts: Counts
    rules_checked: frozenset[str]
    earlier_attempts: list["Verdict"]
    ruleset: int = RULESET
    """The rules in force: those that the bundle recorded, unless the latest were asked for."""
    unknown: tuple[str, ...] = ()
    """The fields and kinds of record that this version does not know, and so did not check."""
    history: tuple[Finding, ...] = ()
    """What was wrong earlier on a branch, and was mended by a passing run of the code as it is now."""

    @property
    def errors(self) -> list[Finding]:
        return [each for each in self.findings if each.severity == "error" and not each.waived]

    @property
    def warnings(self) -> list[Finding]:
        return [each for each in self.findings if each.severity == "warning" and not each.waived]

    @property
    def _warnings_in_force(self) -> list[Finding]:
        return [each for each in self.warnings if not each.later]

    @property
    def waived(self) -> list[Finding]:
        return [each for each in self.findings if each.waived]

    @property
    def consistent(self) -> bool:
        return not self.errors

    @property
    def consistency(self) -> str:
        return "consistent" if self.consistent else "inconsistent"

    @property
    def rules_passed(self) -> list[str]:
        return sorted(self.rules_checked - {each.rule for each in self.findings})

    @property
    def rules_idle(self) -> list[str]:
        """The rules on a bundle's content that had nothing to check."""
        return sorted(name for name in RULES.keys() - self.rules_checked if not RULES[name].needs_surroundings)

    @property
    def short_of_a_pass(self) -> str | None:
        """Why `--require-pass` does not accept this, if it does not."""
        if self.outcome != "pass":
            return f"the outcome is {self.outcome}"
        if self.acceptance == "rejected":
            return "the review rejected it"
        hollow = [each.rule for each in self._warnings_in_force if each.rule in {GATE_VACUOUS.id, TEST_EMPTY.id}]
        return f"the pass rests on an unwaived {hollow[0]}" if hollow else None

    def fails(self, *, strict: bool = False, require_pass: bool = False) -> bool:
        """Whether a CI job must fail."""
        return bool(self.errors or (strict and self._warnings_in_force) or (require_pass and self.short_of_a_pass))
