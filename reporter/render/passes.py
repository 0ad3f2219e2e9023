"""The headline of work in which nothing failed: what passed, or that nothing was tested."""

from collections.abc import Iterator
from dataclasses import replace

from reporter.checks.assertions import judgements
from reporter.checks.captures import captured
from reporter.checks.case import Case
from reporter.checks.rule import first_few, plural, sentence
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import is_broad
from reporter.checks.runs.standing import runs_of_tests, standing
from reporter.checks.verdict import Verdict
from reporter.checks.workers.shapes import shape_of
from reporter.model.base import Ref
from reporter.render import wording
from reporter.render.changed_files import changed_files, nothing_changed
from reporter.render.in_ci import place_of
from reporter.render.last_runs import age_of, is_a_part, name_of, passed_count, passes_of_the_final_code
from reporter.render.lead import NO_TESTS, RUN_AGAIN, UNSEEN, Headline, Tone, signals


def of_a_pass(verdict: Verdict) -> Headline | None:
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
    passes = [signal for signal in signals(verdict, "pass") if signal.ref not in ended]
    if not passes or changed_files(case):
        return None
    return Headline("pass", wording.capitalised(wording.reasons(passes, "pass")))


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
        return Headline("warning", UNSEEN, sentence(f"{name} {run.ending}, and then {age.since}"), RUN_AGAIN)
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


def without_tests(verdict: Verdict) -> Headline:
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
    if passes := [signal for signal in signals(verdict, "pass") if signal.ref and signal.ref not in turns]:
        yield sentence(wording.reasons(passes, "pass"))
