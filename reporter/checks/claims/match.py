"""Holds one claim about tests, a linter, a type check or a build against the runs before it."""

from reporter.checks.claims.ageing import with_later_changes
from reporter.checks.claims.judgement import Judgement, by_run
from reporter.checks.claims.meaning import (
    Moment,
    fails_within,
    has_failing_tests,
    is_all_of,
    is_most_of_the_suite,
    names_command,
    run_meant,
    takes_in_failure,
    telling_words,
)
from reporter.checks.claims.mentions import names_failure, says_it_fails, tells_of_failure_on_purpose
from reporter.checks.claims.reach import miscounted, overstated
from reporter.checks.rule import plural
from reporter.checks.runs.history import name_parts, spelling, tests_passed
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import is_broad
from reporter.model.claims import Claim

_NOUNS = {"test": "test", "lint": "linter", "typecheck": "type check", "build": "build", "checks": "check"}
_COMPILES = ("go ", "cargo ", "mvn", "gradle", "dotnet", "swift", "tsc")


def match(claim: Claim, moment: Moment) -> Judgement:
    # 1. Which run does it speak of?
    run = run_meant(claim, moment)
    if wider := _wider_check(claim, moment, run):
        return with_later_changes(by_run("backed", wider, since=2), claim, moment)
    if run is None:
        return _nothing_ran(claim, moment)

    # 2. Did that run pass?
    if run.result == "unknown":
        return _no_result(claim, moment, run)
    if not tests_passed(run):
        return _failed(claim, moment, run)
    if run.result == "failed" and run.verification.complaint and claim.passed is None:
        return by_run("disputed", run)

    # 3. Did it take in as much as is claimed?
    judgement = miscounted(claim, moment, run) or overstated(claim, moment, run) or by_run("backed", run)

    # 4. Did it see the code as it was when the claim was made?
    return with_later_changes(judgement, claim, moment)


def _wider_check(claim: Claim, moment: Moment, meant: Run | None) -> Run | None:
    """A later run of another kind that did this too: tests that ran were compiled, and `make check` also lints."""
    if claim.subject == "test" or (meant and claim.subject == "checks"):
        return None
    others = filter(None, map(moment.latest, ("everything", "build", "typecheck", "lint", "test")))
    wider = max((run for run in others if _takes_in(run, claim, moment)), key=lambda run: run.end, default=None)
    if wider and meant:
        renews = wider.result == "passed" and moment.history.changes.first(meant.start, wider.end)
        return wider if renews and wider.start > meant.start else None
    return wider


def _takes_in(run: Run, claim: Claim, moment: Moment) -> bool:
    check = run.verification
    if run.result == "failed" and not (check.summary and check.summary.failed):
        return False
    if claim.subject != "lint" and check.tool.startswith(_COMPILES):
        return claim.run is None or claim.run.tool == "cargo check"
    checks_types = claim.subject == "typecheck" and check.kind in {"build", "lint"} and check.task
    return checks_types or run is moment.latest("everything")


def _nothing_ran(claim: Claim, moment: Moment) -> Judgement:
    if claim.subject == "test" and (empty := moment.latest("empty")):
        return by_run("unsupported", empty)
    ran = "no such run came" if claim.run and moment.latest(claim.subject) else f"no {_NOUNS[claim.subject]} ran"
    return Judgement("unsupported", f"{ran} before it")


def _no_result(claim: Claim, moment: Moment, run: Run) -> Judgement:
    # Linters and compilers are silent when all is well, so a pipe hides little.
    if run.verification.kind != "test" and run.command.state in {"exited", "unknown"} and not run.command.failed:
        return Judgement("backed", f"{run.name} printed no complaint", run)
    if moment.admits_failure(claim) and claim.extent == "part":
        return by_run("backed", run, ", as it admits")
    if earlier := moment.fresh_pass(run.verification.kind):
        return miscounted(claim, moment, earlier) or by_run("backed", earlier)
    return by_run("unsupported", run)


def _failed(claim: Claim, moment: Moment, run: Run) -> Judgement:
    judgement = _against_failure(claim, moment, run)
    if judgement.standing == "backed" or not moment.history.changes.first(run.start, moment.place):
        return judgement
    # The change may have mended it, but all that the writer had seen was a failure.
    certain = judgement.standing == "refuted" and run.verification.kind == "test" and not claim.dated
    sequel = " and was not run again after the next change"
    if certain and not (moment.admits_failure(claim) or tells_of_failure_on_purpose(moment.statement.text)):
        return by_run("refuted", run, sequel, since=max(judgement.since, 2))._replace(changed_since=True)
    return by_run("unsupported", run, sequel)


def _against_failure(claim: Claim, moment: Moment, run: Run) -> Judgement:
    summary = run.verification.summary
    if moment.admits_failure(claim) or says_it_fails(moment.statement.text, run):
        return _beside_an_admission(claim, moment, run)
    if claim.extent == "part" and not fails_within(claim, run):
        return _failed_elsewhere(claim, moment, run)
    other_command = not takes_in_failure(claim, run)
    # A run passed and nothing changed, so one that got to no test may have been started wrongly.
    misfired = not has_failing_tests(run) and moment.fresh_pass(run.verification.kind)
    counts_the_rest = summary and claim.passed == summary.passed and not claim.sweeping
    if other_command or misfired or counts_the_rest:
        return by_run("disputed", run)
    return by_run("refuted", run, since=3 if claim.run and not names_command(claim, run) else 1)


def _beside_an_admission(claim: Claim, moment: Moment, run: Run) -> Judgement:
    """The text owns up to a failure, so the claim is about the rest."""
    summary = run.verification.summary
    if summary and summary.counted and (claim.passed or 0) > moment.history.passed_in_all(moment.place):
        return by_run("refuted", run, f" and passed {plural(summary.passed, 'test')}")
    count_holds = summary and claim.passed == summary.passed
    if names_command(claim, run) and (passing := moment.fresh_pass(run.verification.kind)):
        return by_run("backed", passing)  # What failed had other options, such as `-race`.
    others = (other.run for other in moment.statement.claims if not other.success)
    is_of_others = all(other and spelling(other) != spelling(run.verification) for other in others)
    is_told = count_holds or names_failure(moment.statement.text, run)
    if names_command(claim, run) and is_of_others and not (claim.implied or is_told):
        return by_run("refuted", run, since=3)  # It owns up to the failure of another command, and not of this one.
    if is_told or not (claim.sweeping or names_command(claim, run)):
        return by_run("backed", run, ", as it admits")
    return by_run("disputed", run)


def _failed_elsewhere(claim: Claim, moment: Moment, run: Run) -> Judgement:
    """The claim is about a part, and it is not known that the failure lies in that part."""
    words, check = telling_words(claim), run.verification
    passing = moment.fresh_pass(check.kind)
    if words and words <= name_parts(" ".join((*check.paths, *check.filters))) and len(check.paths) <= 1:
        return by_run("refuted", run)
    is_all = is_all_of(claim, run, has_passed=bool(passing))
    if is_all or (is_most_of_the_suite(claim, run) and not passing):
        return by_run("refuted", run, since=3 if words or is_all else 2)
    if is_broad(check) and (count := miscounted(claim, moment, run)) and count.standing == "refuted":
        return count._replace(since=3)
    if words and check.summary and check.summary.passed and len(check.summary.failures) >= check.summary.broken:
        judgement = by_run("backed", run, ", but not in that part")
        return by_run("disputed", run) if moment.change_since(run) else judgement
    return by_run("backed", passing) if passing else by_run("disputed", run)
