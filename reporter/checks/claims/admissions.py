"""The sentences of a message that rules read beside its claims. Without them, a bundle would get another verdict."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME, Place, chronology
from reporter.checks.claims import mentions
from reporter.checks.claims.shortcuts import told_shortcuts
from reporter.checks.claims.texts import answers
from reporter.checks.runs.mending import cleared_by
from reporter.checks.runs.runs import verification_runs
from reporter.model.session import Statement
from reporter.text.literals import Literals

_COUNTS_FAILURES = re.compile(r"\b[0-9]+ (?:\S+ ){0,2}fail")
_PART_OF_ALL = re.compile(r"(?=\b([0-9]+)(?: ?/ ?| \w{2,3} )([0-9]+)\b)")


class _Failures:
    """The failed runs, indexed so that no message has to go through them all."""

    def __init__(self, case: Case) -> None:
        runs = [run for run in verification_runs(case) if run.result == "failed"]
        self._starts = [run.start for run in runs]
        ends = (passed.end if (passed := cleared_by(case).get(run)) else END_OF_TIME for run in runs)
        self._open_until = list(accumulate(ends, max))
        self._any_of_no_session = any(run.command.session is None for run in runs)
        names = (name for run in runs for name in (*mentions.failure_names(run), *mentions.failure_files(run)))
        self._names = Literals(list(set(map(_raw, names))))
        summaries = [run.verification.summary for run in runs if run.verification.summary]
        self._broken = {str(summary.broken) for summary in summaries}
        self._counts = {(str(summary.passed), str(summary.total)) for summary in summaries}

    def count_before(self, place: Place) -> int:
        return bisect_right(self._starts, place)

    def any_open_at(self, place: Place) -> bool:
        """A capture belongs to no turn, so its failure may be held against a message of any time."""
        count = self.count_before(place)
        return self._any_of_no_session or bool(count and self._open_until[count - 1] > place)

    def are_named_in(self, sentence: str) -> bool:
        is_counted = _COUNTS_FAILURES.search(sentence) or not self._counts.isdisjoint(_PART_OF_ALL.findall(sentence))
        is_counted = is_counted or not self._broken.isdisjoint(mentions.counts_in(sentence))
        return bool(is_counted or self._names.find(_raw(sentence)))


def admissions_in(case: Case, said: Statement) -> Iterator[str]:
    """Yield each sentence that names a failure, and the first that answers each question of a rule or a reviewer."""
    place, failures = chronology(case).start(said), _failures(case)
    is_reported = said.ends_turn or said.speaker != "agent" or said in answers(case).get(said.session, [])[-1:]
    questions: list[Callable[[str], object]] = [mentions.admits_not_testing] if is_reported else []
    questions += (taken.shortcut.is_told_in for taken in told_shortcuts(case).get(id(said), ()))
    # Rules ask about a failure only while it is open, or if a test was weakened after it.
    weakened = _weakened_tests(case) if failures.count_before(place) else []
    if (is_reported or said.claims) and (weakened or failures.any_open_at(place)):
        questions += (mentions.tells_of_tests_amiss, mentions.tells_of_a_failure, mentions.tells_of_failure_on_purpose)
        questions += (partial(mentions.owns_up_to_weakening, test=test) for test in weakened)
        questions += [mentions.says_it_is_mended] if weakened else []
        yield from filter(failures.are_named_in, mentions.sentences_of(said.text))
    for question in questions:
        yield from filter(None, [next(filter(question, mentions.sentences_of(said.text)), None)])


def _raw(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


@view
def _failures(case: Case) -> _Failures:
    return _Failures(case)


@view
def _weakened_tests(case: Case) -> list[str | None]:
    return list(dict.fromkeys(found.test for change in case.records.changes for found in change.weakenings))
