"""Runs every check on a bundle and settles the verdict. No I/O happens here."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from reporter.checks.case import (
    Acceptance,
    Case,
    Outcome,
    Signal,
    acceptance,
    check,
    hindsight,
    outcome,
    overtaken,
)
from reporter.checks.catalogue import INTEGRITY_DIGEST, RESULT_MISMATCH, WAIVER_UNUSED
from reporter.checks.counts import count
from reporter.checks.rule import RULES, Finding, Observation, Passed, Rule, quote
from reporter.checks.verdict import Verdict, outcome_of
from reporter.extensions import load
from reporter.model.bundle import Bundle
from reporter.model.declarations import Declarations, Waiver
from reporter.model.errors import ReporterError, did_you_mean
from reporter.model.version import RULESET


def all_rules() -> dict[str, Rule]:
    """Every rule, the integrations' too."""
    load("rules")
    return RULES


def rule_named(name: str) -> Rule:
    rules = all_rules()
    if name.lower() not in rules:
        raise ReporterError(
            f"There is no rule `{name}`.", did_you_mean(name, rules) or "`reporter explain` lists them."
        )
    return rules[name.lower()]


@dataclass(frozen=True)
class Assessment:
    """All that the checks observed, before waivers and the age of rules are applied."""

    case: Case
    observations: list[Observation]
    outcome_signals: list[Signal[Outcome]]
    acceptance_signals: list[Signal[Acceptance]]
    ruleset: int = RULESET
    earlier_attempts: tuple["Assessment", ...] = ()
    unknown: tuple[str, ...] = ()
    history: tuple[Finding, ...] = ()

    def verdict(
        self, surroundings: Iterable[Observation] = (), *, latest_rules: bool = False, unwaivable: Collection[str] = ()
    ) -> Verdict:
        """Settle it, together with what was observed of the bundle's surroundings."""
        declared, ruleset = self.case.declarations, RULESET if latest_rules else self.ruleset
        outcomes = [each for each in self.outcome_signals if each.since <= max(ruleset, 1)]
        reviews = [each for each in self.acceptance_signals if each.since <= max(ruleset, 1)]
        observations = [*self.observations, *surroundings, *_declared_result(declared, outcomes)]
        findings = list(dict.fromkeys(each for each in observations if isinstance(each, Finding)))
        waiver_use = list(_waiver_use(declared.waivers, findings))
        findings += [each for each in waiver_use if isinstance(each, Finding)]
        findings = [each for each in findings if each.until is None or ruleset <= each.until]
        findings = [_waive(_age(each, ruleset), declared.waivers, unwaivable) for each in findings]
        return Verdict(
            case=self.case,
            findings=sorted(findings, key=lambda each: (each.waived, each.severity != "error")),
            signals_before_waivers=outcomes,
            acceptance_signals=reviews,
            counts=count(self.case),
            rules_checked=frozenset(each.rule for each in (*observations, *waiver_use)),
            earlier_attempts=[each.verdict() for each in self.earlier_attempts],
            ruleset=ruleset,
            unknown=self.unknown,
            history=self.history,
        )


def assess_case(case: Case) -> Assessment:
    observations: list[Observation] = []
    history = []
    for each in check.ask(case):
        settled = isinstance(each, Finding) and next(hindsight.ask(case, each), None)
        observations.append(Passed(each.rule) if settled else each)
        if isinstance(each, Finding) and settled == "history":
            history.append(each)
    past = set(overtaken.ask(case))
    signals = [each for each in outcome.ask(case) if each.state == "pass" or each.ref not in past]
    return Assessment(case, observations, signals, list(acceptance.ask(case)), history=tuple(dict.fromkeys(history)))


def assess(bundle: Bundle) -> Assessment:
    evidence = bundle.evidence
    earlier = [each.records for each in evidence.earlier_attempts]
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
            (each for each in signals if each.state == outcome), Signal[Outcome](outcome, "nothing passed or failed")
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
    return any(fnmatchcase(source, each) for each in (pattern, f"*/{pattern}", f"{pattern.rstrip('/')}/*"))


def _waive(finding: Finding, waivers: list[Waiver], unwaivable: Collection[str]) -> Finding:
    if not RULES[finding.rule].waivable or any(fnmatchcase(finding.rule, each) for each in unwaivable):
        return finding
    return next((replace(finding, waiver=each.reason) for each in waivers if _covers(each, finding)), finding)


def _waiver_use(waivers: list[Waiver], findings: list[Finding]) -> Iterator[Observation]:
    # The repo rules fire only in some surroundings, so a waiver for one is not idle elsewhere.
    for waiver in (each for each in waivers if not (each.rule in RULES and RULES[each.rule].needs_surroundings)):
        used = any(_covers(waiver, finding) for finding in findings)
        since = RULES[waiver.rule].eased if waiver.rule in RULES else 1
        yield WAIVER_UNUSED.expect(used, f"The waiver for {quote(waiver.rule)} covers no finding.", since=since)
