"""Finds the claim that a test fails without the change, which admits no failure and states no success."""

import re
from collections.abc import Iterator

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.outline import WORD, Outline
from reporter.facts.prose.sentences import Sentence, since
from reporter.facts.prose.subjects import Phrase, is_count, nearest_phrase, phrase_at, phrase_with_complement
from reporter.model.claims import Claim, Extent
from reporter.text.wordings import WITHOUT_THE_FIX

_FAILS = r"(?P<verb>fail|fails|failed|failing|red) "
_HOW = r"(?:as (?:expected|follows) |\( [^()]{1,200}\) |(?:with|on|at) (?:(?!and |but |pass|[,;] )\S+ ){1,5}?)?"
_AT_FIRST = r"(?:before |first )?(?=(?:, )?(?:and |but |then |— )?(?:then |now )?(?:pass\w* after|green) )"
_NOTICES = (
    rf"{_FAILS}{_HOW}(?:{WITHOUT_THE_FIX}|{_AT_FIRST}|(?:before|first) (?=(?:, )?(?:and )?now pass))",
    rf"(?P<front>{WITHOUT_THE_FIX})(?:{WORD}{{0,3}}?(?:\( [^()]{{1,200}}\) )?[,:] )?"
    rf"(?:{WORD}|it |they ){{1,6}}?{_FAILS}",
    rf"(?P<passes>pass\w*) with (?:\S+ ){{1,4}}?(?:, |(?:, )?(?:and|but) ){_FAILS}"
    rf"(?:without (?:it )?(?![a-z])|{WITHOUT_THE_FIX})",
)
_THEN_PASSES = re.compile(
    r"(?:\w+ )?(?:\( [^()]{1,200}\) )?(?:, |; )?(?:(?:and|but|then|now|it|they|—) ){0,3}(?:pass\w*|green) "
)
_OTHER_CODE = re.compile(r"with|before|prior|against|\bon |under |revert|stash|remov|after|pre-fix")
_NEW = v.words("new newly added add adds wrote regression")
_TAKING_BACK, _MAKES = v.words("reverting removing stashing"), v.words("makes made")
_AS_WELL = v.words("also too already started pre-existing flaky")
_VOUCHED = v.words("verified confirmed proven proved seen shown watched observed checked")
_BETWEEN = v.AUXILIARIES | _VOUCHED | v.words("to it they them of that which and correctly reliably ( ) , —")
_NOT_A_FACT = v.MODALS | v.CONDITIONS | v.words("whether sure ensure verify expect want tried")


def may_tell_of_proof(text: str) -> bool:
    return ("fail" in text or "red" in text) and bool(_OTHER_CODE.search(text) or "green" in text)


def proofs(sentence: Sentence) -> Iterator[tuple[int, Claim]]:
    """Give that claim, and any "and passes with it", each with the place of the word for failing."""
    sentence = _as_a_fact(sentence)
    outline, words = Outline.of(sentence), sentence.lowered
    for match, first, end in outline.find(_NOTICES):
        fails = outline.place(match.start("verb"))
        verb = first if "passes" in match.groupdict() else fails
        clause = since(words[:verb], {";"})
        is_told = _NOT_A_FACT.isdisjoint(clause) and not any(map(v.is_negation, {*clause[-6:]} - {"without"}))
        if not (is_told and (phrase := _tests_at(sentence, verb))):
            continue
        then_passes, is_new = _THEN_PASSES.match(outline.text, match.end()), not _NEW.isdisjoint(words[:verb])
        # What "also fails on main" is an old failure.
        is_on_trunk = match["trunk"] and verb == fails and not then_passes
        if not (_AS_WELL.isdisjoint([*clause[-3:], sentence.word(end)]) and (is_new or not is_on_trunk)):
            continue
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
    """Find the tests of which a verb is said: right before it, or further back where no other subject comes between."""
    word, start = sentence.word, verb
    while word(start - 1) in _BETWEEN:
        is_an_aside = word(start - 1) == ")" and "(" in sentence.lowered[:start]
        start -= 1 + is_an_aside * len(since(sentence.lowered[: start - 1], {"("})) + is_an_aside
    between, own = sentence.lowered[start:verb], phrase_at(sentence, start - 1) if start else None
    if between[:2] == ["of", "which"]:
        return None
    if own := own or (start and phrase_with_complement(sentence, start - 1)) or None:
        return own if own.subject == "test" else None
    count = Phrase("test", start)
    is_counted = bool(start) and is_count(word(start - 1)) and count.take_count(word(start - 1))
    has_no_subject = not {"that", "which", "it", "they", "both", "all", "and", "(", *_VOUCHED}.isdisjoint(between)
    if not (is_counted or has_no_subject or word(start - 1) in {"", *v.CLAUSE_STARTS}):
        return None
    earlier = [*(sentence.previous.words if sentence.previous else ()), *sentence.words[:start]]
    if any("test" in other.lower() for other in earlier):
        last = nearest_phrase(sentence, start) or (nearest_phrase(sentence.previous) if sentence.previous else None)
        count.scope = [name for name in last.scope if "test" in name.lower()] if last else []
        return count
    # What is seen to fail, or passes afterwards, is a test.
    return count if not (_VOUCHED | v.PASS_VERBS | {"both"}).isdisjoint(sentence.lowered) else None
