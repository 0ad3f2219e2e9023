"""Whether a clause is asserted: as a fact, now, and in the writer's own voice.

The words that can embed a clause are countless ("asks that", "runs after", "a branch where"), and those that leave it
standing on its own are few. So only the few are listed, and a clause that follows any other word is not asserted.
"""

import re

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.sentences import Sentence, since, until
from reporter.facts.prose.titles import AIMS, NAMES, NOT_FACTS, SOMEONE_ELSE, Voice, voice_under

_REACH = 60
_FRESH_STARTS = v.words("; but however though although yet whereas")
_PAUSES = v.words(", ( ) ✅")
_COORDINATORS = v.words("and so plus because since as while hence thus")
_ADVERBS = v.words("now also then finally still again locally indeed currently yes ok okay great perfect done news")
_FACTIVES = v.words(
    "confirmed verified validated checked ensured confirms shows showed shown reports reported note saw found "
    "got gotten made left have has i've we've gives gave yields yielded returned"
)
"""Verbs that vouch for the clause after them."""
_ABSOLUTES = v.words("with leaving")
_CONDITIONS = v.CONDITIONS | v.words("once whenever whether where assuming provided suppose")
_EMBEDDERS = re.compile(
    r"(?:verif(?:y|ies|ying)|(?:ensur|requir|assum|hop|believ)(?:e|es|ing)|(?:confirm|expect|think|want|need)(?:s|ing)?"
    r"|sure|see|tell|know|sa(?:y|ys|id)|claim(?:s|ed)|ask(?:s|ed)|told)$"
)
_DONE = v.words("fixed resolved gone addressed")
_NOT_NOW = v.EARLIER | v.words("before yesterday prior baseline formerly")
_HEDGES = v.words("hopefully ideally presumably probably supposedly allegedly apparently theory maybe normally usually")
_OTHER_CODE = re.compile(
    r"\b(?:on|in|against) (?:the |a )?(?:clean )?`?(?:origin/)?(?:main|master|base|old|previous|parent)\b"
    r"|\bwithout (?:the|my|this|these) (?:fix|change|patch)|\bat (?:first|that point|the (?:time|start|outset))"
    r"|\blast (?:week|time|night)|\bago\b"
)
_THIS_RUN = re.compile(
    r"\w+ (?:locally |here )?when (?:i )?(?:re-?)?r[au]n\b"
    r"|\w+ed (?:locally |here )?before (?:\w+ing|the commit|i (?:committed|pushed|opened))"
)
_DENIALS = v.words("no false not ❌ pending todo unknown unverified tbd")


def voice_of(sentence: Sentence, start: int, end: int) -> Voice:
    """Of the clause that has its subject at `start` and its verdict at `end`."""
    words = sentence.lowered
    if _is_denied(sentence, start, end) or _is_over(words[start : end + 1]) or _is_superseded(sentence, end):
        return "unasserted"
    before = since(words[max(start - _REACH, 0) : start], _FRESH_STARTS)
    voices: set[Voice] = {_by_what_precedes(before), _by_what_follows(words[end], words[end + 1 : end + _REACH])}
    if ":" in before:  # A label reaches over all that follows: "Goal: lint is clean and the tests pass".
        label = before[: -len(since(before, {":"})) - 1]
        voices.add(voice_under(" ".join(since(label, v.LABEL_ENDS))))
    if "ci" in words[start:end] and sentence.word(end + 1) != "locally":
        voices.add("reported")
    return weakest(voices)


def weakest(voices: set[Voice]) -> Voice:
    return "unasserted" if "unasserted" in voices else "reported" if "reported" in voices else "own"


def _by_what_precedes(before: list[str]) -> Voice:
    while before and before[-1] in _ADVERBS:
        before = before[:-1]
    if not before:
        return "own"
    *host, link = before
    if link in v.LABEL_ENDS:
        label = voice_under(" ".join(since(host, v.LABEL_ENDS)))
        return _beside(host, set_off=True) if label == "own" else label
    if link in _PAUSES or link in _COORDINATORS:
        purpose = link == "so" and host and host[-1] not in _PAUSES | v.LABEL_ENDS and not v.narrates(host)
        return "unasserted" if purpose else _beside(host, set_off=link != "and" or host[-1:] == [","])
    if link in _ABSOLUTES:
        return _beside(host, set_off=False) if _is_a_state(since(host, _PAUSES | v.LABEL_ENDS)) else "unasserted"
    if (verb := _factive(before)) is not None:
        return _vouched_for(before[:verb])
    opening = since(before, _PAUSES | v.LABEL_ENDS | {"and"})
    is_adverbial = opening[0] in {"after", "with", "following"} or opening in (["this", "time"], ["on", "rerun"])
    plain = v.FINITE.isdisjoint(opening) and _CONDITIONS.isdisjoint(opening) and link not in {"that", "after"}
    return _beside(before, set_off=True) if is_adverbial and plain else "unasserted"


def _factive(before: list[str]) -> int | None:
    """The place of the verb in "I confirmed that", "made sure" or "can confirm"."""
    end = len(before) - (before[-1] == "that")
    end -= end > 1 and before[end - 1] in _ADVERBS
    if before[max(end - 2, 0) : end] in (["made", "sure"], ["can", "confirm"], ["resulting", "in"]):
        return end - 2
    if before[max(end - 2, 0) : end] in (["which", "means"], ["that", "means"], ["this", "means"]):
        return end - 1
    if before[max(end - 2, 0) : end] == ["to", "report"] and {"happy", "glad", "pleased"} & {*before[: end - 2]}:
        return 0
    return end - 1 if end and before[end - 1] in _FACTIVES else None


def _vouched_for(before: list[str]) -> Voice:
    """By the verb's own clause, which must itself be a plain fact."""
    clause = since(before, _PAUSES | v.LABEL_ENDS | {"and"})
    if any(map(v.is_negation, clause)) or not (v.MODALS | _CONDITIONS | _NOT_NOW | {"to"}).isdisjoint(clause):
        return "unasserted"
    if SOMEONE_ELSE.search(NAMES.sub("`", " ".join(clause))):
        return "reported"
    ours = not clause or not v.OUR_WITNESSES.isdisjoint(clause) or clause[-1][0] == "`" or clause[-1] in v.TOOLS
    return _beside(before, set_off=True) if ours else "unasserted"


def _beside(host: list[str], *, set_off: bool) -> Voice:
    """A clause is joined to the words before it. Does something in those reach over it?"""
    words = [word for word in since(host, v.LABEL_ENDS) if word not in _ADVERBS]
    opening = until(words[1:] if words[:1] == ["("] else words, _PAUSES)
    if not opening:
        return "unasserted" if "next" in host[:1] else "own"
    if voice := _by_opening(opening):
        return voice
    if AIMS.fullmatch(opening[-1]) and not v.narrates(opening):
        return "unasserted"
    marks = [at for at, word in enumerate(words) if word in _CONDITIONS | {"after", "that"} or _EMBEDDERS.match(word)]
    for at in marks:
        main, embedded = words[:at], words[at + 1 :]
        if at == 0 or words[at] == "that" == words[0] or _factive(words[: at + 1]) is not None:
            continue
        # It goes with a like clause ("when lint is clean and the tests pass"), or with a rule that nothing has closed.
        alike = not v.SUCCESS.isdisjoint(embedded) and words[at] != "after"
        is_verb = bool(_EMBEDDERS.match(words[at]))
        if alike or (not set_off and embedded and (is_verb or not (v.narrates(main) or embedded[-1] in _DONE))):
            return "unasserted"
    last = since(words, _PAUSES) or since(words[:-1], _PAUSES)
    return "reported" if "ci" in last and not v.SUCCESS.isdisjoint(last) else "own"


def _by_opening(opening: list[str]) -> Voice | None:
    """What opens a sentence governs all of it: "If…", "Yesterday…", "Run…"."""
    first, second, text = opening[0], "".join(opening[1:2]), " ".join(opening)
    if first in _CONDITIONS | {"after"}:
        happened = v.narrates(opening) and first != "if" and v.FINITE.isdisjoint(opening)
        return None if happened or (first == "after" and (v.FINITE | {"you"}).isdisjoint(opening)) else "unasserted"
    if first in v.IMPERATIVES and second and not (second in v.FINITE | v.SUCCESS or v.narrates(opening[:3])):
        return None if first == "fix" and second in {"for", "in", "complete"} else "unasserted"
    if first in _NOT_NOW:
        return None if first == "before" and second.endswith("ing") else "unasserted"
    if first in {"next", "let", "let's"} or not _HEDGES.isdisjoint(opening[:2]) or _OTHER_CODE.match(text):
        return None if "commit" in opening else "unasserted"
    return "reported" if first in {"according", "per", "in", "on"} and SOMEONE_ELSE.search(text) else None


def _by_what_follows(verdict: str, after: list[str]) -> Voice:
    """Whether the rest of the clause ties it to a condition, or to another time, place or witness."""
    if after[:1] in ([","], ["("]) and not (_CONDITIONS | _HEDGES | {"according", "per"}).isdisjoint(after[1:2]):
        after = after[1:]
    rest = until(after, _FRESH_STARTS | _PAUSES | v.LABEL_ENDS | _COORDINATORS)
    text = NAMES.sub("`", " ".join(rest))
    is_also_now = " ".join(after[len(rest) :][:2]) in ("and after", "and locally", "and here")
    if is_also_now or _THIS_RUN.match(f"{verdict} {text}"):
        return "own"
    if rest[:1] == ["once"] and v.narrates(rest) and v.FINITE.isdisjoint(rest):
        return "own"
    if not (_CONDITIONS | _NOT_NOW | _HEDGES).isdisjoint(rest) or _OTHER_CODE.search(text):
        return "unasserted"
    if rest[:1] == ["after"] and not {"is", "are", "has", "have", "you"}.isdisjoint(rest):
        return "unasserted"
    if rest and not (v.FINITE | v.MODALS).isdisjoint(rest[:1]):
        return "unasserted"  # The clause is a subject: "all tests passing is the aim".
    return "reported" if SOMEONE_ELSE.search(text) and not re.search(r"\byour? (?!machine|side|end)", text) else "own"


def _is_a_state(host: list[str]) -> bool:
    """ "It is merged with all tests passing" says that they pass, and "merge only with all tests passing" does not."""
    if not (v.MODALS | _CONDITIONS | {"only"}).isdisjoint(host) or any(map(_EMBEDDERS.match, host)):
        return False
    is_aim = bool(NOT_FACTS.search(" ".join(host)))
    return not is_aim and (len(host) <= 2 or v.narrates(host) or not v.FINITE.isdisjoint(host))


def _is_over(clause: list[str]) -> bool:
    """ "They were passing" and "had passed" are of a time that has ended."""
    return "had" in clause[:-1] or (clause[-1] == "passing" and not {"was", "were"}.isdisjoint(clause[-3:]))


def _is_superseded(sentence: Sentence, end: int) -> bool:
    """In "83 pass → 95 pass", the first count is of the code before."""
    old, arrow, new, verdict = (sentence.word(end + offset) for offset in (-1, 1, 2, 3))
    return old.isdigit() and arrow == "—" and new.isdigit() and verdict == sentence.word(end)


def _is_denied(sentence: Sentence, start: int, end: int) -> bool:
    """A checklist names the aim, and then marks it as not met."""
    answer = sentence.lowered[end + 1 : end + 5]
    marked = answer[:1] in ([":"], ["—"], ["("]) and len(answer) > 1 and answer[1] in _DENIALS
    denied = marked and (len(answer) == 2 or answer[2] in {"yet", "met", "done", ")", ",", "—"})
    return denied or "❌" in (sentence.word(start - 1), *answer[:1])
