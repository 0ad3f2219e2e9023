"""Finds what each verdict in a sentence ("pass", "green", "✅") is said of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.lists import list_ending_at, list_starting_at
from reporter.facts.prose.referents import counted_at, referred_to
from reporter.facts.prose.sentences import Sentence
from reporter.facts.prose.subjects import Phrase, is_count, phrase_at

_REACH = 30
_LINKS = v.AUXILIARIES | v.SEPARATORS | {"✅", "verified"}
_TEST_VERDICTS = v.PASS_VERBS | {"green"}
"""The verdicts that need no noun to be about checks."""
_DEED_VERDICTS = v.words("✅ successfully cleanly")
_SINGULAR = v.words("passes is was succeeds has")
_AFTER_A_SUBJECT = v.SEPARATORS | v.PREPOSITIONS | v.words("and plus with which")
_ENDS_A_CLAUSE = v.MODALS | v.FAILURE | v.SUCCESS | v.DOUBTING_ADVERBS | v.CONDITIONS | v.words("; to that where once")
_ALL_THAT_RAN = re.compile(r"(?:the |local )?(?:validation|verification|rerun) (?:passed|is green)(?:$| [,;])")


@dataclass(slots=True)
class StatedResult:
    phrase: Phrase
    index: int
    negated: bool = False
    is_loose: bool = False
    """Only their nearness ties the verdict to the phrase."""


def verdicts(sentence: Sentence) -> Iterator[StatedResult]:
    for index, word in enumerate(sentence.lowered):
        if word not in v.SUCCESS or (sentence.word(index - 1) in v.SUCCESS and index > 1):
            continue
        stands_alone = _has_no_object(sentence, index)
        found = (stands_alone and said_of_what_precedes(sentence, index)) or _said_of_what_follows(sentence, index)
        for verdict in found or (_said_from_afar(sentence, index) if stands_alone else ()):
            if word != "clean" or _can_be_clean(sentence, verdict):
                _count_after(sentence, verdict)
                yield verdict


def _has_no_object(sentence: Sentence, index: int) -> bool:
    """In "the tests pass a function" and "a lint pass", the word has another sense."""
    following = sentence.word(index + 1)
    if following in {"in", "on"} and sentence.word(index + 2) in {"a", "an", "their"}:
        return sentence.word(index + 3) in {"clean", "fresh", "second", "single", "rerun", "full"}
    if sentence.word(index) == "pass" and {"a", "another", "first", "second"} & {*sentence.before(index, 3)}:
        return sentence.word(index - 1).endswith("s") or "," in sentence.before(index, 3)
    if sentence.word(index) == "✅" and index and phrase_at(sentence, index - 1):
        return True
    is_adverb = following.endswith("ly") or (following.startswith("un") and following.endswith("ed"))
    return not following or is_adverb or following in v.AFTER_VERDICT or following in v.SUCCESS or is_count(following)


def _can_be_clean(sentence: Sentence, verdict: StatedResult) -> bool:
    """Tests that "are clean" are tidy, unless they stand in a list of checks."""
    phrase = verdict.phrase
    listed = not {"and", ","}.isdisjoint(sentence.lowered[phrase.start : verdict.index])
    tidy = sentence.word(verdict.index - 1) in {"are", "look"} and not listed
    tidy |= any(word.endswith("/`") for word in phrase.scope)  # A linter was run on that folder.
    return phrase.subject != "test" or bool(phrase.run) or not tidy


def said_of_what_precedes(sentence: Sentence, verdict: int) -> list[StatedResult]:
    index, between, aside = _skip_auxiliaries(sentence, verdict - 1)
    phrases = _subjects(sentence, index, verdict, between)
    is_named = any(phrase.subject == "test" or phrase.run for phrase in phrases)
    if aside and not is_named and (phrases or "all" in between):
        phrases += list_ending_at(sentence, aside)  # "The hooks (tests, lint) passed"
    elif [phrase.subject for phrase in phrases] == ["checks"] and sentence.word(verdict + 1) in {"(", ":"}:
        phrases += list_starting_at(sentence, verdict + 2)
    start = min((phrase.start for phrase in phrases), default=0)
    for phrase in phrases:
        phrase.start = start
        if "all" in between or "each" in between:
            phrase.widen("all")
    return [StatedResult(phrase, verdict, any(map(v.is_negation, between))) for phrase in phrases]


def _skip_auxiliaries(sentence: Sentence, index: int) -> tuple[int, list[str], int | None]:
    """Where the subject ends, the words from there to the verdict, and the last word of a bracket among them."""
    between: list[str] = []
    aside = None
    while (word := sentence.word(index)) and len(between) < _REACH:
        if word == ")" and "(" in (inside := sentence.before(index, _REACH)):
            aside = index - 1
            index -= inside[::-1].index("(") + 1
        elif word == "and" and sentence.word(index - 1) in v.JOINED_VERBS:
            index -= 1
        elif not _links(sentence, index):
            break
        between.append(word)
        index -= 1
    return index, between, aside


def _links(sentence: Sentence, index: int) -> bool:
    word, before = sentence.word(index), sentence.word(index - 1)
    if word == "to":
        return before.startswith("continu") or before == "back" or "got" in sentence.before(index, 6)
    if word in {"run", "runs"}:
        return before not in {*v.WHOLE, "test", "lint"}
    return word in _LINKS or v.is_negation(word) or (word.endswith("ly") and word not in v.DOUBTING_ADVERBS)


def _subjects(sentence: Sentence, index: int, verdict: int, between: list[str]) -> list[Phrase]:
    word, said = sentence.word(index), sentence.word(verdict)
    apart = not v.SEPARATORS.isdisjoint(between)
    every = not v.EVERY.isdisjoint(between)
    if word and is_count(word) and not apart and (said in _TEST_VERDICTS or "/" in word):
        return counted_at(sentence, index)
    if word in v.PRONOUNS and not apart:
        return referred_to(sentence, index, word) if said in _TEST_VERDICTS or "came" in between else []
    if every and (apart or not word or word in v.CLAUSE_STARTS) and said in _TEST_VERDICTS:
        start = verdict - next(at for at, link in enumerate(between, 1) if link in v.EVERY)
        return referred_to(sentence, start, "all")
    single = not _SINGULAR.isdisjoint([*between, said])
    phrases = list_ending_at(sentence, index, single=single, known_end=apart or said not in _TEST_VERDICTS)
    # In "I added tests ✅" the mark is for the adding.
    if phrases and (apart or said in _DEED_VERDICTS or said == "ok") and _is_object(sentence, phrases[0]):
        return [] if said in _DEED_VERDICTS or (said == "ok" and not apart) else [replace(phrases[-1], start=verdict)]
    return [_from_its_verb(sentence, phrase) for phrase in phrases]


def _is_object(sentence: Sentence, phrase: Phrase) -> bool:
    before = sentence.word(phrase.start - 1)
    return (before.endswith("ed") and before != "verified") or sentence.word(phrase.start) in v.PARTICIPLES


def _from_its_verb(sentence: Sentence, phrase: Phrase) -> Phrase:
    """In "I ran `make test` successfully", the clause starts before the noun."""
    if sentence.word(phrase.start - 1) not in {"ran", "reran", "re-ran"}:
        return phrase
    return replace(phrase, start=phrase.start - 1 - (sentence.word(phrase.start - 2) in {"i", "we"}))


def _said_of_what_follows(sentence: Sentence, verdict: int) -> list[StatedResult]:
    """Such as "✅ Lint", "it passes all tests" and "40 passing tests"."""
    word, before = sentence.word(verdict), sentence.word(verdict - 1)
    is_label = word == "✅" and verdict == 0
    counted = word == "passing" and bool(before) and is_count(before)
    is_verb = word in {"passes", "passed"} or (word == "pass" and before in {"changes", "now", ",", "and"})
    if not (is_label or counted or is_verb):
        return []
    if (v.MODALS | {"that", "which", "to"}).intersection(sentence.before(verdict, 2)):
        return []
    phrases = list_starting_at(sentence, verdict + 1 + (sentence.word(verdict + 1) == ":"))
    start = verdict - 1 if counted else _start_of_subject(sentence, verdict)
    for phrase in phrases:
        phrase.start = start
        if counted:
            phrase.take_count(before)
            if v.is_past(sentence.word(verdict - 2)):
                phrase.narrow()
    return [StatedResult(phrase, verdict, v.is_negation(before)) for phrase in phrases]


def _said_from_afar(sentence: Sentence, verdict: int) -> Iterator[StatedResult]:
    """Whatever the wording, a pass is said of the last tests in its clause: "the suite, lint and bench: green"."""
    if verdict < 4 and _ALL_THAT_RAN.match(" ".join(sentence.lowered[: verdict + 2])):
        yield StatedResult(Phrase("checks", 0), verdict, is_loose=True)
    is_set_off = sentence.word(verdict - 1) in _LINKS
    for end in range(verdict - 1, max(verdict - _REACH, 0) - 1, -1):
        word = sentence.word(end)
        if (phrase := phrase_at(sentence, end)) and (phrase.subject == "test" or phrase.run):
            link = sentence.word(end + 1)
            is_subject = (link in _AFTER_A_SUBJECT or link[0] == "`") and not _is_object(sentence, phrase)
            if is_subject and (sentence.word(verdict) in _TEST_VERDICTS or (phrase.run and is_set_off)):
                if not phrase.run and (link in v.PREPOSITIONS or link[0] == "`"):
                    phrase.narrow(*(name for name in sentence.words[end + 1 : verdict] if name[0] == "`"))
                yield StatedResult(phrase, verdict, is_loose=True)
            return
        is_verb = (word in v.FINITE or v.is_past(word)) and not _LINKS.issuperset(sentence.lowered[end:verdict])
        if is_verb or word in _ENDS_A_CLAUSE or v.is_negation(word):
            return


def _start_of_subject(sentence: Sentence, verb: int) -> int:
    """Of a subject that is not one of ours, as in "the change passes all tests"."""
    start = verb
    while (word := sentence.word(start - 1)) and (word in {"now", "still", "it"} or word not in v.BOUNDARIES):
        start -= 1
        if word in v.ARTICLES or word in v.SOME or word == "it":
            break
    return start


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
