"""The most important true thing about a bundle, and what to do about it. Every output opens with it.

Invariant: it is green only if something was tested and passed, nothing was left failing, and no finding doubts it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from reporter.checks.assertions import judgements
from reporter.checks.captures import captured
from reporter.checks.case import Case, Outcome, Signal
from reporter.checks.rule import RULES, Finding, cut, plural, sentence
from reporter.checks.runs.standing import widest_standing
from reporter.checks.runs.suites import runs_of_tests
from reporter.checks.verdict import Verdict
from reporter.model.base import Ref
from reporter.render import wording
from reporter.render.changed_files import changed_files
from reporter.render.last_runs import age_of, is_cut, name_of, other_failures, passed_count

Tone = Literal["pass", "fail", "warning", "pending", "unknown"]

_UNSEEN = "The tests did not see the last edit"
_RUN_AGAIN = "Run the tests again."
_HOUSEKEEPING = {"time.skew", "waiver.unused", "repo.untied", "repo.report", "test.totals"}
"""Warnings that cast no doubt on the work."""
_GRAVEST = ("integrity.", "repo.leak", "repo.stale", "statement.contradicted", "test.", "statement.", "gate.", "")
_LONGEST = 400


@dataclass(frozen=True)
class Headline:
    """Sentences in which backticks mark captured values."""

    tone: Tone
    lead: str
    detail: str = ""
    advice: str = ""
    finding: Finding | None = None
    """The one whose message it gives."""

    def __str__(self) -> str:
        return " ".join(filter(None, (f"{self.lead}.", self.detail, self.advice)))

    def adding(self, detail: str) -> "Headline":
        return replace(self, detail=f"{self.detail} {detail}".strip())


def headline(verdict: Verdict) -> Headline:
    found = _of_an_error(verdict) or _of_a_failure(verdict) or _of_a_rejection(verdict)
    failing = list(dict.fromkeys(other_failures(verdict.case)))
    if found:
        unnamed = [name for name in failing if name not in found.detail]
        return found.adding(f"{_listed(unnamed)} failed too.") if unnamed else found
    found = _of_a_doubt(verdict) or _of_a_pass(verdict) or _without_tests(verdict)
    if failing:
        lead = f"{_listed(failing)} failed when last run"
        return Headline("fail", lead, f"{found.lead}.", "Mend that, or say why it may stay.")
    return _with_review(_with_warning(found, verdict), verdict)


def _of_an_error(verdict: Verdict) -> Headline | None:
    if not verdict.errors:
        return None
    error = min(verdict.errors, key=_gravity)
    found = _of_a_finding("fail", error)
    failures = [each for each in _signals(verdict, "fail") if each.ref and each.ref not in error.refs]
    return found.adding(f"Also, {failures[-1].why}.") if failures and not _is_told(failures[-1], error) else found


def _is_told(failure: Signal[Outcome], finding: Finding) -> bool:
    return failure.why.lower() in finding.message.lower()


def _of_a_finding(tone: Tone, finding: Finding) -> Headline:
    rule = RULES[finding.rule]
    lead = _UNSEEN if finding.rule == "test.stale" and finding.severity == "error" else rule.summary
    return Headline(tone, lead, cut(finding.message, _LONGEST), advice_on(finding), finding)


def advice_on(finding: Finding) -> str:
    return RULES[finding.rule].cure


def _of_a_failure(verdict: Verdict) -> Headline | None:
    if verdict.outcome != "fail":
        return None
    case, detail = verdict.case, sentence(wording.reasons(verdict.outcome_signals, "fail"))
    tests = {run.ref for run in runs_of_tests(case)} | {each.ref for each in case.records.test_reports}
    if any(each.ref in tests for each in _signals(verdict, "fail")):
        return Headline("fail", "Tests are failing", detail, "Mend them, and run them again.")
    return Headline("fail", "The run failed", detail, "Do not use its result: mend the cause, and run it again.")


def _of_a_rejection(verdict: Verdict) -> Headline | None:
    if verdict.acceptance != "rejected":
        return None
    detail = sentence(wording.reasons(verdict.acceptance_signals, "rejected"))
    return Headline("fail", "The review rejected the work", detail, "Meet its objections, and submit it again.")


def _of_a_doubt(verdict: Verdict) -> Headline | None:
    """Something ran, and left it open whether the work passes."""
    case = verdict.case
    tested = any(run.result != "empty" for run in runs_of_tests(case))
    doubts = [each for each in _signals(verdict, "unknown") if tested or each.why != "no test ran"]
    if not doubts:
        return None
    detail = sentence(wording.reasons(doubts, "unknown"))
    if any(each.ref in {run.ref for run in runs_of_tests(case)} for each in doubts) or (case.records.change and tested):
        return Headline("warning", "It is not known whether the tests pass", detail, _RUN_AGAIN)
    return Headline(
        "warning", "It is not known how the run ended", detail, "Collect its whole record, or run it again."
    )


def _of_a_pass(verdict: Verdict) -> Headline | None:
    case = verdict.case
    holding = sum(judged.status == "holds" for _, judged in judgements(case))
    asserted = plural(holding, "assertion holds", "assertions hold") if holding else ""
    tests = _of_passing_tests(verdict)
    if tests and (not asserted or tests.tone != "pass"):
        return tests
    if asserted:
        return Headline("pass", asserted, f"{tests.lead}. {tests.detail}" if tests else "")
    # That a turn, a call or any command came to its end shows nothing about the work.
    ended: set[Ref | None] = {each.ref for each in case.records.envelopes}
    ended |= {each.result_ref for each in captured(case) if not each.verifications}
    passes = [each for each in _signals(verdict, "pass") if each.ref not in ended]
    if not passes or (case.records.sessions and changed_files(case)):
        return None
    return Headline("pass", sentence(wording.reasons(passes, "pass")).removesuffix("."))


def _of_passing_tests(verdict: Verdict) -> Headline | None:
    case, tests = verdict.case, verdict.counts.tests
    run = widest_standing(case)
    if not run:
        if not (tests and tests.passed and case.records.test_reports):
            return None
        skipped = f", and {tests.skipped:,} {'was' if tests.skipped == 1 else 'were'} skipped" if tests.skipped else ""
        files = plural(len(case.records.test_reports), "test report")
        return Headline("pass", f"{plural(tests.passed, 'test')} passed{skipped}", f"Counted from {files}.")
    age = age_of(case, run)
    if age.kind == "older":
        return Headline("warning", _UNSEEN, f"{name_of(run)} {run.ending}, and then {age.since}.", _RUN_AGAIN)
    detail = f"{name_of(run)} was run {_by_whom(case, run.command.by)}".rstrip()
    if age.kind == "doubtful":
        detail += f", and then {age.since}"
    elif changed_files(case):
        detail += " on the final code"
    elif detail.endswith("was run"):
        detail = f"The run was {name_of(run)}" + ", and no file was changed" * bool(case.records.sessions)
    note = " The count is from cut output." if is_cut(run) and run.verification.summary else ""
    return Headline("pass", passed_count(run), f"{detail}.{note}")


def _by_whom(case: Case, by: str) -> str:
    if by == "agent" or not case.records.sessions:
        return ""
    return "by the user" if by == "user" else "by a capture, not by the agent,"


def _without_tests(verdict: Verdict) -> Headline:
    case, records = verdict.case, verdict.case.records
    if not (records.sessions or records.change or records.commands or records.envelopes or records.test_reports):
        return Headline("unknown", "Nothing here shows a pass or a failure")
    detail = " ".join(_what_was_done(verdict))
    if not records.sessions and not records.change and records.envelopes:
        return Headline("unknown", "No test run is in the evidence", detail, "Add its session to see what was done.")
    needs_tests = any(each.tested != "not needed" for each in changed_files(case))
    if needs_tests:
        return Headline("warning", "No tests ran", detail, "Run them before you rely on this change.")
    return Headline("unknown", "No tests ran", detail)


def _what_was_done(verdict: Verdict) -> Iterator[str]:
    case, counts = verdict.case, verdict.counts
    files = changed_files(case)
    if files:
        only = "" if any(each.tested != "not needed" for each in files) else " of documentation or settings"
        yield f"{plural(len(files), 'file')}{only} {'was' if len(files) == 1 else 'were'} changed."
    elif case.records.sessions:
        unseen = any(each.unseen_edits for each in case.records.commands)
        ran = f"The agent ran {plural(counts.commands, 'command')}, and" if counts.commands else "The agent"
        yield f"{ran} {'edited no file by name' if unseen else 'changed nothing'}."
    if passes := _signals(verdict, "pass"):
        yield sentence(wording.reasons(passes, "pass"))


def _with_warning(found: Headline, verdict: Verdict) -> Headline:
    doubts = [each for each in verdict.warnings if each.rule not in _HOUSEKEEPING and not each.later]
    if not doubts:
        return found
    warning = _of_a_finding("warning", min(doubts, key=_gravity))
    if found.tone == "warning" and found.lead != "No tests ran":
        return found
    summary = warning.lead[0].lower() + warning.lead[1:] if warning.lead[1].islower() or " " in warning.lead[:2] else ""
    joint = "but" if found.tone == "pass" else "and"
    return replace(warning, lead=f"{found.lead}, {joint} {summary or warning.lead}")


def _with_review(found: Headline, verdict: Verdict) -> Headline:
    if not verdict.acceptance or found.finding:
        return found
    found = found.adding(sentence(wording.reasons(verdict.acceptance_signals, verdict.acceptance)))
    is_next = verdict.acceptance == "pending" and found.tone in {"pass", "unknown"}
    return replace(found, tone="pending") if is_next else found


def _signals(verdict: Verdict, state: Outcome) -> list[Signal[Outcome]]:
    return [each for each in verdict.outcome_signals if each.state == state]


def _gravity(finding: Finding) -> int:
    return next(rank for rank, family in enumerate(_GRAVEST) if finding.rule.startswith(family))


def _listed(names: list[str]) -> str:
    named = [*names[:2], plural(len(names) - 2, "other check")] if names[3:] else names
    return " and ".join(filter(None, (", ".join(named[:-1]), named[-1])))
