"""The most important true thing about a bundle, and what to do about it. Every output opens with it.

Invariant: it is green only if something was tested and passed, nothing was left failing, and no finding doubts it.
"""

from dataclasses import replace

from reporter.checks.case import Case
from reporter.checks.rule import RULES, Finding, plural, sentence
from reporter.checks.runs.standing import NO_TEST_RAN, results_of_ci, runs_of_tests, standing
from reporter.checks.verdict import Verdict
from reporter.render import wording
from reporter.render.escape import one_line
from reporter.render.in_ci import beside_ci, place_of
from reporter.render.last_runs import not_counted, other_failures
from reporter.render.lead import NO_TESTS, RUN_AGAIN, UNSEEN, Headline, Tone, is_doubted_pass, signals
from reporter.render.passes import of_a_pass, without_tests
from reporter.render.tested import of_the_change

_UNTESTED = "No passing run saw this code"
_ADVICE = {
    "statement.contradicted": "Mend the work and run the check again, or correct the statement.",
    "test.stale": "Run it again.",
    "test.weakened": "Restore the test, or say why it had to go.",
}
"""Where the first sentence of the rule's cure will not do."""
_HOUSEKEEPING = {"time.skew", "waiver.unused", "repo.untied", "repo.report", "test.totals"}
"""Warnings that cast no doubt on the work."""
_GRAVEST = ("integrity.", "repo.leak", "repo.stale", "statement.contradicted", "test.", "statement.", "gate.", "")
_TELL_OF_A_FAILURE = ("statement.", "test.masked", "gate.overridden", "assertion.", "result.")


def headline(verdict: Verdict) -> Headline:
    return _headline(verdict).adding(" ".join(beside_ci(verdict.case)))


def answers(verdict: Verdict) -> str:
    """Put the three answers and the number of findings on one line. A bare pass would read as a green light."""
    is_doubted = is_doubted_pass(verdict.outcome, headline(verdict).tone)
    outcome = f"outcome {verdict.outcome}" + ", with reservations" * is_doubted
    review = [f"review {verdict.acceptance}"] if verdict.acceptance else []
    return " · ".join([verdict.consistency.capitalize(), outcome, *review, *wording.tally(verdict)])


def _headline(verdict: Verdict) -> Headline:
    failing, overtaken = other_failures(verdict.case)
    if found := _of_an_error(verdict) or _of_a_failure(verdict) or _of_a_rejection(verdict):
        unnamed = [name for name in failing if name not in str(found)]
        return found.adding(f"{_listed(unnamed)} failed too.") if unnamed else found
    found = _of_a_doubt(verdict) or of_a_pass(verdict) or without_tests(verdict)
    if failing:
        lead = f"{_listed(failing)} failed when last run"
        return Headline("fail", lead, f"{found.lead}.", "Mend that, or say why it may stay.")
    found = found.adding("" if runs_of_tests(verdict.case) else not_counted(verdict.case))
    found = _with_review(_with_warning(found, verdict), verdict).adding(of_the_change(verdict.case))
    if overtaken:
        found = found.adding(f"{_listed(overtaken)} failed earlier, and never ran again.")
        found = replace(found, tone="warning", advice=found.advice or "Run that again.")
    return found.adding(f"{plural(len(verdict.waived), 'finding is', 'findings are')} waived." * bool(verdict.waived))


def _of_an_error(verdict: Verdict) -> Headline | None:
    if not verdict.errors:
        return None
    error = min(verdict.errors, key=_gravity)
    found, failures = _of_a_finding("fail", error, verdict.case), signals(verdict, "fail")
    is_news = failures and not error.rule.startswith(_TELL_OF_A_FAILURE)
    return found.adding(f"Also, {failures[-1].why}.") if is_news else found


def _of_a_finding(tone: Tone, finding: Finding, case: Case) -> Headline:
    rule, message = RULES[finding.rule], wording.message(finding, case.records)
    if finding.rule == "test.stale" and finding.severity == "error":
        return Headline(tone, UNSEEN, "", RUN_AGAIN, finding, message)
    advice = _ADVICE.get(rule.id) or rule.cure.partition(". ")[0].removesuffix(".") + "."
    return Headline(tone, rule.summary, "", advice, finding, message)


def _of_a_failure(verdict: Verdict) -> Headline | None:
    if verdict.outcome != "fail":
        return None
    records, failures = verdict.case.records, signals(verdict, "fail")
    tests = {run.ref for run in runs_of_tests(verdict.case)} | {report.ref for report in records.test_reports}
    if any(failure.ref in tests for failure in failures):
        detail = sentence(wording.reasons(failures, "fail"))
        is_in_ci = results_of_ci(verdict.case) in standing(verdict.case).failing
        lead = f"Tests are failing {place_of(verdict.case)}" if is_in_ci else "Tests are failing"
        return Headline("fail", lead, detail, "Mend them, and run them again.")
    errors = [envelope.error for envelope in records.envelopes if envelope.error and envelope.ref == failures[-1].ref]
    details = [f"The error is `{one_line(error.replace('`', ''), 160)}`." for error in errors[-1:]]
    details += [sentence(others)] if (others := wording.reasons(failures[:-1], "fail")) else []
    lead = wording.capitalised(failures[-1].why)
    return Headline("fail", lead, " ".join(details), "Mend the cause, and run it again.")


def _of_a_rejection(verdict: Verdict) -> Headline | None:
    if verdict.acceptance != "rejected":
        return None
    detail = sentence(wording.reasons(verdict.acceptance_signals, "rejected"))
    return Headline("fail", "The review rejected the work", detail, "Meet its objections, and submit it again.")


def _of_a_doubt(verdict: Verdict) -> Headline | None:
    """Something ran, and left it open whether the work passes."""
    case = verdict.case
    runs = {run.ref for run in runs_of_tests(case) if run.result != "empty"}
    doubts = [signal for signal in signals(verdict, "unknown") if signal.why != NO_TEST_RAN]
    if not doubts:
        return None
    detail = sentence(wording.reasons(doubts, "unknown"))
    if {signal.ref for signal in doubts} <= {stale.run.ref for stale in standing(case).outdated}:
        same = (finding for finding in verdict.warnings if finding.rule == "test.stale" and finding.message == detail)
        return Headline("warning", _UNTESTED, detail, RUN_AGAIN, next(same, None))
    if dispute := _of_rule(verdict, "test.disputed"):
        return _of_a_finding("warning", dispute, case)
    if (results := results_of_ci(case)) and results.result == "empty":
        return Headline(
            "warning", "No tests ran in CI", "", "Check which tests its job selects.", _of_rule(verdict, "test.empty")
        )
    if any(signal.ref in runs for signal in doubts) or (case.records.change and runs):
        return Headline("warning", "It is not known whether the tests pass", detail, RUN_AGAIN)
    return Headline("warning", "The outcome is not known", detail, "Collect the whole record, or run it again.")


def _with_warning(found: Headline, verdict: Verdict) -> Headline:
    doubts = [finding for finding in verdict.warnings if not (finding.rule in _HOUSEKEEPING or finding.later)]
    if not doubts or (found.tone == "warning" and found.lead != NO_TESTS):
        return found
    warning = _of_a_finding("warning", min(doubts, key=_gravity), verdict.case)
    if found.lead == NO_TESTS:
        return replace(warning, lead=NO_TESTS)
    return warning.adding(f"{found.lead}.") if found.lead.endswith(("passed", place_of(verdict.case))) else warning


def _with_review(found: Headline, verdict: Verdict) -> Headline:
    if not verdict.acceptance or found.finding:
        return found
    found = found.adding(sentence(wording.reasons(verdict.acceptance_signals, verdict.acceptance)))
    is_next = verdict.acceptance == "pending" and found.tone in {"pass", "unknown"}
    return replace(found, tone="pending") if is_next else found


def _of_rule(verdict: Verdict, rule: str) -> Finding | None:
    return next((finding for finding in verdict.warnings if finding.rule == rule), None)


def _gravity(finding: Finding) -> int:
    return next(rank for rank, family in enumerate(_GRAVEST) if finding.rule.startswith(family))


def _listed(names: list[str]) -> str:
    named = [*names[:3], plural(len(names) - 3, "other check")] if names[4:] else names
    return wording.capitalised(" and ".join(filter(None, (", ".join(named[:-1]), named[-1]))))
