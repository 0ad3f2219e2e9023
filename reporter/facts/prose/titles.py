"""What a heading, a lead-in or a label makes of the text below it."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.sentences import since, split_words, until

Voice = Literal["own", "reported", "unasserted"]
"""`reported`: it is stated as a fact, of a run that someone else made."""
Showing = Literal["said", "implied"]
"""A pass is `said` by "Verified with", and only `implied` by a title such as "Tests"."""

SOMEONE_ELSE = re.compile(
    r"(?<![\w:/.])(?:ci|github|gitlab|jenkins|buildkite|pipeline|workflow|upstream|sub-?agents?|agents?|reviewer|you|your"
    r"|according|pr checks|(?:on|in) (?:the )?(?:pr|pull request))\b"
)
NAMES = re.compile(r"`(?!origin/)[\w-]*+[ /.:][^`]{0,400}+`")
"""The words within a command or a path, as in `agent/workflow.test.ts`, say nothing of who speaks."""
AIMS = re.compile(r"\b(?:goals?|aim|objective|conditions?|prerequisites?|rules?|requirements?|criteri(?:a|on))\b")
NOT_FACTS = re.compile(
    r"\b(?:next(?: steps?)?|to[- ]?do|(?<!test )plan|acceptance|definition of done|done (?:when|means)"
    r"|target|requir\w+|expect(?:ed|s)?|(?:remaining|left)(?=\W*$| (?:work|steps|to))"
    r"|follow-?ups?|before(?! (?:the )?(?:commit|push))|baseline|previously"
    r"|should|must|will|would|i'll|let me|needs?|make sure|ensures?"
    r"|to (?:verify|test|confirm|check)|(?:verify|confirm|check)s? that|said|says|wrote|reads|prints|asked"
    r"|claim(?:s|ed)|example|scenario|ideal|desired|template|suggested"
    r"|if|when|unless|until|once|how .{1,30} works?|policy)\b|" + AIMS.pattern,
    re.IGNORECASE,
)
_SUMMING_UP = re.compile(
    r"summar|recap|\bran\b|\bdid\b|(?<!expected )\bresults?\b|\bmet\b|as expected"
    r"|implemented|completed|finished|verified|\bchanges (?:made|are)|what changed|(?:is|are|all) done"
)
_ADJUNCTS = v.words("with by via using running locally here too again under on before after it this : — ( ,")
VOUCHING = v.SUCCESS - {"ok", "happy"} | v.words("verified re-verified validated tested checked")
TOPICS = v.words("verification validation tests test testing checks results")
_IN_A_TITLE = v.words("i also run ran done performed completed local final current state status output focused and")
_OURS = TOPICS | _IN_A_TITLE | v.AUXILIARIES | v.words("✅ everything the following these full")
_DOUBTS = v.words("error errors blocked pending aborted optional todo except but once only")
_AMISS = v.FAILURE | v.MODALS | v.CONDITIONS | _DOUBTS


@lru_cache(maxsize=256)  # A title is asked about for each passage below it.
def voice_under(label: str) -> Voice:
    """What a heading or a lead-in makes of the text below it: under "Next steps", "all tests pass" is an aim."""
    last = re.split(r"\. |; | and |, ", NAMES.sub("`", label[-200:].lower()))[-1]
    if NOT_FACTS.search(last) and not _SUMMING_UP.search(last):
        return "unasserted"
    return "reported" if SOMEONE_ELSE.search(last) and not re.search("you|change|local", last) else "own"


@lru_cache(maxsize=64)
def shown_under(label: str) -> Showing | None:
    """Tell what a heading or a lead-in shows of the checks below it."""
    words = since(split_words(label[-200:].lower().rpartition(". ")[2].rstrip(":*_ ")), {";", "—"})
    return shown_by(words) if voice_under(label) == "own" else None


def shown_by(label: list[str]) -> Showing | None:
    """The last word before any adjunct decides, as in "Validation passed under Node 24"."""
    if is_amiss(label) or not {"be", "to", "get"}.isdisjoint(label):
        return None
    parts = (since(label[:-1], {",", ":"}) + label[-1:], label)
    for *subject, last in filter(None, (until(part, _ADJUNCTS) for part in parts)):
        is_ours = _OURS.issuperset(subject) or (subject[-1] in TOPICS and last != "pass")
        if last in VOUCHING and is_ours and (subject or last not in {"pass", "clean"}):
            return "said"
        if last in VOUCHING - {"pass", "clean", "green"}:
            return "implied"
        if {*subject, last} <= TOPICS | _IN_A_TITLE and TOPICS & {*subject, last} and subject[:1] != ["run"]:
            return "implied"
    return None


def is_amiss(words: list[str]) -> bool:
    return any(
        (word in _AMISS and before != "0") or v.is_negation(word) or (word == "skipped" and not before.isdigit())
        for before, word in pairwise(["", *words])
    )
