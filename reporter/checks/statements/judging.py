"""Holds one claim about tests, a linter, a type check or a build against the runs before it."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from reporter.checks.case import Case
from reporter.checks.chronology import Place
from reporter.checks.rule import Citation, plural
from reporter.checks.runs.history import History, name_parts, spelling, tests_passed
from reporter.checks.runs.runs import VerificationRun
from reporter.checks.runs.scopes import is_broad, is_task
from reporter.extensions import Hook
from reporter.model.base import Ref
from reporter.model.claims import Claim
from reporter.model.verification import Verification

Standing = Literal["backed", "unsupported", "disputed", "refuted"]
"""`disputed`: the evidence speaks against it, but an honest reading remains."""

NOUNS = {"test": "test", "lint": "linter", "typecheck": "type check", "build": "build", "checks": "check"}
_VAGUE = name_parts(
    "new newly added existing old unit relevant related focused targeted affected updated changed modified regression "
    "previously failing original core main specific corresponding"
)
_TIERS = name_parts("e2e integration browser acceptance smoke")
_COMPILES = ("go ", "cargo ", "mvn", "gradle", "dotnet", "swift", "tsc")
_FAILED_FILE = re.compile(r"^ ?FAIL[ \t]+(\S+)", re.MULTILINE)


class Judgement(NamedTuple):
    standing: Standing
    why: str = ""
    """A clause to follow "but"."""
    run: VerificationRun | None = None
    """The run that it rests on, or that speaks against it."""
    cited: tuple[Ref | Citation, ...] = ()


SYSTEM_SUBJECTS = ("gate", "ceiling")
system_claims = Hook[[Case, Claim, str | None, Place], Judgement | None]("rules")
"""Judges a claim that only an integration's records can bear out. It is given the lead session and the place."""


def judge_by_system(case: Case, claim: Claim, lead: str | None, place: Place) -> Judgement | None:
    return next(filter(None, system_claims.ask(case, claim, lead, place)), None)


@dataclass(slots=True)
class Judge:
    """For the claims of one text."""

    history: History
    place: Place
    admitted: frozenset[str]
    """The subjects of which the text admits a failure."""

    def judge(self, claim: Claim) -> Judgement:
        run = self._run_meant(claim)
        if run is None:
            return self._without_a_run(claim)
        run = self.history.settled(run, self.place)
        if run.result == "unknown":
            return self._unknown(claim, run)
        if not tests_passed(run):
            return self._failed(claim, run)
        if run.result == "failed" and run.verification.complaint and claim.passed is None:
            return Judgement("disputed", f"{run.name} {run.ending}", run)
        return self._miscounted(claim, run) or self._overstated(claim, run) or Judgement("backed", run=run)

    def _latest(self, *key: object) -> VerificationRun | None:
        return self.history.latest(key if len(key) > 1 else key[0], self.place)

    def _admits_failure(self, claim: Claim) -> bool:
        subjects = self.admitted
        return claim.subject in subjects or "checks" in subjects or (claim.subject == "checks" and bool(subjects))

    def _changed_since(self, run: VerificationRun) -> bool:
        return self.history.changes.between(run.start, self.place) is not None

    def _run_meant(self, claim: Claim) -> VerificationRun | None:
        last = self._latest(claim.subject)
        if claim.run:
            return self._named(claim, last)
        counted = self._latest("count", claim.passed) if claim.passed else None
        if claim.extent == "part":
            failed = self.history.open_failure(claim.subject, self.place) if claim.scope else None
            blamed = failed if failed and _names_failure(claim, failed) and not self._changed_since(failed) else None
            return self._about(claim) or blamed or counted or last
        # After a wide run and a narrow one, the number tells which is meant. A later failure outweighs both.
        return counted if counted and last and tests_passed(last) else last

    def _named(self, claim: Claim, last: VerificationRun | None) -> VerificationRun | None:
        assert claim.run
        same = self._latest(spelling(claim.run))
        if _is_bare(claim.run):
            same = self._latest("tool", claim.run.tool)
        if same:
            return same
        stands_in = last and (is_task(last.verification) or is_task(claim.run))
        return self._latest("tool", claim.run.tool) or (last if stands_in else None)

    def _about(self, claim: Claim) -> VerificationRun | None:
        """The last run that was narrowed to what the claim names, unless a whole run has overtaken it."""
        runs = [run for word in _telling_words(claim) if (run := self._latest("word", claim.subject, word))]
        named = max(runs, key=lambda run: run.end, default=None)
        broad = self._latest("broad", claim.subject)
        if named and broad and broad.end > named.end and (tests_passed(broad) or _names_failure(claim, broad)):
            return broad
        return named

    def _without_a_run(self, claim: Claim) -> Judgement:
        if claim.subject == "test" and (empty := self._latest("empty")):
            return Judgement("unsupported", f"{empty.name} ran no test", empty)
        others = (self._latest(kind) for kind in ("everything", "build", "typecheck", "lint", "test"))
        if any(run and self._implies(run, claim) for run in others):
            return Judgement("backed")
        ran = "no such run came" if claim.run and self._latest(claim.subject) else f"no {NOUNS[claim.subject]} ran"
        return Judgement("unsupported", f"{ran} before it")

    def _implies(self, run: VerificationRun, claim: Claim) -> bool:
        """Whether a run of another kind may have done this too: tests that ran were compiled first."""
        each = run.verification
        if claim.subject == "test" or (run.result == "failed" and not (each.summary and each.summary.failed)):
            return False
        if claim.subject != "lint" and each.tool.startswith(_COMPILES):
            return claim.run is None
        checks_types = claim.subject == "typecheck" and each.kind in {"build", "lint"} and is_task(each)
        return checks_types or run is self._latest("everything")

    def _unknown(self, claim: Claim, run: VerificationRun) -> Judgement:
        # Linters and compilers are silent when all is well, so a pipe hides little.
        if run.verification.kind != "test" and run.command.state in {"exited", "unknown"} and not run.command.failed:
            return Judgement("backed")
        if self._admits_failure(claim) and claim.extent == "part":
            return Judgement("backed")
        earlier = self._latest("passed", run.verification.kind)
        if earlier and not self._changed_since(earlier):
            return self._miscounted(claim, earlier) or Judgement("backed", run=earlier)
        return Judgement("unsupported", f"{run.name} {run.ending}", run)

    def _failed(self, claim: Claim, run: VerificationRun) -> Judgement:
        summary, admitted = run.verification.summary, self._admits_failure(claim)
        why = f"{run.name} {run.ending}"
        if self._changed_since(run):
            return Judgement("unsupported", f"{why} and was not run again after the next change", run)
        count_holds = bool(summary and claim.passed == summary.passed)
        sweeping = claim.extent in {"all", "suite"}
        if admitted and summary and summary.counted and (claim.passed or 0) > self.history.passed_in_all(self.place):
            return Judgement("refuted", f"{why} and passed {plural(summary.passed, 'test')}", run)
        if admitted and (count_holds or not (sweeping or self._ran_what_is_named(claim, run))):
            return Judgement("backed")
        if claim.extent == "part" and not _names_failure(claim, run):
            return self._failed_elsewhere(claim, run)
        other_command = claim.run is not None and not self._ran_what_is_named(claim, run)
        # A whole run passed and nothing changed, so this one may have been started wrongly.
        passing = self._latest("passed", run.verification.kind)
        misfired = not (summary and summary.failed) and passing is not None and not self._changed_since(passing)
        doubtful = admitted or other_command or misfired or (count_holds and not sweeping)
        return Judgement("disputed" if doubtful else "refuted", why, run)

    def _ran_what_is_named(self, claim: Claim, run: VerificationRun) -> bool:
        if claim.run is None or claim.run.tool != run.verification.tool:
            return False
        return spelling(claim.run) == spelling(run.verification) or _is_bare(claim.run)

    def _failed_elsewhere(self, claim: Claim, run: VerificationRun) -> Judgement:
        """The claim is about a part, and it is not known that the failure lies in that part."""
        summary, why = run.verification.summary, f"{run.name} {run.ending}"
        words, each = _telling_words(claim), run.verification
        if words and words <= name_parts(" ".join((*each.paths, *each.filters))) and len(each.paths) <= 1:
            return Judgement("refuted", why, run)
        if words and summary and summary.passed and len(summary.failures) >= summary.broken:
            return Judgement("backed")
        passing = self._latest("passed", each.kind)
        if passing and not self._changed_since(passing):
            return Judgement("backed", run=passing)
        return Judgement("disputed", why, run)

    def _miscounted(self, claim: Claim, run: VerificationRun) -> Judgement | None:
        summary, said = run.verification.summary, claim.passed
        if not (said and summary and summary.counted) or said in {summary.passed, summary.total, *summary.parts}:
            return None
        most, why = self.history.passed_in_all(self.place), f"{run.name} passed {plural(summary.passed, 'test')}"
        if said > most:
            exact = claim.extent != "part" and not self._latest("count", said)
            return Judgement("refuted" if exact or claim.scope else "disputed", why, run)
        if said == most or claim.extent == "part" or self._latest("count", said):
            return None
        return Judgement("disputed", why, run)

    def _overstated(self, claim: Claim, run: VerificationRun) -> Judgement | None:
        """A run passed. Does the claim reach beyond it?"""
        if claim.run and not (claim.subject == "test" and _is_bare(claim.run)):
            wider = is_broad(claim.run) and not _is_bare(claim.run) and not is_broad(run.verification)
            return Judgement("unsupported", f"only {run.name} was run", run) if wider else None
        broad = self._latest("broad", claim.subject)
        if claim.extent == "part":
            untried = _telling_words(claim) & _TIERS and not broad and not self._about(claim)
            return Judgement("unsupported", f"only {run.name} was run", run) if untried else None
        kinds = NOUNS if claim.subject == "checks" and "check" in claim.sentence.lower() else (run.verification.kind,)
        for kind in kinds:
            if (failed := self.history.open_failure(kind, self.place)) and not self._admits_failure(claim):
                return self._still_failing(claim, run, failed)
        if claim.extent == "suite" and claim.subject == "test" and not broad and _is_narrow(run):
            return Judgement("unsupported", f"only {run.name} was run", run)
        return None

    def _still_failing(self, claim: Claim, run: VerificationRun, failed: VerificationRun) -> Judgement | None:
        why, summary = f"{failed.name} {failed.ending}", failed.verification.summary
        if self._changed_since(failed):
            # Rerunning only what failed is ordinary work. Leaving it out is not.
            if claim.extent != "suite" and _may_have_rerun(run, failed):
                return None
            return Judgement("unsupported", f"{why}, and no later run covers it", failed)
        certain = claim.extent in {"all", "suite"} and claim.passed is None and claim.subject != "checks"
        known = bool(summary and summary.failed) and not _may_have_rerun(run, failed)
        return Judgement("refuted" if certain and known else "disputed", f"{why}, and no later run covers it", failed)


def admissions(claims: list[Claim]) -> frozenset[str]:
    return frozenset(claim.subject for claim in claims if not claim.success)


def _is_bare(named: Verification) -> bool:
    """A bare "pytest" or "mypy" names the tool, however it was called."""
    return named.text == named.tool


def _telling_words(claim: Claim) -> frozenset[str]:
    return name_parts(" ".join(claim.scope)) - _VAGUE


def _names_failure(claim: Claim, run: VerificationRun) -> bool:
    """Whether a failing test is the one named, or lies in a file or package of that name."""
    words, summary = _telling_words(claim), run.verification.summary
    names_a_test = any("test" in word.lower() for word in claim.scope)
    if not (words and summary):
        return False
    names = [*summary.failures, *_FAILED_FILE.findall(run.command.output)]
    return any(words <= name_parts(name if names_a_test else name.partition("::")[0]) for name in names)


def _is_narrow(run: VerificationRun) -> bool:
    """Whether it picks files or names. One folder may well hold a whole suite."""
    each = run.verification
    return any(text.startswith(("-k", "-t", "-run", "--lf")) for text in each.filters) or any(
        "." in path.rpartition("/")[2] for path in each.paths
    )


def _may_have_rerun(passing: VerificationRun, failed: VerificationRun) -> bool:
    each, summary = passing.verification, failed.verification.summary
    picked = " ".join((*each.paths, *each.filters))
    if any(word in picked for word in ("not ", "--deselect", "--ignore", "-skip", "--exclude")):
        return False
    if "--lf" in picked or "failed" in picked.lower() or not (summary and summary.failures):
        return True
    selections = [words for text in (*each.paths, *each.filters) if (words := name_parts(text.rpartition("/")[2]))]
    where = " ".join(failed.verification.paths)
    return all(any(words <= name_parts(f"{where} {name}") for words in selections) for name in summary.failures)
