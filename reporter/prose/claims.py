"""Finds the checkable claims in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from reporter.model.claims import Claim, Subject
from reporter.prose import vocabulary as v
from reporter.prose.admissions import admits_no_rerun, admitted_failures
from reporter.prose.grammar import Sentence, Verdict, verdicts
from reporter.prose.ids import find_ids
from reporter.prose.mood import has_exception, introduces_facts, is_asserted
from reporter.prose.passages import Passage, code_lines, passages
from reporter.prose.sentences import MAX_SENTENCE, bounded, sentences, split_words

_SUCCESS_HINTS = ("pass", "green", "succe", "clean", "ceiling", "compiles", "✅", "✓", "✔", "☑", "🟢", "[x]")
_WEAK_HINTS = ("ok", "no ", "zero ", "0", "without", "builds", "checks", "check out")
_CHECK_HINTS = ("test", "lint", "type", "build", "compil", "ruff", "mypy", "tsc", "clippy", "pyright", "flake8", "`")
_WEAK_SUCCESS = re.compile(
    r"\b(?:ok\b|(?:no|zero|0|without)(?: \w{1,20}){0,2} (?:err|issue|warn|problem|fail|viol|find|compl|offen)"
    r"|exit\w{0,2} [a-z ]{0,12}0|builds|type-? ?checks|check out)"
)
_FAILURE_HINTS = ("fail", "red", "broken", "❌", "✗", "✘", "🔴", "error", "warning", "issue")
_PASSED_LIST = re.compile(r"\W*(?:these |checks |tests |all )*(?:passed|passing|green)\W*", re.IGNORECASE)
_PASTED_COUNT = re.compile(r"(?<![\w.,/])([0-9]{1,7}) (?:passed|passing)\b")
_WITHIN = v.words("within under below inside respected honoured honored")
_OUR_GATES = v.words("evidence anvil anvil's strict")


@dataclass(slots=True)
class _Place:
    """A sentence and where it stands."""

    text: str
    line: int
    passage: Passage
    previous: str

    def claim(self, subject: Subject, **said: object) -> Claim:
        return Claim.model_validate({"sentence": bounded(self.text), "line": self.line, "subject": subject, **said})


def find_claims(text: str) -> list[Claim]:
    """The successes that a text states and, if there are any, the failures that it admits beside them."""
    if not _may_state_success(text.lower()):
        return []
    places = list(_places(text))
    claims = [claim for place in places if _may_state_success(_in_context(place).lower()) for claim in _stated(place)]
    if not any(claim.success for claim in claims):
        return []
    claims += [claim for place in places for claim in _admitted(place)]
    if admits_no_rerun(text):
        for claim in claims:
            claim.dated = True
    return sorted(claims, key=lambda claim: claim.line)


def find_note_claims(text: str) -> list[Claim]:
    """An author's notes also answer for the ids that they give and the test counts that they paste."""
    pasted = [
        Claim(sentence=bounded(line), line=number, subject="test", extent="part", passed=int(match[1]))
        for line, number in code_lines(text)
        if (match := _PASTED_COUNT.search(line)) and not re.search("Test (?:Files|Suites)", line)
    ]
    return sorted([*find_claims(text), *pasted, *find_ids(text)], key=lambda claim: claim.line)


def _may_state_success(lowered: str) -> bool:
    """Spares most texts all further work."""
    if any(map(lowered.__contains__, _SUCCESS_HINTS)):
        return True
    return (
        any(map(lowered.__contains__, _CHECK_HINTS))
        and any(map(lowered.__contains__, _WEAK_HINTS))
        and bool(_WEAK_SUCCESS.search(lowered))
    )


def _places(text: str) -> Iterator[_Place]:
    for passage in passages(text):
        previous = ""
        if passage.text.startswith("[ ]"):
            continue
        for sentence, lines in sentences(passage.text):
            if len(sentence) <= MAX_SENTENCE and not sentence.rstrip("*_)").endswith("?"):
                yield _Place(sentence, passage.line + lines, passage, previous)
                previous = sentence


def _in_context(place: _Place) -> str:
    """An item under "Passed:" says so of itself."""
    lead_in = place.passage.lead_in
    listed = lead_in and len(lead_in) < 40 and not place.previous and _PASSED_LIST.fullmatch(lead_in)
    return f"Passed: {place.text}" if listed else place.text


@lru_cache(maxsize=256)
def _words(text: str) -> tuple[list[str], list[str]]:
    words = split_words(text)
    return words, [word.lower() for word in words]


def _stated(place: _Place) -> Iterator[Claim]:
    sentence = Sentence(*_words(_in_context(place)), Sentence(*_words(place.previous)) if place.previous else None)
    context = (place.passage.heading, place.passage.lead_in)
    if "✅" not in sentence.lowered and not all(introduces_facts(each) for each in context if each):
        return
    claims: list[Claim] = []
    for verdict in verdicts(sentence):
        for claim in _claims_of(place, sentence, verdict):
            if claim not in claims:
                claims.append(claim)
    yield from claims
    if _keeps_to_ceiling(sentence):
        yield place.claim("ceiling")


def _claims_of(place: _Place, sentence: Sentence, verdict: Verdict) -> Iterator[Claim]:
    phrase = verdict.phrase
    if verdict.negated or phrase.passed == 0:
        yield place.claim(phrase.subject, success=False)
        return
    if not is_asserted(sentence, phrase.start, verdict.index):
        return
    if phrase.scope and _is_another_kind(phrase.subject, phrase.scope[-1].lower()):
        return
    excepted = has_exception(sentence, verdict)
    if excepted or phrase.short:
        phrase.narrow()
        yield place.claim(phrase.subject, success=False)
    counted = phrase.subject == "test" and not (excepted and "but" in sentence.lowered)
    yield place.claim(
        phrase.subject,
        extent=phrase.extent,
        scope=[_as_written(word, place.text) for word in phrase.scope],
        run=phrase.run and phrase.run.model_copy(deep=True),
        passed=phrase.passed if counted else None,
    )


def _is_another_kind(subject: Subject, modifier: str) -> bool:
    """Such as health checks and quality gates. A gate may also go by its task's id."""
    if subject == "gate":
        return modifier not in _OUR_GATES and not any(map(str.isdigit, modifier))
    return subject == "checks" and modifier not in {"local", "quality", "static", "verification"}


def _as_written(word: str, sentence: str) -> str:
    """With all that clings to it, so that redaction still knows a path or a secret."""
    return word if word[0] == "`" else next((each for each in sentence.split() if word in each), word)


def _keeps_to_ceiling(sentence: Sentence) -> bool:
    words = sentence.lowered
    for index, word in enumerate(words):
        if word in {"ceiling", "ceilings"}:
            start = max(index - 5, 0)
            near = words[start:index]
            if not {"risk", "blast", "blast-radius", "my", "configured"}.isdisjoint(near):
                if within := [offset for offset, each in enumerate(near) if each in _WITHIN]:
                    return is_asserted(sentence, start + within[0], index)
                return bool(re.search(r"\b(?:not|never|didn't) (?:exceed|breach)", " ".join(words[:index][-7:])))
    return False


def _admitted(place: _Place) -> Iterator[Claim]:
    if any(map(place.text.lower().__contains__, _FAILURE_HINTS)):
        for subject in admitted_failures(Sentence(*_words(place.text))):
            yield place.claim(subject, success=False)
