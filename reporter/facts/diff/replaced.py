"""Tells whether something took the place of a test or an assertion that is gone."""

import re
from collections import Counter
from functools import cached_property
from math import fsum

from reporter.facts.diff.expectations import Expectation
from reporter.facts.diff.retired import RetiredCode
from reporter.facts.diff.survey import Survey
from reporter.facts.diff.syntax import terms_of
from reporter.facts.diff.unit import Unit

NEAREST = 20
"""How many rewritten assertions of one test are compared with each other."""
_SOME, _MUCH = 1 / 3, 0.4


class Replacements:
    def __init__(self, survey: Survey, retired: RetiredCode) -> None:
        self._survey, self._retired = survey, retired

    def supersede(self, test: Unit) -> bool:
        """Say whether half of what set a test apart from its neighbours is tested anew, or has left the product."""
        retired, anew, title = self._retired, self._anew(test), test.title_terms
        met = (test.terms & anew) | (test.terms & retired.lessened)
        # Where code was only deleted, a quarter will do, but never one word: that may meet by chance.
        is_deletion = not self._gains[0] and len(met) > 1 and retired.only_shrank
        if self._share(test, test.terms, met) >= (0.25 if is_deletion else 0.5):
            return True
        # A behaviour with no name has a title. It went with a branch, or most of it went with other code.
        if self._share(test, title, retired.undecided) >= _SOME:
            return True
        return self._is_past(test, title, _MUCH) and self._is_past(test, test.terms, _SOME)

    def outdate(self, old: Unit, new: Unit) -> bool:
        """Ask the same of what a test that stays no longer mentions."""
        return self._is_past(old, terms_of(*old.words - new.words), _MUCH)

    def _is_past(self, test: Unit, terms: frozenset[str], share: float) -> bool:
        """Some of the terms must have left the product, so that new tests alone excuse nothing."""
        left = terms & self._retired.thinned
        return bool(left) and self._share(test, terms, left | (terms & self._anew(test))) >= share

    def _anew(self, test: Unit) -> frozenset[str]:
        """The same checks of another function do not test the one that it is named after."""
        gained, called = self._gains
        return gained if not test.subjects or test.subjects & called else frozenset()

    def _share(self, test: Unit, terms: frozenset[str], met: frozenset[str]) -> float:
        weights = {term: 1 / (1 + self._usual[test.path, term]) for term in terms}
        return fsum(weights[term] for term in terms & met) / (fsum(weights.values()) or 1)

    @cached_property
    def _gains(self) -> tuple[frozenset[str], set[str]]:
        grown = self._survey.grown
        return terms_of(*set[str]().union(*grown.values())), {name for unit in grown for name in unit.calls}

    @cached_property
    def _usual(self) -> Counter[tuple[str, str]]:
        """Count, for each file and term, the tests that had the term and are still there."""
        return Counter((old.path, term) for old in self._survey.successor if old.role == "test" for term in old.terms)


def without_heir(
    lost: list[Expectation], fresh: list[Expectation], gone_variables: frozenset[str]
) -> list[Expectation]:
    """An assertion that was only edited takes the place of one. A new one may stand for all on its subject."""
    if any(heir.is_firm for heir in fresh) and _expect_error(lost) != _expect_error(fresh):
        # What failed now succeeds, or the other way round. That is another expected value.
        return []
    for heir in fresh:
        edited = max(filter(heir.is_edit_of, lost[:NEAREST]), key=lambda old: kinship(old, heir), default=None)
        lost = [check for check in lost if check is not edited and not (check.terms and check.terms <= heir.terms)]
        if heir.is_firm and not edited:
            apart = (check for check in lost if check.terms and check.terms.isdisjoint(heir.terms))
            lost = [check for check in apart if check.words.isdisjoint(gone_variables)]
    return lost


def kinship(old: Expectation, new: Expectation) -> tuple[bool, float, bool]:
    shared = len(old.words & new.words) / (len(old.words | new.words) or 1)
    return old.expects_error == new.expects_error, shared, not new.blunter_than(old)


def only_guarded(check: Expectation, old: Unit, new: Unit) -> bool:
    """Say whether it only made sure of a step that is gone, or lay in a mock or in a builder of fixtures."""
    if check.words == {"err"} and re.search(r"^err!=nil|NoError", check.shape):
        return bool((old.calls - new.calls - old.local_names) & old.words)
    if old.role != "helper" or sounds_like_check(old.name):
        return False
    is_mock = any(outer.role == "test" and outer.expectations for outer in new.lineage)
    return is_mock or bool(check.fails_when and (old.node["result"] or old.node["return_type"]))


def sounds_like_check(name: str) -> bool:
    """A helper from a file that the change did not touch is known only by its name."""
    return name.lstrip("_").lower().startswith(("assert", "check", "verify", "validate", "ensure", "must"))


def _expect_error(checks: list[Expectation]) -> bool:
    return any(check.expects_error for check in checks)
