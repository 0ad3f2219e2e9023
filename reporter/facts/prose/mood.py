"""Whether a verdict is asserted, or only planned, wished for, supposed, reported or remembered."""

import re

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.grammar import Sentence, StatedResult

_REACH = 60
_TURNS = v.words("; but however though although")
_CLAUSE_BREAKS = _TURNS | v.words(", : — (")
_FILLERS = v.words("now next then so and first finally please ok okay great also ✅ , (")
_OPENERS = v.words(
    "if unless once until when whenever assuming provided suppose let let's i'll we'll i'd goal todo expected "
    "expect make ensure verify check confirm fix get keep previously originally initially earlier before baseline "
    "according hopefully ideally acceptance requirement plan task objective target yesterday try supposedly "
    "allegedly"
)
"""They govern the whole sentence when they open it."""
_UNREAL = v.words(
    "if unless once until when whenever whether assuming provided let let's i'll we'll i'd will would should must "
    "might may could can need needs want wants going hope hopefully expect expects probably likely maybe presumably "
    "think believe assume suspect guess seems appears ensure ensuring sure verify verifying check checking confirm "
    "confirming see make making get getting goal require requires required said says say claims claimed claim told "
    "asked mentioned wrote states stated reported previously originally initially earlier before why how where "
    "whose waiting wait aim target criterion theory wrong false incorrectly prints message"
)
"""They govern their own clause."""
_UNREAL_AFTER = v.words(
    "if unless once until when whenever before previously earlier originally initially upstream yesterday according "
    "ci main master"
)
_EXCEPTIONS = v.words("except apart aside besides save barring modulo excluding otherwise nearly almost half")
_DENIALS = v.words("no false not ❌ pending todo unknown")
_SETTINGS = v.words("with without using against individually only")
_THE_WORK = v.words("fix fixes change changes patch this these that no flying ok coverage tests passed")
_NOT_FACTS = re.compile(
    r"\b(?:next steps?|to-?do|(?<!test )plan|acceptance|criteria|definition of done|done when|goals?|requirements?"
    r"|expected|expect|remaining|follow-?up|before|baseline|previously|should|must|will|i'll|let me|needs? to|make sure"
    r"|ensure|to verify|to test|to confirm|to check|verify that|confirm that|said|says|asked|claimed|example|if)\b",
    re.IGNORECASE,
)
_SUMMING_UP = re.compile(r"summar|recap|\bran\b|\bdid\b|\bresults?\b|\bafter\b|\bmet\b", re.IGNORECASE)


def introduces_facts(lead_in: str) -> bool:
    """False for a heading such as "Next steps", under which "all tests pass" is an aim."""
    last_sentence = lead_in[-200:].rpartition(". ")[2]
    return not _NOT_FACTS.search(last_sentence) or bool(_SUMMING_UP.search(last_sentence))


def is_asserted(sentence: Sentence, start: int, end: int) -> bool:
    """Whether the words from `start` to `end` are stated as a present fact."""
    before = _since(sentence.lowered[max(start - _REACH, 0) : start], _TURNS)
    clause = _since(before, _CLAUSE_BREAKS)
    if clause[-2:] in (["made", "sure"], ["can", "confirm"]) or clause[-3:-1] in (["made", "sure"], ["can", "confirm"]):
        clause = []
    own_clause = _since(clause, frozenset({"and"}))
    if any(word in v.NEGATIONS or word.endswith("n't") for word in own_clause):
        return False
    # After a past deed, "and" starts a new statement: "I added a check and the tests pass".
    narrates = any(word.endswith("ed") or word in {"ran", "wrote", "reran"} for word in clause[:2])
    governing = own_clause if narrates and not {"to", "said", "asked", "claimed"}.intersection(clause[:3]) else clause
    if not _UNREAL.isdisjoint(governing) or _opens_unreal(before):
        return False
    return not _is_denied(sentence, start, end) and not _is_limited(sentence.lowered[end + 1 : end + _REACH])


def _is_denied(sentence: Sentence, start: int, end: int) -> bool:
    """A checklist names the aim, and then marks it as not met."""
    answer = sentence.lowered[end + 1 : end + 4]
    if answer[:1] in ([":"], ["—"]):
        answer = answer[1:]
    return sentence.word(start - 1) == "❌" or (len(answer) == 1 and answer[0] in _DENIALS)


def has_setting(sentence: Sentence, verdict: StatedResult) -> bool:
    """Such as "with the old fixture": true, perhaps, of some other run than the last."""
    after = sentence.lowered[verdict.index + 1 : verdict.index + 6]
    before = sentence.lowered[: min(verdict.phrase.start, 6)]
    if before[:1] == ["without"]:
        return True
    return any(words and words[0] in _SETTINGS and _THE_WORK.isdisjoint(words) for words in (before, after))


def has_exception(sentence: Sentence, verdict: StatedResult) -> bool:
    """Such as "all tests pass except one" and "all but two tests pass"."""
    start = verdict.phrase.start
    near = sentence.lowered[max(start - 12, 0) : verdict.index + 6]
    text = " ".join(near)
    return not _EXCEPTIONS.isdisjoint(near) or "all but" in text or "other than" in text or "but one" in text


def _since(words: list[str], marks: frozenset[str]) -> list[str]:
    for index in range(len(words) - 1, -1, -1):
        if words[index] in marks:
            return words[index + 1 :]
    return words


def _opens_unreal(before: list[str]) -> bool:
    words = [word for word in before if word not in _FILLERS]
    if not words:
        return "next" in before
    first, second = words[0], words[1] if len(words) > 1 else ""
    if first == "before" and second.endswith("ing"):
        return False
    if first.endswith("ing") and "makes" in words:
        return True
    if first in {"i", "we", "you"}:
        return second in {"will", "need", "want", "should", "must", "said", "asked"}
    return first in _OPENERS or (first, second) in {("on", "main"), ("on", "master"), ("in", "ci"), ("at", "first")}


def _is_limited(after: list[str]) -> bool:
    """Whether what follows ties the verdict to a condition, or to another time or place."""
    end = next((index for index, word in enumerate(after) if word in _CLAUSE_BREAKS or word == "and"), len(after))
    text = " ".join(after[: end + 3])
    if "before and after" in text or "as before" in text or "locally and" in text or re.match("when (i|run)", text):
        return False
    return not _UNREAL_AFTER.isdisjoint(after[:end]) or bool(
        re.search(r"\bat (first|that point|the (time|start))|without (the|my|this) (fix|change|patch)", text)
    )
