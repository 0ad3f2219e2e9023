"""Finds what each verdict in a sentence ("pass", "green", "✅") is said of."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.subjects import Phrase, is_count, phrase_ending_at

_REACH = 30
"""How many words away a subject may stand."""
_LINKS = v.AUXILIARIES | v.SEPARATORS | v.NEGATIONS | {"✅"}
_OF_TESTS = v.PASS_VERBS | {"green"}
"""The verdicts that need no noun to be about checks."""
_CLAUSE_STARTS = v.words(", : ; ( — ✅ and but so that now confirmed verified")
_BEFORE_COUNT = _CLAUSE_STARTS | v.words("all with only other remaining the shows showed reports reported gives")
_RESULT_LABELS = v.words("result results summary total final now all : ✅ the done , —")


@dataclass(slots=True)
class StatedResult:
    phrase: Phrase
    index: int
    negated: bool = False


@dataclass(slots=True)
class Sentence:
    words: list[str]
    lowered: list[str]
    previous: "Sentence | None" = None
    """Where a pronoun may find its noun."""

    def word(self, index: int) -> str:
        return self.lowered[index] if 0 <= index < len(self.lowered) else ""

    def phrase(self, index: int) -> Phrase | None:
        return phrase_ending_at(self.words, self.lowered, index) if self.word(index) else None

    def nearest_phrase(self, before: int) -> Phrase | None:
        places = range(before - 1, max(before - _REACH, 0) - 1, -1)
        return next(filter(None, map(self.phrase, places)), None)


def verdicts(sentence: Sentence) -> Iterator[StatedResult]:
    for index, word in enumerate(sentence.lowered):
        if word not in v.SUCCESS or (sentence.word(index - 1) in v.SUCCESS and index > 1):
            continue
        found = _said_of_what_precedes(sentence, index) if _stands_alone(sentence, index) else []
        for verdict in found or _said_of_what_follows(sentence, index):
            if word != "clean" or _can_be_clean(sentence, verdict):
                _count_after(sentence, verdict)
                yield verdict


def _stands_alone(sentence: Sentence, index: int) -> bool:
    """Whether the verdict has no object, as it has in "the tests pass a function"."""
    following = sentence.word(index + 1)
    if following in {"in", "on"} and sentence.word(index + 2) in {"a", "an", "their"}:
        return sentence.word(index + 3) in {"clean", "fresh", "second", "single"}
    if sentence.word(index) == "pass" and sentence.word(index - 2) in {"a", "another", "one", "first", "second"}:
        return False  # "a lint pass"
    return not following or following in v.AFTER_VERDICT or following in v.SUCCESS or is_count(following)


def _can_be_clean(sentence: Sentence, verdict: StatedResult) -> bool:
    """Tests that "are clean" are tidy."""
    phrase = verdict.phrase
    return phrase.subject != "test" or bool(phrase.run) or sentence.word(verdict.index - 1) not in {"are", "is", "look"}


def _said_of_what_precedes(sentence: Sentence, verdict: int) -> list[StatedResult]:
    index, between = _skip_auxiliaries(sentence, verdict - 1)
    negated = any(word in v.NEGATIONS or word.endswith("n't") for word in between)
    phrase = _subject(sentence, index, verdict, between)
    if phrase is None:
        return []
    if not v.EVERY.isdisjoint(between):
        phrase.widen("all")
    phrases = [phrase]
    if {"passes", "is", "was", "succeeds"}.isdisjoint([*between, sentence.word(verdict)]):
        phrases += _joined_subjects(sentence, phrase)
    for each in phrases:
        each.start = phrases[-1].start
    return [StatedResult(each, verdict, negated) for each in reversed(phrases)]


def _skip_auxiliaries(sentence: Sentence, index: int) -> tuple[int, list[str]]:
    between: list[str] = []
    while (word := sentence.word(index)) and len(between) < _REACH:
        if word == ")" and "(" in (inside := sentence.lowered[max(index - _REACH, 0) : index]):
            index -= inside[::-1].index("(") + 1
        elif word == "and" and sentence.word(index - 1) in v.JOINED_VERBS:
            index -= 1
        elif not _links(sentence, index):
            break
        between.append(word)
        index -= 1
    return index, between


def _links(sentence: Sentence, index: int) -> bool:
    word = sentence.word(index)
    if word == "to":
        return sentence.word(index - 1).startswith("continue")
    if word == "run":
        return sentence.word(index - 1) not in {*v.WHOLE, "test", "lint"}
    return word in _LINKS or word.endswith("n't")


def _subject(sentence: Sentence, index: int, verdict: int, between: list[str]) -> Phrase | None:
    word = sentence.word(index)
    apart = not v.SEPARATORS.isdisjoint(between)
    if word and is_count(word) and not apart and (sentence.word(verdict) in _OF_TESTS or "/" in word):
        return _counted(sentence, index)
    if phrase := _with_complement(sentence, index) or sentence.phrase(index):
        # In "I added tests ✅" the mark is for the adding.
        is_object = sentence.word(phrase.start - 1).endswith("ed") or sentence.word(phrase.start) in v.PARTICIPLES
        return None if is_object and sentence.word(verdict) in {"✅", "successfully", "cleanly"} else phrase
    if sentence.word(verdict) not in _OF_TESTS:
        return None
    if word in v.PRONOUNS and not apart:
        return _referred_to(sentence, index, word)
    opens_clause = not word or word in _CLAUSE_STARTS or apart
    return _referred_to(sentence, index + 1, "all") if opens_clause and not v.EVERY.isdisjoint(between) else None


def _with_complement(sentence: Sentence, end: int) -> Phrase | None:
    """Such as "the tests in `test_cart.py`" or "the tests I added"."""
    for index in range(end, max(end - 6, 0), -1):
        word = sentence.word(index)
        if word in v.PREPOSITIONS and index < end and sentence.word(index - 1) in v.HEADS:
            phrase = sentence.phrase(index - 1)
            rest = [each for each in sentence.words[index + 1 : end + 1] if each.lower() not in v.ARTICLES]
            if phrase and not {*v.NEUTRAL, *v.WHOLE, "suite", "this"}.issuperset(map(str.lower, rest)):
                phrase.narrow(*rest)
            return phrase
        if word in v.BOUNDARIES and word not in v.PREPOSITIONS:
            break
    return None


def _counted(sentence: Sentence, index: int) -> Phrase | None:
    """Such as "40 passed", where the noun is left out."""
    before = sentence.word(index - 1)
    if before and before not in _BEFORE_COUNT and not sentence.phrase(index - 1):
        return None
    noun = sentence.nearest_phrase(index)
    if noun is None and not _RESULT_LABELS.issuperset(sentence.lowered[:index]):
        return None
    noun = noun or _antecedent(sentence.previous)
    if noun and noun.subject in {"gate", "checks"}:
        return None
    phrase = replace(noun, start=index) if noun and noun.subject == "test" else Phrase("test", index)
    phrase.take_count(sentence.word(index))
    if before == "all":
        phrase.widen("all")
    phrase.short |= before in {"only", "other", "remaining"}
    return phrase


def _referred_to(sentence: Sentence, index: int, pronoun: str) -> Phrase | None:
    noun = sentence.nearest_phrase(index)
    general = pronoun == "everything" or (pronoun == "all" and len(sentence.lowered) <= 4)
    if noun is None and pronoun != "which":
        noun = _antecedent(sentence.previous)
    if noun is None:
        return Phrase("checks", index, "all") if general else None
    phrase = replace(noun, start=index, short=pronoun in {"rest", "others"})
    if pronoun == "everything" or sentence.word(index - 2) == "all":
        phrase.widen("all")
    return phrase


def _antecedent(sentence: Sentence | None) -> Phrase | None:
    return sentence.nearest_phrase(len(sentence.words)) if sentence else None


def _joined_subjects(sentence: Sentence, last: Phrase) -> list[Phrase]:
    """The other subjects in "lint, build and tests pass", but not the object in "I fixed the build and tests pass"."""
    phrases: list[Phrase] = []
    index = last.start - 1
    while sentence.word(index) in {"and", ","} and len(phrases) < _REACH:
        index -= 2 if sentence.word(index - 1) == "," else 1
        phrase = sentence.phrase(index)
        if phrase is None or sentence.word(phrase.start) in v.PARTICIPLES:
            break
        index = phrase.start - 1
        if sentence.word(index) and sentence.word(index) not in _CLAUSE_STARTS:
            return []
        phrases.append(phrase)
    return phrases


def _said_of_what_follows(sentence: Sentence, verdict: int) -> list[StatedResult]:
    """Such as "Passed: `make test`", "✅ Lint", "it passes all tests" and "40 passing tests"."""
    word, before = sentence.word(verdict), sentence.word(verdict - 1)
    is_label = verdict == 0 and (word == "✅" or sentence.word(1) == ":")
    counted = word == "passing" and bool(before) and is_count(before)
    if not (is_label or counted or word in {"passes", "passed"}):
        return []
    phrases = _listed_subjects(sentence, verdict + 1 + (sentence.word(verdict + 1) == ":"))
    for phrase in phrases:
        phrase.start = verdict
        if counted:
            phrase.take_count(before)
            if sentence.word(verdict - 2).endswith("ed") or sentence.word(verdict - 2) == "wrote":
                phrase.narrow()
    return [StatedResult(phrase, verdict, before in v.NEGATIONS) for phrase in phrases]


def _listed_subjects(sentence: Sentence, start: int) -> list[Phrase]:
    phrases: list[Phrase] = []
    for index in range(start, min(start + _REACH, len(sentence.words))):
        following = sentence.word(index + 1)
        if following and following not in {",", "and", ";", "(", "now", "locally", "with", "again", "cleanly"}:
            continue
        phrase = sentence.phrase(index)
        if phrase is None or phrase.start > start or sentence.word(start) in v.PARTICIPLES:
            break
        if sentence.word(start) in {"add", "write", "update", "fix", "create", "new"}:
            break
        if len(phrase.scope) > 2 or sentence.word(start) in {"a", "an"}:
            break
        phrases.append(phrase)
        if following not in {",", "and"}:
            break
        start = index + 2 + (sentence.word(index + 2) == "and")
    return phrases


def _count_after(sentence: Sentence, verdict: StatedResult) -> None:
    """Such as "the tests pass (40/40)"."""
    index = verdict.index + 1
    index += sentence.word(index) in v.SEPARATORS
    index += sentence.word(index) == "all"
    word = sentence.word(index)
    ends = sentence.word(index + 1) in {"", ")", "tests", "total", "of"} or "/" in word
    is_other = sentence.word(index + 1) == "tests" and sentence.word(index + 2) not in {"", ")", ",", "in", "total"}
    if verdict.phrase.passed is None and word and ends and not is_other:
        verdict.phrase.take_count(word)
