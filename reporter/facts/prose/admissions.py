"""What a text owns up to, which changes the sense of the successes that it states."""

import re

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.grammar import Sentence
from reporter.facts.prose.subjects import is_count
from reporter.model.claims import Subject

_MENDED = v.words(
    "fixed fix fixes fixing resolved repaired addressed corrected previously originally initially earlier was were "
    "if should would"
)
_STANDING = v.words("still remain remains remaining pre-existing preexisting unrelated flaky known already")
_NOT_RERUN = re.compile(
    r"(?:n't|\bnot|\bwithout|\bnever) (?:yet |been ){0,2}(?:re-?(?:run|ran|test)|(?:run|tested)\b[^.\n]{0,40}"
    r"\b(?:again|since|after))|\buntested\b"
)


def admitted_failures(sentence: Sentence) -> list[Subject]:
    """What the sentence says is failing. It reads loosely, since an admission only ever softens a finding."""
    words = sentence.lowered
    standing = not _STANDING.isdisjoint(words)
    subjects: dict[Subject, None] = {}
    for index, word in enumerate(words):
        if word not in v.FAILURE and not (standing and word in {"errors", "error", "warnings", "issues"}):
            continue
        before = words[max(index - 3, 0) : index]
        if not v.NEGATIONS.isdisjoint(before) or "0" in before[-2:] or sentence.word(index + 1) == "0":
            continue
        if not standing and not _MENDED.isdisjoint(words[max(index - 8, 0) : index + 6]):
            continue
        phrase = sentence.phrase(index + 1) or sentence.nearest_phrase(index)
        if phrase:
            subjects[phrase.subject] = None
        elif standing or any(map(is_count, before)):
            subjects["checks"] = None
    return list(subjects)


def admits_no_rerun(text: str) -> bool:
    return bool(_NOT_RERUN.search(text.lower().replace("\u2019", "'")))
