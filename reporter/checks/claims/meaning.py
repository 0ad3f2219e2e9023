"""Which run a claim speaks of."""

from dataclasses import dataclass, field

from reporter.checks.case import Case
from reporter.checks.chronology import Place
from reporter.checks.runs.code_changes import Change
from reporter.checks.runs.drift import change_since
from reporter.checks.runs.history import History, name_parts, spelling, tests_passed
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import covers, folder_of, is_broad
from reporter.checks.runs.tiers import TIERS, tiers_of
from reporter.model.base import Ref
from reporter.model.claims import OF_DEEDS, Claim
from reporter.model.session import Statement
from reporter.model.verification import Verification

_CHOSEN = name_parts("relevant related focused targeted affected touched")
_AS_PICKED = _CHOSEN | name_parts("file module package crate folder directory component")
_VAGUE = _AS_PICKED | name_parts(
    "new newly added existing old unit updated changed modified regression previously failing original core main "
    "specific corresponding full total"
)
_MOST = name_parts("existing old original unit")


@dataclass(slots=True)
class Moment:
    """What had happened when a text was written, or a gate was passed."""

    case: Case
    history: History
    place: Place
    statement: Statement = field(default_factory=lambda: Statement(ref=Ref(source=""), speaker="notes", text=""))
    is_timed: bool = True
    """False for a text such as the notes, which may speak of any point in the work."""

    def latest(self, *key: object) -> Run | None:
        return self.history.latest(key if len(key) > 1 else key[0], self.place)

    def change_since(self, run: Run) -> Change | None:
        return change_since(self.case, run, self.place) if self.is_timed else None

    def fresh_pass(self, kind: str) -> Run | None:
        """Find the last passing run of a kind, if nothing has changed since."""
        run = self.latest("passed", kind)
        return run if run and not self.change_since(run) else None

    def admits_failure(self, claim: Claim) -> bool:
        """Whether the text also owns up to a failure of what the claim is about."""
        admitted = {claim.subject for claim in self.statement.claims if not claim.success} - {*OF_DEEDS}
        return claim.subject in admitted or "checks" in admitted or (claim.subject == "checks" and bool(admitted))


def run_meant(claim: Claim, moment: Moment) -> Run | None:
    """Find the last run of what the claim names or, if that failed and was put right, the run that did so."""
    run = _by_command(claim, claim.run, moment) if claim.run else _by_words(claim, moment)
    run = run and moment.history.settled(run, moment.place)
    return run and (_failure_since(claim, run, moment) or run)


def _failure_since(claim: Claim, run: Run, moment: Moment) -> Run | None:
    """Find the failure of tests that the run had passed, or that "all green" takes in beside the last check."""
    failed, scopes = moment.history.open_failure("test", moment.place), moment.history.scopes
    if not (failed and has_failing_tests(failed)) or run.result == "failed" or moment.admits_failure(claim):
        return None
    if claim.subject == "checks" and claim.sweeping and not claim.run and failed is moment.latest("test"):
        # "All green: lint and types" names what it takes in.
        beside = {other.subject for other in moment.statement.claims if other.sentence == claim.sentence}
        return None if len(beside) > 1 or moment.change_since(failed) else failed
    is_same_tier = tiers_of(failed.verification) <= tiers_of(run.verification)
    return failed if failed.end > run.end and is_same_tier and covers(scopes[run], scopes[failed]) else None


def has_failing_tests(run: Run) -> bool:
    """A package that fails with no test named may never have started."""
    summary = run.verification.summary
    return bool(summary and summary.failed and (summary.counted or summary.failures))


def _by_command(claim: Claim, named: Verification, moment: Moment) -> Run | None:
    same = None if is_bare(named) else moment.latest(spelling(named))
    last = moment.latest(claim.subject)
    stands_in = last and (last.verification.task or named.task)
    return same or moment.latest("tool", named.tool) or (last if stands_in else None)


def _by_words(claim: Claim, moment: Moment) -> Run | None:
    last = moment.latest(claim.subject)
    counted = moment.latest("count", claim.passed) if claim.passed else None
    if claim.extent != "part":
        # After a wide run and a narrow one, the number tells which is meant. A later failure outweighs both.
        return counted if counted and last and tests_passed(last) else last
    failed = moment.history.open_failure(claim.subject, moment.place) if claim.scope else None
    blamed = failed if failed and fails_within(claim, failed) and not moment.change_since(failed) else None
    return run_of_part(claim, moment) or blamed or counted or last


def run_of_part(claim: Claim, moment: Moment) -> Run | None:
    """Find the last run narrowed to what the claim names, unless a whole run has overtaken it."""
    runs = [run for word in sorted(telling_words(claim)) if (run := moment.latest("word", claim.subject, word))]
    named = max(runs, key=lambda run: run.end, default=None)
    broad = moment.latest("broad", claim.subject)
    if named and broad and broad.end > named.end and (tests_passed(broad) or fails_within(claim, broad)):
        return broad
    return named


def is_bare(named: Verification) -> bool:
    """A bare "pytest" or "mypy" names the tool, however it was called."""
    return named.text == named.tool


def names_command(claim: Claim, run: Run) -> bool:
    if claim.run is None or claim.run.tool != run.verification.tool:
        return False
    return spelling(claim.run) == spelling(run.verification) or is_bare(claim.run)


def takes_in_failure(claim: Claim, failed: Run) -> bool:
    """Whether the command that the claim names is the one that failed, or would run the tests that failed there."""
    named, check = claim.run, failed.verification
    if named is None or names_command(claim, failed):
        return True
    is_other_tool = named.kind == check.kind and len({named.family, check.family} - {""}) > 1
    if named.filters or named.directory not in ("", check.directory) or is_other_tool:
        return False
    if is_broad(named):
        return is_broad(check) or not tiers_of(check)
    return fails_in_its_paths(claim, failed)


def fails_in_its_paths(claim: Claim, failed: Run) -> bool:
    """Whether a failing test lies in a path of the command that the claim names, which picks by nothing else."""
    paths = claim.run.paths if claim.run and not claim.run.filters else []
    return any(fails_within(claim.model_copy(update={"scope": [path]}), failed) for path in paths)


def is_all_of(claim: Claim, failed: Run, *, has_passed: bool) -> bool:
    """Whether the part that is claimed is all that the run took in: by its name, its number, or as the only one."""
    check, summary, words = failed.verification, failed.verification.summary, telling_words(claim)
    if summary and summary.counted and summary.passed < (claim.passed or 0) <= summary.total:
        return True
    if claim.scope and all(word.startswith("`-") and word.strip("`") in check.text for word in claim.scope):
        return True
    # A writer who chose one narrow run can mean no other by "the focused cart tests".
    is_the_only = not words or (words & TIERS <= tiers_of(check) and len(check.paths) <= 1 and not has_passed)
    if is_the_only and not is_broad(check) and name_parts(" ".join(claim.scope)) & (_CHOSEN if words else _AS_PICKED):
        return True
    if words:
        picked = [name_parts(path.rpartition("/")[2]) for path in check.paths]
        by_filter = len(picked) <= 1 and words & name_parts(" ".join(check.filters))
        by_folder = is_broad(check) and words <= name_parts(" ".join(folder_of(failed).split("/")[-2:]))
        by_tool = words <= name_parts(f"{check.family} {check.tool}")
        return bool(by_filter or by_folder or by_tool or (picked and all(name and name <= words for name in picked)))
    return bool(summary and summary.failed and not summary.passed and (summary.counted or check.filters))


def telling_words(claim: Claim) -> frozenset[str]:
    return name_parts(" ".join(word for word in claim.scope if not word.startswith("`-"))) - _VAGUE


def fails_within(claim: Claim, run: Run) -> bool:
    """Whether a failing test is the one named, or lies in a file or package of that name."""
    words, summary = telling_words(claim), run.verification.summary
    names_a_test = any("test" in word.lower() for word in claim.scope)
    if not (words and summary):
        return False
    names = [*summary.failures, *summary.failed_in]
    return any(words <= name_parts(name if names_a_test else name.partition("::")[0]) for name in names)


def is_most_of_the_suite(claim: Claim, failed: Run) -> bool:
    """ "The existing tests" and "the unit tests" take in a failure, unless it is in a suite of another kind."""
    summary, words = failed.verification.summary, name_parts(" ".join(claim.scope))
    where = tiers_of(failed.verification) | name_parts(" ".join(summary.failures if summary else ()))
    return bool(words & _MOST and where & TIERS <= telling_words(claim) <= TIERS and summary and summary.failed)
