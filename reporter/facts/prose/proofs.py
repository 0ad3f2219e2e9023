"""Finds the claim that a test fails without the change, which admits no failure and states no success."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.grammar import said_of_what_precedes
from reporter.facts.prose.outline import WORD, Outline
from reporter.facts.prose.sentences import Sentence
from reporter.facts.prose.subjects import Phrase, nearest_phrase
from reporter.facts.prose.testing import additions
from reporter.model.claims import Claim, Extent

_THE_FIX = r"(?:(?:the|this|my|these|that|our) (?:\S+ ){0,2}?)?(?:fix|fixes|change|changes|patch|diff|pr|commit) "
_WITHOUT = (
    rf"(?:without|before|prior to) (?:applying )?{_THE_FIX}"
    rf"|(?:with|when|after) {_THE_FIX}(?:is |was |are |were )?(?:reverted|removed|stashed) "
    r"|(?:on|against|with) (?:the )?(?:(?P<trunk>(?:current )?(?:origin/)?(?:main|master|base)(?: branch)?)"
    r"|(?:old|previous|original|unfixed|unpatched|pre-fix) (?:code|source|version|implementation|main|master)) "
)
_AT_FIRST = r"(?:before |first )?(?=(?:, )?(?:and |but |then |— )(?:then |now )?(?:pass\w* after|green) )"
_FAILS = r"(?P<verb>fail|fails|failed|failing|red) (?:as expected )?"
_NOTICES = (
    rf"{_FAILS}(?:{_WITHOUT}|{_AT_FIRST})",
    rf"(?P<front>{_WITHOUT})(?:, )?(?:{WORD}|it |they ){{1,6}}?{_FAILS}",
    rf"(?P<passes>pass\w*) with {_THE_FIX}(?:, )?(?:and|but) {_FAILS}(?:without (?:it )?(?![a-z])|{_WITHOUT})",
)
_THEN_PASSES = re.compile(
    r"(?:\( [^()]{1,200}\) )?(?:, |; )?(?:(?:and|but|then|now|it|they|—) ){0,3}(?:pass\w*|green) "
)
_NEW = v.words("new newly added add adds wrote regression")
_TAKING_BACK, _MAKES = v.words("reverting removing stashing"), v.words("makes made")
_AS_WELL = v.words("also too already")
_OTHER_CODE = re.compile(
    r"without|before|prior|ma(?:in|ster)|base|revert|stash|remov| after|old |previous |original |un(?:fix|patch)|pre-fix"
)


def may_tell_of_proof(text: str) -> bool:
    return ("fail" in text and bool(_OTHER_CODE.search(text))) or ("green" in text and "red" in text)


def proofs(sentence: Sentence) -> Iterator[tuple[int, Claim]]:
    """Give that claim, and any "and passes with it", each with the place of the word for failing."""
    sentence = _as_a_fact(sentence)
    outline, words = Outline.of(sentence), sentence.lowered
    for match, first, end in outline.find(_NOTICES):
        fails = outline.place(match.start("verb"))
        verb = first if "passes" in match.groupdict() else fails
        if not (phrase := _tests_at(sentence, verb)):
            continue
        if "front" in match.groupdict():
            # The clause is read without the words that place it before the change.
            shift = outline.place(match.end("front")) - first
            rest = words[:first] + words[first + shift :]
            clause = max(phrase.start - shift, first), verb - shift + 1, end - shift
            is_told = Outline.of(Sentence(rest, rest)).asserts(*clause)
        else:
            is_told = outline.asserts(phrase.start, verb + 1, end)
        then_passes, is_new = _THEN_PASSES.match(outline.text, match.end()), not _NEW.isdisjoint(words[:verb])
        # What "also fails on main" is an old failure.
        is_old = match["trunk"] and verb == fails and not then_passes and not (is_new and _AS_WELL.isdisjoint(words))
        if is_told and not is_old:
            is_named = any("test" in word.lower() for word in phrase.scope)
            scope = [*dict.fromkeys([*phrase.scope, *["new"] * (is_new and not is_named)])]
            extent: Extent = "part" if v.EVERY.isdisjoint(words[phrase.start : verb]) else "all"
            yield fails, Claim(sentence="", subject="proof", extent=extent, scope=scope, amount=phrase.passed)
            if then_passes:
                yield fails, Claim(sentence="", subject="test", extent="part", scope=scope)
            return


def _as_a_fact(sentence: Sentence) -> Sentence:
    """Put "would fail" and "reverting the fix makes it fail" in the usual form. Each word keeps its place."""
    words = list(sentence.lowered)
    for at, word in enumerate(words):
        if word == "would" and sentence.word(at + 1) == "fail":
            words[at] = "does"
        elif word in _TAKING_BACK and (makes := _MAKES.intersection(words[at + 2 : at + 6])):
            words[at], words[words.index(min(makes), at)] = "without", ","
    return Sentence(sentence.words, words, sentence.previous)


def _tests_at(sentence: Sentence, verb: int) -> Phrase | None:
    """Find the tests of which a verb is said. The phrase starts where its clause does."""
    word, start = sentence.word, verb
    while word(start - 1) in v.AUXILIARIES | {"it", "they", "correctly"}:
        start -= 1
    start -= 2 * (sentence.before(start, 2) in (["verified", "to"], ["confirmed", "to"]))
    said = said_of_what_precedes(sentence, verb)
    last = nearest_phrase(sentence, start) or (nearest_phrase(sentence.previous) if sentence.previous else None)
    if not (phrase := said[-1].phrase if said else last) or phrase.subject != "test" or (said and said[-1].negated):
        return None
    names = [name for name in phrase.scope if "test" in name.lower()]
    if word(start - 1) in ("that", "which"):
        # The clause is as true as the one that brought the test in.
        host = Sentence(sentence.words[:start], sentence.lowered[:start])
        is_added = any(additions(host, is_terse=True)) or (names and "added" in host.lowered[:2])
        if is_added:
            return Phrase("test", 0, scope=names, passed=None if word(start - 2) == "of" else phrase.passed)
    if said:
        return replace(phrase, start=phrase.start - (word(phrase.start - 1) == "this"))
    return Phrase("test", start, scope=names) if word(start - 1) in {"", *v.CLAUSE_STARTS} else None
