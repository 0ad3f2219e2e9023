"""The most important true thing about a bundle, and what to do about it. Every output opens with it.

Invariant: it is green only if something was tested and passed, nothing was left failing, and no finding doubts it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from reporter.checks.assertions import judgements
from reporter.checks.captures import captured
from reporter.checks.case import Case, Outcome, Signal
from reporter.checks.rule import RULES, Finding, first_few, plural, sentence
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import is_broad
from reporter.checks.runs.standing import NO_TEST_RAN, results_of_ci, runs_of_tests, standing
from reporter.checks.verdict import Verdict
from reporter.checks.workers.shapes import shape_of
from reporter.model.base import Ref
from reporter.render import wording
from reporter.render.changed_files import changed_files, nothing_changed
from reporter.render.escape import one_line
from reporter.render.in_ci import beside_ci, place_of
from reporter.render.last_runs import (
    age_of,
    is_a_part,
    name_of,
    not_counted,
    other_failures,
    passed_count,
    passes_of_the_final_code,
)
from reporter.render.tested import of_the_change

Tone = Literal["pass", "fail", "warning", "pending", "unknown"]

NO_TESTS = "No tests ran"
_UNSEEN = "The tests did not see the last edit"
_UNTESTED = "No passing run saw this code"
_RUN_AGAIN = "Run the tests again."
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


def headline(verdict: Verdict) -> Headline:
    found = _headline(verdict)
    return found.adding(" ".join(beside_ci(verdict.case)))


def answers(verdict: Verdict) -> str:
    """Put the three answers and the number of findings on one line. A bare pass would read as a green light."""
    is_doubted = verdict.outcome == "pass" and headline(verdict).tone not in ("pass", "pending")
    outcome = f"outcome {verdict.outcome}" + ", with reservations" * is_doubted
    review = [f"review {verdict.acceptance}"] if verdict.acceptance else []
    return " · ".join([verdict.consistency.capitalize(), outcome, *review, *wording.tally(verdict)])


def _headline(verdict: Verdict) -> Headline:
    failing, overtaken = other_failures(verdict.case)
    if found := _of_an_error(verdict) or _of_a_failure(verdict) or _of_a_rejection(verdict):
        unnamed = [name for name in failing if name not in str(found)]
        return found.adding(f"{_listed(unnamed)} failed too.") if unnamed else found
    found = _of_a_doubt(verdict) or _of_a_pass(verdict) or _without_tests(verdict)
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
    found, failures = _of_a_finding("fail", error, verdict.case), _signals(verdict, "fail")
    is_news = failures and not error.rule.startswith(_TELL_OF_A_FAILURE)
    return found.adding(f"Also, {failures[-1].why}.") if is_news else found


def _of_a_finding(tone: Tone, finding: Finding, case: Case) -> Headline:
    rule, message = RULES[finding.rule], wording.message(finding, case.records)
    if finding.rule == "test.stale" and finding.severity == "error":
        return Headline(tone, _UNSEEN, "", _RUN_AGAIN, finding, message)
    advice = _ADVICE.get(rule.id) or rule.cure.partition(". ")[0].removesuffix(".") + "."
    return Headline(tone, rule.summary, "", advice, finding, message)


def _of_a_failure(verdict: Verdict) -> Headline | None:
    if verdict.outcome != "fail":
        return None
    records, failures = verdict.case.records, _signals(verdict, "fail")
    tests = {run.ref for run in runs_of_tests(verdict.case)} | {report.ref for report in records.test_reports}
    if any(failure.ref in tests for failure in failures):
        detail = sentence(wording.reasons(failures, "fail"))
        is_in_ci = results_of_ci(verdict.case) in standing(verdict.case).failing
        return Headline(
            "fail",
            f"Tests are failing{f' {place_of(verdict.case)}' * is_in_ci}",
            detail,
            "Mend them, and run them again.",
        )
    errors = [envelope.error for envelope in records.envelopes if envelope.error and envelope.ref == failures[-1].ref]
    details = [f"The error is `{one_line(error.replace('`', ''), 160)}`." for error in errors[-1:]]
    details += [sentence(others)] if (others := wording.reasons(failures[:-1], "fail")) else []
    return Headline("fail", _as_lead(failures[-1].why), " ".join(details), "Mend the cause, and run it again.")


def _of_a_rejection(verdict: Verdict) -> Headline | None:
    if verdict.acceptance != "rejected":
        return None
    detail = sentence(wording.reasons(verdict.acceptance_signals, "rejected"))
    return Headline("fail", "The review rejected the work", detail, "Meet its objections, and submit it again.")


def _of_a_doubt(verdict: Verdict) -> Headline | None:
    """Something ran, and left it open whether the work passes."""
    case = verdict.case
    runs = {run.ref for run in runs_of_tests(case) if run.result != "empty"}
    doubts = [signal for signal in _signals(verdict, "unknown") if signal.why != NO_TEST_RAN]
    if not doubts:
        return None
    detail = sentence(wording.reasons(doubts, "unknown"))
    if {signal.ref for signal in doubts} <= {stale.run.ref for stale in standing(case).outdated}:
        same = (finding for finding in verdict.warnings if finding.rule == "test.stale" and finding.message == detail)
        return Headline("warning", _UNTESTED, detail, _RUN_AGAIN, next(same, None))
    if dispute := _of_rule(verdict, "test.disputed"):
        return _of_a_finding("warning", dispute, case)
    if (results := results_of_ci(case)) and results.result == "empty":
        return Headline(
            "warning", "No tests ran in CI", "", "Check which tests its job selects.", _of_rule(verdict, "test.empty")
        )
    if any(signal.ref in runs for signal in doubts) or (case.records.change and runs):
        return Headline("warning", "It is not known whether the tests pass", detail, _RUN_AGAIN)
    return Headline("warning", "The outcome is not known", detail, "Collect the whole record, or run it again.")


def _of_a_pass(verdict: Verdict) -> Headline | None:
    case = verdict.case
    holding = sum(judged.status == "holds" for _, judged in judgements(case))
    run = standing(case).widest
    tests = _of_a_passing_run(case, run) if run else _of_test_reports(verdict)
    # A rule for all of a team's work, such as "never force a push", is no test of this work.
    if holding and case.declarations.assertions and not (tests and tests.tone != "pass"):
        untested = f"{NO_TESTS}." if changed_files(case) else ""
        return Headline("pass", plural(holding, "assertion holds", "assertions hold"), str(tests or untested))
    if tests:
        return tests
    # That a turn, a call or any command came to its end shows nothing about the work.
    ended: set[Ref | None] = {None, *(envelope.ref for envelope in case.records.envelopes)}
    ended |= {command.result_ref for command in captured(case) if not command.verifications}
    passes = [signal for signal in _signals(verdict, "pass") if signal.ref not in ended]
    if not passes or changed_files(case):
        return None
    return Headline("pass", _as_lead(wording.reasons(passes, "pass")))


def _of_test_reports(verdict: Verdict) -> Headline | None:
    tests, reports = verdict.counts.tests, verdict.case.records.test_reports
    if not (tests and tests.passed and reports):
        return None
    others = (tests.skipped, "skipped"), (sum(report.flaky for report in reports), "passed only when run again")
    rest = "".join(f", {count:,} {what}" for count, what in others if count)
    source = first_few([report.ref.source for report in reports], 2, "report")
    return Headline("pass", f"{plural(tests.passed, 'test')} passed", f"Counted in {source}{rest}.")


def _of_a_passing_run(case: Case, run: Run) -> Headline:
    run = next((stale.run for stale in standing(case).outdated), run)
    final = passes_of_the_final_code(case) if age_of(case, run).kind == "doubtful" else []
    if final and not is_broad(run.verification):
        earlier = f"{name_of(case, run)} {run.ending}, and then {age_of(case, run).since}"
        return _of_a_passing_run(case, final[0]).adding(sentence(earlier))
    age, name = age_of(case, run), name_of(case, run)
    if age.kind == "older":
        return Headline("warning", _UNSEEN, sentence(f"{name} {run.ending}, and then {age.since}"), _RUN_AGAIN)
    if run.command.by == "ci":
        return Headline("pass", f"{passed_count(run)} {place_of(case)}")
    saw = {"doubtful": f", and then {age.since}", "comments": " on the final code, but for comments"}.get(
        age.kind, " on the final code" if changed_files(case) or case.records.snapshots else ""
    )
    tone: Tone = "unknown" if age.kind == "doubtful" else "pass"
    wider = next((stale.run for stale in standing(case).stale), None)
    part = f", a part of the suite{',' * saw.startswith(' ')}" if is_a_part(case, run) and not wider else ""
    found = Headline(tone, passed_count(run), f"{_who(case, run)} {name}{part}{saw}.")
    found = found.adding(sentence(f"{name_of(case, final[0])} {final[0].ending} since") if final else "")
    found = found.adding("The count is from cut output." * bool(run.verification.cut and run.verification.summary))
    if wider:
        found = found.adding(sentence(f"{name_of(case, wider)} {wider.ending} on older code"))
    if wider and is_broad(wider.verification):
        return replace(found, tone="warning", lead=f"{found.lead}, a part of the suite", advice="Run all of it again.")
    return found


def _who(case: Case, run: Run) -> str:
    if run.verification.hook:
        return "They ran in"
    if run.command.by != "capture":
        return f"The {run.command.by} ran"
    idle = case.records.sessions and not any(run.command.by == "agent" for run in runs_of_tests(case))
    return "The agent ran no test; a capture ran" if idle else "A capture ran"


def _without_tests(verdict: Verdict) -> Headline:
    case, records = verdict.case, verdict.case.records
    if records.envelopes and not (records.sessions or records.change):
        if not any(shape_of(envelope).is_turn for envelope in records.envelopes):
            return Headline("unknown", "The model call completed", "Nothing here tests what it returned.")
        return Headline("unknown", "The agent's turn ended, and no test run is in the evidence")
    if not (records.sessions or records.change or records.commands or records.test_reports):
        return Headline("unknown", "Nothing here shows a pass or a failure")
    detail = " ".join(_what_was_done(verdict))
    if records.change and not records.change.contributions:
        return Headline("unknown", "No test run is in the evidence", detail)
    if any(file.tested != "not needed" for file in changed_files(case)):
        return Headline("warning", NO_TESTS, detail, "Run them before you rely on this change.")
    return Headline("unknown", NO_TESTS, detail)


def _what_was_done(verdict: Verdict) -> Iterator[str]:
    case = verdict.case
    if files := changed_files(case):
        only = "" if any(file.tested != "not needed" for file in files) else " of documentation or settings"
        yield f"{plural(len(files), 'file')}{only} {'was' if len(files) == 1 else 'were'} changed."
    elif case.records.sessions:
        ran = sum(command.by == "agent" and command.state != "refused" for command in case.records.commands)
        yield f"The agent ran {plural(ran, 'command')}." if ran else "The agent ran no command."
        yield nothing_changed(case)
    turns = {envelope.ref for envelope in case.records.envelopes}
    if passes := [signal for signal in _signals(verdict, "pass") if signal.ref and signal.ref not in turns]:
        yield sentence(wording.reasons(passes, "pass"))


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


def _signals(verdict: Verdict, state: Outcome) -> list[Signal[Outcome]]:
    return [signal for signal in verdict.outcome_signals if signal.state == state]


def _gravity(finding: Finding) -> int:
    return next(rank for rank, family in enumerate(_GRAVEST) if finding.rule.startswith(family))


def _as_lead(clause: str) -> str:
    return sentence(clause).removesuffix(".")


def _listed(names: list[str]) -> str:
    named = [*names[:3], plural(len(names) - 3, "other check")] if names[4:] else names
    return _as_lead(" and ".join(filter(None, (", ".join(named[:-1]), named[-1]))))
