"""Finds what a change took away from the tests."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from reporter.facts.diff.change import Revision
from reporter.facts.diff.expectations import subject_words
from reporter.facts.diff.replaced import NEAREST, Replacements, kinship, only_guarded, sounds_like_check, without_heir
from reporter.facts.diff.retired import RetiredCode
from reporter.facts.diff.settings import loosened_settings
from reporter.facts.diff.survey import Survey, mostly_in
from reporter.facts.diff.syntax import Syntax, terms_of
from reporter.facts.diff.unit import Unit
from reporter.model.weakening import Excerpt, Weakening, WeakeningKind

_UNREAD = "may ask for less: it is too large, too deep or not text, so it could not be compared"


def weakenings(files: Iterable[Revision]) -> list[Weakening]:
    """Judge all the files of one change together: a test that left one file may have arrived in another."""
    return weakenings_in(Survey(files))


def weakenings_in(survey: Survey) -> list[Weakening]:
    unread = (Weakening(kind="unread", path=path, what=_UNREAD) for path in survey.unread)
    return [*_Comparison(survey).weakenings(), *unread, *loosened_settings(survey.files)]


class _Comparison:
    """Compares each old test or helper with what it became, and gives the first way in which that asks for less."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.retired = survey, RetiredCode(survey)
        self.replacements = Replacements(survey, self.retired)

    def weakenings(self) -> Iterator[Weakening]:
        for old in self.survey.old_units:
            new = self.survey.successor.get(old)
            if new and old.is_test_code:
                found = self._skipped(old, new) or self._blunted(old, new) or self._fewer_cases(old, new)
                found = found or self._lost_helper(old, new)
            else:
                found = self._removed(old) if old.role == "test" else None
            if found:
                yield found

    @cached_property
    def _uncollected(self) -> dict[str, Unit]:
        survey = self.survey
        return {u.body.shape: u for u in survey.new_units if u.role == "helper" and not survey.is_in_use(u)}

    @cached_property
    def _checking_helpers(self) -> set[str]:
        return {unit.name for unit in self.survey.new_units if unit.role == "helper" and unit.live_expectations}

    def _removed(self, old: Unit) -> Weakening | None:
        survey = self.survey
        if old.never_runs or not old.words:
            return None
        if left := self._uncollected.get(old.body.shape):
            return _weakening("removed", old, "is no longer collected", old.node.excerpt, left.node.excerpt)
        shapes = {check.shape for check in old.live_expectations}
        if (shapes and shapes <= survey.gained_expectations) or mostly_in(old.words, survey.gained):
            return None
        comment = self._comments.get((survey.path_now(old), old.node.excerpt.text.partition("\n")[0].strip()))
        if comment and old.name in comment.text:
            return _weakening("removed", old, "was commented out", old.node.excerpt, comment)
        if self.retired.takes_along(old) or self.replacements.supersede(old):
            return None
        return _weakening("removed", old, "was removed", old.node.excerpt, None)

    @cached_property
    def _comments(self) -> dict[tuple[str, str], Excerpt]:
        return {
            (path, line.strip().lstrip("#/* ")): Excerpt(line=number, text=line)
            for path, found in self.survey.new.items()
            for number, line in enumerate(found.source.lines, 1)
            if line.lstrip().startswith(("#", "/")) and len(line) <= 200
        }

    def _skipped(self, old: Unit, new: Unit) -> Weakening | None:
        if old.role != "test" or old.never_runs:
            return None
        named = self.survey.new[new.path].dialect.file_name
        # A mixin may move anywhere: the classes that inherit its tests are what is collected.
        stands_alone = not old.scope or (old.scope[0].startswith("Test") and old.path not in self.survey.new)
        if stands_alone and named.search(old.path) and not named.search(new.path):
            return _weakening("removed", old, "is in a file that is no longer collected", old.node.excerpt, None)
        skip = next((skip for skip in new.skips if skip.always or not old.skips), None)
        return _weakening("skipped", old, skip.what, old.node.excerpt, skip.where, new.path) if skip else None

    def _blunted(self, old: Unit, new: Unit) -> Weakening | None:
        if old.never_runs:
            return None
        had, has = old.live_expectations, new.live_expectations
        known, kept = {check.shape for check in old.expectations}, Counter(check.shape for check in has)
        fewer = Counter(check.shape for check in had) - kept
        lost = [check for check in had if check.shape in fewer and check.shape not in self.survey.gained_expectations]
        fresh = [check for check in has if check.shape not in known][:NEAREST]
        for check in lost[:NEAREST]:
            heirs = sorted(fresh, key=lambda other: kinship(check, other), reverse=True)[:1]
            if heirs and (how := heirs[0].blunter_than(check)):
                return _weakening("blunted", old, how, check.node.excerpt, heirs[0].node.excerpt, new.path)
        if not lost or len(has) >= len(had):
            return None
        were_idle = {check.shape for check in old.expectations if check.idle}
        if idle := next((check for check in new.expectations if check.idle and check.shape not in were_idle), None):
            what = f"has an assertion that {idle.idle}"
            return _weakening("blunted", old, what, lost[0].node.excerpt, idle.node.excerpt, new.path)
        if (new.calls - old.calls) & self._checking_helpers or any(map(sounds_like_check, new.calls - old.calls)):
            return None
        if any(check.is_firm for check in fresh) and self.replacements.outdate(old, new):
            return None
        # One of several equal assertions goes with the step that it checked, or into a loop.
        same_steps = not fresh and old.words <= new.words and len(new.rows) == len(old.rows)
        for check in without_heir(lost, fresh, old.local_names - new.local_names):
            has_a_twin = check.shape in kept and not same_steps
            if not (has_a_twin or only_guarded(check, old, new) or self._is_accounted_for(old, new, check.node)):
                return _weakening("blunted", old, "lost an assertion", check.node.excerpt, new.node.excerpt, new.path)
        return None

    def _lost_helper(self, old: Unit, new: Unit) -> Weakening | None:
        """The test's only checks were made by a helper, which it no longer calls."""
        dropped = (old.calls - new.calls) & self._checking_helpers
        if old.role != "test" or not dropped or new.calls - old.calls or new.live_expectations:
            return None
        if new.calls & self._checking_helpers or self._is_accounted_for(old, new, old.body):
            return None
        what = f"no longer calls {min(dropped)}, which made its assertions"
        return _weakening("blunted", old, what, old.node.excerpt, new.node.excerpt, new.path)

    def _fewer_cases(self, old: Unit, new: Unit) -> Weakening | None:
        # With no rows left, the table has moved to where it cannot be counted.
        if not 0 < len(new.rows) < len(old.rows):
            return None
        kept = {row.shape for row in new.rows}
        dropped = [r for r in old.rows if r.shape not in kept and not self._is_accounted_for(old, new, r)]
        if not dropped or self.replacements.outdate(old, new):
            return None
        what = f"lost {min(len(dropped), len(old.rows) - len(new.rows))} of its {len(old.rows)} cases"
        return _weakening("cases", old, what, dropped[0].excerpt, (new.rows[0].parent or new.node).excerpt, new.path)

    def _is_accounted_for(self, old: Unit, new: Unit, part: Syntax) -> bool:
        """This part of a test turns up in another, or is about something that left the product."""
        left = new.words if part is old.body else frozenset()
        words = subject_words(part) - left
        # An assertion that moves takes its steps along. Without them, the same words in another test are chance.
        may_have_moved = part is old.body or len(new.rows) < len(old.rows) or (old.words ^ new.words) - part.words
        has_moved = may_have_moved and words and mostly_in(words, self.survey.gained)
        if has_moved or self.retired.explains(old, part.words - left):
            return True
        return self.retired.has_less_of(terms_of(*words) - new.body_terms)


def _weakening(
    kind: WeakeningKind, unit: Unit, what: str, before: Excerpt, after: Excerpt | None, path: str | None = None
) -> Weakening:
    return Weakening(
        kind=kind, path=path or unit.path, test=unit.name, scope=list(unit.scope), what=what, before=before, after=after
    )
