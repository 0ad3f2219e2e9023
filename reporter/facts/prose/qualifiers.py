"""The words around a verdict that make it claim less."""

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.grammar import StatedResult
from reporter.facts.prose.sentences import Sentence

_EXCEPTIONS = v.words(
    "except apart aside besides save bar barring modulo excluding otherwise nearly almost half ignoring"
)
_SETTINGS = v.words("for with without using against individually only in under")
_PARTS = v.words("file files module modules package packages crate crates folder directory component components")
_ANOTHER_RUN = v.words(
    "individually only isolation alone skipped disabled excluded deselected mocked stubbed reverted old previous "
    "sandbox docker container"
)


def setting_of(sentence: Sentence, verdict: StatedResult) -> list[str]:
    """Such as "with the old fixture" or "with `-p no:cache`": true, perhaps, of some other run than the last."""
    after = sentence.lowered[verdict.index + 1 : verdict.index + 7]
    before = sentence.lowered[: min(verdict.phrase.start, 7)]
    near = (word for words in (before, after) if words and words[0] in _SETTINGS for word in words)
    return [word for word in near if word in _ANOTHER_RUN or word.startswith("`-") or "=" in word]


def part_named_after(sentence: Sentence, verdict: StatedResult) -> list[str]:
    """The words of "for the cart module" or "on the files I changed", which narrow the subject."""
    start = verdict.index + 1
    if sentence.word(start) not in {"for", "in", "on", "across"}:
        return []
    ends = (at for at in range(start + 1, start + 7) if not sentence.word(at) or sentence.word(at) in v.BOUNDARIES)
    words = sentence.words[start + 1 : next(ends, start + 1)]
    names_a_part = any(word.lower() in _PARTS or "/" in word for word in words) and v.EVERY.isdisjoint(words)
    return [word for word in words if word.lower() not in v.ARTICLES] if names_a_part else []


def has_exception(sentence: Sentence, verdict: StatedResult) -> bool:
    """Such as "all tests pass except one" and "all but two tests pass"."""
    near = sentence.lowered[max(verdict.phrase.start - 12, 0) : verdict.index + 6]
    text = " ".join(near)
    but, following = sentence.word(verdict.index + 1), sentence.word(verdict.index + 2)
    if (but, following) == (",", "or"):
        return True
    if but == "but" and (following == "for" or sentence.word(verdict.index + 3) in {"", ",", "(", "which"}):
        return True
    return not _EXCEPTIONS.isdisjoint(near) or any(idiom in text for idiom in ("all but", "other than", "but one"))
