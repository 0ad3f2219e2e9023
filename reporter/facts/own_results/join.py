"""Finds the cases of some tests among all that a run named.

Invariant: a case belongs to a test only if no other test of the project fits it as well.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from reporter.facts.diff.unit import Unit
from reporter.facts.own_results.project import Key, KnownTest, Project, key_of
from reporter.model.packages import Language, language_of
from reporter.model.printed_names import ANYTHING, WORD, Fit, Title, place_of, readings
from reporter.model.verification import WORST_FIRST, NamedCase, TestEnding

Fits = list[tuple[Fit, KnownTest]]

_PLAIN_TEXT = re.compile(r"\w+(?: \w+)*", re.ASCII)


@dataclass
class Found:
    """What one run names of one test."""

    cases: list[NamedCase] = field(default_factory=list)
    fit: Fit = Fit.NONE
    is_contested: bool = False
    """Another test could have been printed under one of these names."""

    @property
    def ending(self) -> TestEnding | None:
        endings = {case.ending for case in self.cases}
        return None if self.is_contested and len(endings) > 1 else min(endings, key=WORST_FIRST.index, default=None)

    @property
    def count(self) -> int:
        """Count a case once, however many jobs ran it, and a Go table by its rows."""
        most: dict[tuple[str, str], int] = {}
        for case, times in Counter(case._replace(ending="passed") for case in self.cases).items():
            most[case.group, case.name] = max(times, most.get((case.group, case.name), 0))
        parent = f"{min(most)[1]}/"
        return sum(most.values()) - any(name.startswith(parent) for _, name in most)


class Join:
    """The tests are of one language. `folder` is that of the run, or empty if it is not known."""

    def __init__(self, project: Project, language: Language, tests: Sequence[Unit], folder: str) -> None:
        self._project, self._language, self._folder = project, language, folder
        titles = {key_of(unit): Title(unit.path, unit.scope, unit.name) for unit in tests}
        self._words = {key: max(title.own_words, key=len) for key, title in titles.items() if title.own_words}
        # A title of signs alone is looked for by its groups. One that is all computed cannot be told from any other.
        plain = {key: title for key, title in titles.items() if ANYTHING not in title.own and title.words}
        self._words |= {key: max(title.words, key=len) for key, title in plain.items() if not title.own_words}
        self._wanted, self._paths = set(self._words.values()), {unit.path for unit in tests}
        self._lenders = {unit.outer for unit in tests if unit.scope and unit.outer and language in ("python", "jvm")}
        texts = (ANYTHING.join(re.split(r"%.|\$\{.*\}|\$[\w.]+|\\\w+", unit.name)) for unit in tests)
        self._clues = {max(_PLAIN_TEXT.findall(text), key=len, default="").encode() for text in texts}
        self._mentioned, self._fits, self._index = cache(self._mentioned_in), cache(self._fits_of), cache(self._indexed)
        self._is_near = cache(self._may_hold_them)

    def found(self, cases: Iterable[NamedCase]) -> tuple[dict[Key, Found], dict[str, list[NamedCase]]]:
        """Give the cases of each test, and by word the others that may still be theirs."""
        found, rest = defaultdict[Key, Found](Found), defaultdict[str, list[NamedCase]](list)
        for case in cases:
            name = case.name.partition("[")[0] if self._language == "python" else case.name  # Spares most of the work.
            if not (words := self._mentioned(name)):
                continue
            owner, fits = self._fits(case.group, name, case.file, False)
            if owner:
                fit, own = fits[0][0], found[key_of(owner)]
                if own.fit == Fit.WITHOUT_GROUPS < fit:
                    own.cases.clear()
                if fit > Fit.WITHOUT_GROUPS or own.fit <= fit:
                    own.cases.append(case)
                own.fit = max(own.fit, fit)
                own.is_contested |= any(other >= Fit.PLACEHOLDERS and known.unit is not owner for other, known in fits)
            else:
                for word in words:
                    rest[word].append(case)
        return found, rest

    def may_be_among(self, unit: Unit, rest: dict[str, list[NamedCase]], ending: TestEnding | None = None) -> bool:
        """Tell whether a case that is no other test's could be this one's, under a name that was not foreseen."""
        if (word := self._words.get(key_of(unit))) is None:
            return True
        words = set(Title(unit.path, (), unit.name).own_words)
        alike = (case for case in rest.get(word, ()) if ending in (None, case.ending))
        names = {(case.group, case.name, case.file) for case in alike if words <= set(WORD.findall(case.name))}
        return not all(self._fits(*name, True)[0] for name in names)

    def whole_files(self, cases: Iterable[NamedCase]) -> dict[str, TestEnding]:
        """Give the files that failed to load, or were skipped as a whole."""
        endings: dict[str, TestEnding] = {}
        for case in (case for case in cases if not case.name):
            places = {place_of(case.file), place_of(f"{case.file}/")} - {()}
            files = [path for place in places for path in self._project.files_at(place, self._folder)]
            files = [path for path in files if language_of(case.file) in (None, language_of(path))]
            if len(files) == 1 or (self._language == "go" and len({path.rpartition("/")[0] for path in files}) == 1):
                endings |= dict.fromkeys(files, case.ending)
        return endings

    def _mentioned_in(self, name: str) -> set[str]:
        return self._wanted.intersection(WORD.findall(name))

    def _fits_of(self, group: str, name: str, file: str, anywhere: bool) -> tuple[Unit | None, Fits]:
        """Give a name's test, and all that fit, the best first. Far files are parsed only on demand."""
        fits: Fits = []
        for place, printed in readings(self._language, group, name, file):
            files = self._project.files_at(place, self._folder) if place else self._holders
            if files and (anywhere or self._is_near(files)):
                index = self._index(files)
                near = (known for word in {"", f" {printed}", *WORD.findall(printed)} for known in index.get(word, ()))
                fits += [(fit, known) for known in dict.fromkeys(near) if (fit := known.title.fit(printed))]
        fits.sort(key=_rank, reverse=True)
        return _owner(fits), fits

    def _may_hold_them(self, files: frozenset[str]) -> bool:
        names = {unit.name.encode() for unit in self._lenders}
        return any(path in self._paths or any(name in self._project.read(path) for name in names) for path in files)

    @cached_property
    def _holders(self) -> frozenset[str]:
        """Give the files in which a test may have the name of a wanted one."""
        files = (path for path in self._project.test_files if language_of(path) == self._language)
        return frozenset(path for path in files if any(map(self._project.read(path).__contains__, self._clues)))

    def _indexed(self, files: frozenset[str]) -> dict[str, list[KnownTest]]:
        """File each test under its rarest word, so that a case is held against few of them."""
        files = files & self._holders if self._language in ("go", "rust") else files
        paths = sorted(path for path in files if language_of(path) == self._language)
        tests = [known for path in paths for known in self._project.known_tests(path, self._lenders)]
        uses, index = Counter(word for known in tests for word in known.title.words), defaultdict(list)
        for known in tests:
            index[min(known.title.words, key=uses.__getitem__, default="")].append(known)
            index[f" {known.title.own}"].append(known)
        return index


def _rank(fitting: tuple[Fit, KnownTest]) -> tuple[int, int]:
    fit, known = fitting
    return fit, known.title.length if fit > Fit.WITHOUT_GROUPS else 0


def _owner(fits: Fits) -> Unit | None:
    best = [known for fit, known in fits if _rank((fit, known)) == _rank(fits[0])]
    if len({key_of(known.unit) for known in best}) != 1:
        return None
    return best[0].unit if best[0].title.own_words or fits[0][0] == Fit.EXACT else None
