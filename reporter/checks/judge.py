"""Gives the verdict. Every command and hook comes here, and differs only in the evidence and the target that it brings.

Invariant: the verdict is a function of the evidence, the target and the settings. No I/O happens here.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from reporter.checks.case import Acceptance, Case, Outcome, Signal, acceptance, check, outcome
from reporter.checks.catalogue import INTEGRITY_DIGEST, RESULT_MISMATCH, WAIVER_UNUSED
from reporter.checks.change.untested import required_evidence, untested_edits
from reporter.checks.counts import count
from reporter.checks.rule import RULES, Finding, Observation, from_settings, gravest_first, quote
from reporter.checks.settings import Settings
from reporter.checks.tested.lines import required_coverage
from reporter.checks.verdict import Verdict, outcome_of
from reporter.checks.workers.policy import policy_observations
from reporter.model.bundle import Bundle
from reporter.model.declarations import Declarations, Waiver
from reporter.model.version import RULESET

Surroundings = Iterable[Observation | Signal[Outcome]]
"""What the caller has read outside the bundle: its report, its images, the branch that commits it."""


def judge(evidence: Bundle, settings: Settings | None = None, surroundings: Surroundings = ()) -> Verdict:
    """Judge a bundle on the code that it holds. `change.joining.aimed_at` gives it another target."""
    return assess(evidence).verdict(settings, surroundings)


@dataclass(frozen=True)
class Assessment:
    """All that the evidence shows by itself. It can be judged under several settings for the price of one."""

    case: Case
    observations: list[Observation]
    outcome_signals: list[Signal[Outcome]]
    acceptance_signals: list[Signal[Acceptance]]
    ruleset: int = RULESET
    earlier_attempts: tuple["Assessment", ...] = ()
    unknown: tuple[str, ...] = ()

    def verdict(self, settings: Settings | None = None, surroundings: Surroundings = ()) -> Verdict:
        case, settings, around = self.case, settings or Settings(), list(surroundings)
        declared, ruleset = case.declarations, RULESET if settings.latest_rules else self.ruleset

        # 1. Gather what was observed, and what the settings ask for on top.
        signals = [*self.outcome_signals, *(found for found in around if isinstance(found, Signal))]
        outcomes = [signal for signal in signals if signal.since <= max(ruleset, 1)]
        observations = [*self.observations, *(found for found in around if not isinstance(found, Signal))]
        observations += [*untested_edits(case, settings, observations), *required_evidence(case, settings)]
        observations += from_settings(required_coverage(case, settings))
        # A policy binds agents and workers, of whom CI's results and a description show nothing.
        policies = () if case.records.change and not case.records.change.shows_work else settings.policies
        observations += (found for terms in policies for found in from_settings(policy_observations(case, terms)))
        observations += _declared_result(declared, outcomes)

        # 2. Set aside what a later run has mended.
        every = list(dict.fromkeys(found for found in observations if isinstance(found, Finding)))
        waiver_use = list(_waiver_use(declared.waivers, every))
        findings = [found for found in (*every, *waiver_use) if isinstance(found, Finding) and not found.mended]

        # 3. Apply the age of the rules, and the waivers.
        findings = [_waive(_age(finding, ruleset), declared.waivers, settings) for finding in findings]
        return Verdict(
            case=case,
            findings=gravest_first(findings),
            signals_before_waivers=outcomes,
            acceptance_signals=[signal for signal in self.acceptance_signals if signal.since <= max(ruleset, 1)],
            counts=count(case),
            rules_checked=frozenset(found.rule for found in (*observations, *waiver_use)),
            earlier_attempts=[attempt.verdict() for attempt in self.earlier_attempts],
            ruleset=ruleset,
            unknown=self.unknown,
            history=tuple(finding for finding in every if finding.mended),
        )


def assess_case(case: Case) -> Assessment:
    return Assessment(case, list(check.ask(case)), list(outcome.ask(case)), list(acceptance.ask(case)))


def assess(bundle: Bundle) -> Assessment:
    evidence = bundle.evidence
    earlier = [attempt.records for attempt in evidence.earlier_attempts]
    main = assess_case(Case(evidence.records, bundle.declarations, evidence.resolutions, earlier))
    only_the_clock = Declarations(clock_tolerance=bundle.declarations.clock_tolerance)
    kinds = [key for records in (evidence.records, *earlier) for key in records.unknown_kinds]
    return replace(
        main,
        observations=[_own_digest(bundle), *main.observations],
        ruleset=bundle.content.ruleset,
        unknown=tuple(dict.fromkeys([*bundle.unknown_fields, *kinds])),
        earlier_attempts=tuple(assess_case(Case(records, only_the_clock)) for records in earlier),
    )


def _own_digest(bundle: Bundle) -> Observation:
    stated, actual = bundle.content.digests, bundle.actual_digests
    parts = [name for name in ("evidence", "declarations") if getattr(stated, name) != getattr(actual, name)]
    changed = " and ".join(parts) or "header"
    return INTEGRITY_DIGEST.expect(
        bundle.intact, f"The bundle was edited after it was written: the digest of its {changed} does not match."
    )


def _declared_result(declared: Declarations, signals: list[Signal[Outcome]]) -> Iterator[Observation]:
    if declared.result:
        outcome = outcome_of(signals)
        cause = next(
            (sign for sign in signals if sign.state == outcome), Signal[Outcome](outcome, "nothing passed or failed")
        )
        message = f"The manifest declares the result {declared.result}, but the outcome is {outcome}: {cause.why}."
        yield RESULT_MISMATCH.expect(declared.result == outcome, message, cause.ref)


def _age(finding: Finding, ruleset: int) -> Finding:
    # An upgrade must not turn an archive red. An edited bundle could claim any ruleset, so integrity never ages.
    is_later = finding.since > ruleset and RULES[finding.rule].waivable
    return replace(finding, severity="warning", later=True) if is_later else finding


def _covers(waiver: Waiver, finding: Finding) -> bool:
    return (
        waiver.rule == finding.rule
        and (not waiver.source or any(_names(waiver.source, ref.source) for ref in finding.refs))
        and (not waiver.message or waiver.message.replace("`", "") in finding.message.replace("`", ""))
    )


def _names(pattern: str, source: str) -> bool:
    return any(fnmatchcase(source, glob) for glob in (pattern, f"*/{pattern}", f"{pattern.rstrip('/')}/*"))


def _waive(finding: Finding, own: list[Waiver], settings: Settings) -> Finding:
    may_waive = RULES[finding.rule].waivable and not any(
        fnmatchcase(finding.rule, glob) for glob in settings.unwaivable
    )
    reasons = (waiver.reason for waiver in own if may_waive and _covers(waiver, finding))
    return replace(finding, waiver=next(reasons, settings.waivers.get(finding.rule)))


def _waiver_use(waivers: list[Waiver], findings: list[Finding]) -> Iterator[Observation]:
    # The repo rules fire only in some surroundings, so a waiver for one is not idle elsewhere.
    for waiver in (given for given in waivers if not (given.rule in RULES and RULES[given.rule].needs_surroundings)):
        used = any(_covers(waiver, finding) for finding in findings)
        # An older bundle's waiver may be for what only the rules of its time found.
        unused = WAIVER_UNUSED.broken(f"The waiver for {quote(waiver.rule)} covers no finding.", since=RULESET)
        yield WAIVER_UNUSED.passed() if used else unused
