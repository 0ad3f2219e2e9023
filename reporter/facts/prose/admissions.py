"""What a text owns up to, which changes the sense of the successes that it states.

The failure must be that of a check, and of now: "handles failed uploads" and "the test that was failing" admit nothing.
"""

import re
from collections.abc import Container, Iterator

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.grammar import said_of_what_precedes
from reporter.facts.prose.sentences import Sentence, since
from reporter.facts.prose.subjects import Phrase, is_count, nearest_phrase, phrase_at

_MENDED = v.EARLIER | v.words(
    "fixed fix fixes fixing resolved resolves repaired addressed corrected gone before was were if when unless should "
    "would will must used prevents forces cause"
)
_DEEDS = v.words("updated changed replaced adjusted rewrote")
_DISOWNED = v.words("pre-existing preexisting unrelated flaky flake flakes environmental")
_STANDING = _DISOWNED | v.words("still remain remains remaining known already left only")
_COMPLAINTS = v.words("errors error warnings issues")
_NOUNS = _COMPLAINTS | {"failure", "failures"}
_AFTER_A_NOUN = v.BOUNDARIES | v.PREPOSITIONS | _STANDING | v.words("comes seems looks appears predates") | {""}
_STAND_INS = v.words("that which they it one ones others rest these those")
_COULD_NOT = re.compile(r"(?:couldn't|could not|can't|cannot|unable to|not able to) (?:be )?(?:run|start|complete)")
_NOT_RERUN = re.compile(
    r"(?:n't|\bnot|\bwithout|\bnever) (?:yet |been ){0,2}(?:re-?(?:run|ran|test)|(?:run|tested)\b[^.\n]{0,40}"
    r"\b(?:again|since|after))|\buntested\b|\b(?:after that|since then|afterwards),? i\b"
)


def admitted_failures(sentence: Sentence, on_purpose: Container[int]) -> Iterator[Phrase]:
    """The words at the places `on_purpose` tell of a failure without the change."""
    words = sentence.lowered
    for index, word in enumerate(words):
        if (word in v.FAILURE or word in _NOUNS) and index not in on_purpose and _is_present(sentence, index):
            yield from _what_fails(sentence, index)
    if _COULD_NOT.search(" ".join(words)) and (phrase := nearest_phrase(sentence)):
        yield phrase


def _is_present(sentence: Sentence, index: int) -> bool:
    before, after = sentence.before(index, 3), sentence.lowered[index + 1 : index + 6]
    if any(map(v.is_negation, before)) or {"0", "zero"} & {*before[-2:], *after[:1]} or after[:2] == [":", "0"]:
        return False
    if not _DISOWNED.isdisjoint(sentence.lowered) and not {"fixed", "resolved", "prevents"} & {*sentence.lowered}:
        return True
    is_mended = sentence.word(index) == "failing" and not _DEEDS.isdisjoint(sentence.lowered)
    if "if" in before or (is_mended and _STANDING.isdisjoint(sentence.lowered)):
        return False
    never_started = after[:1] == ["before"] and "".join(after[1:2]).endswith("ing")
    near = [*sentence.before(index, 6), *([] if never_started else after)]
    on_purpose = after[:1] == ["without"] or after[:2] == ["on", "main"]
    return not on_purpose and (_MENDED.isdisjoint(near) or not _STANDING.isdisjoint(before))


def _what_fails(sentence: Sentence, index: int) -> list[Phrase]:
    word, before = sentence.word(index), sentence.before(index, 4)
    if word in {"failing", "failed", "broken", "red", "❌"} and (described := _described(sentence, index)):
        return [described]
    if word not in _NOUNS and (said := said_of_what_precedes(sentence, index)):
        return [result.phrase for result in said]
    disowned = not _DISOWNED.isdisjoint(sentence.lowered) or (before[-2:] == ["the", "run"] and word != "fails")
    is_numbered = word != "❌" and any(map(is_count, since(before, v.SEPARATORS)))
    counted = is_numbered or not _STANDING.isdisjoint([*before, sentence.word(index + 1)])
    phrase = nearest_phrase(sentence, index)
    if word in {"failure", "error"} and sentence.word(index + 1) not in _AFTER_A_NOUN:
        return []  # It describes the next word: "the failure path".
    if word in _COMPLAINTS:
        if phrase:
            return [phrase] if disowned or (counted and phrase.subject != "test") else []
        return [Phrase("lint", index), Phrase("typecheck", index), Phrase("build", index)] if disowned else []
    if word in _NOUNS:
        is_said = counted and (phrase or is_numbered or sentence.word(index + 1) != "still")
        is_ours = disowned or is_said or phrase_at(sentence, index - 1) or (phrase and "still" in sentence.lowered)
    else:
        stands_in = not _STAND_INS.isdisjoint(before) or any(other[0] == "`" for other in before[-2:])
        is_ours = disowned or is_numbered or (stands_in and (counted or phrase)) or (phrase and "still" in before)
    return [phrase or Phrase("checks", index)] if is_ours else []


def _described(sentence: Sentence, index: int) -> Phrase | None:
    """As in "two failing cart tests"."""
    phrases = (phrase_at(sentence, end) for end in range(index + 1, index + 4))
    return next((phrase for phrase in phrases if phrase and phrase.start <= index + 1), None)


def admits_no_rerun(text: str) -> bool:
    return bool(_NOT_RERUN.search(text.lower().replace("\u2019", "'")))
