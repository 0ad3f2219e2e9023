"""What a verdict is said of where the noun is left out, as in "40 passed" and "they pass"."""

from dataclasses import replace

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.lists import nearest_list
from reporter.facts.prose.sentences import Sentence
from reporter.facts.prose.subjects import Phrase, nearest_phrase, phrase_at

_LONGEST_LABEL = 6
_BEFORE_COUNT = v.CLAUSE_STARTS | v.words("all with only other remaining the shows showed reports reported gives got")
_RESULT_LABELS = v.words("last run result results summary total final now all : ✅ the done , —")


def counted_at(sentence: Sentence, index: int) -> list[Phrase]:
    """Such as "40 passed", where the noun is left out."""
    before = sentence.word(index - 1)
    named = phrase_at(sentence, index - 1)
    if before and before not in _BEFORE_COUNT and not named:
        return []
    noun = nearest_phrase(sentence, index)
    # A runner's own words need no noun, whatever stands before them: "backend: 491 passed", "52 pass, 0 fail".
    is_tally = " 0 fail" in " ".join(sentence.lowered[index : index + 5])
    is_row = before == ":" and index < _LONGEST_LABEL and sentence.word(index + 2) in {"", ":", ",", "(", "✅"}
    is_labelled = before == "all" or _RESULT_LABELS.issuperset(sentence.lowered[:index])
    if noun is None and not (is_labelled or is_tally or is_row):
        return []
    noun = noun or (nearest_phrase(sentence.previous) if sentence.previous else None)
    if noun and noun.subject in {"gate", "checks"}:
        return []
    start = named.start if named else index - (before in {"all", "only", "other", "remaining", "the"})
    start -= sentence.word(start - 1) == "the"
    phrase = replace(noun, start=start) if noun and noun.subject == "test" else Phrase("test", start)
    phrase.take_count(sentence.word(index))
    if before == "all":
        phrase.widen("all")
    elif is_row and not (noun or is_labelled or v.narrates(sentence.lowered[:index])):
        phrase.narrow(*(word for word in sentence.words[:index] if word not in v.SEPARATORS))
    phrase.short |= before in {"only", "other", "remaining"}
    return [phrase]


def referred_to(sentence: Sentence, index: int, pronoun: str) -> list[Phrase]:
    """What "they", "all" or "everything" stands for: the last checks that were named."""
    nouns = nearest_list(sentence, index)
    if not nouns and pronoun != "which" and sentence.previous:
        nouns = nearest_list(sentence.previous, len(sentence.previous.words))
    all_of = sentence.before(index, 2) in (["all", "of"], ["both", "of"])
    start = index - 2 if all_of else index - (sentence.word(index - 1) == "the")
    if not nouns:
        return [Phrase("checks", start, "all")] if pronoun in {"everything", "all"} else []
    phrases = [replace(noun, start=start, short=pronoun in {"rest", "others"}) for noun in nouns]
    for phrase in phrases if pronoun in {"everything", "all"} or all_of else ():
        phrase.widen("all")
    return phrases[-1:] if pronoun in {"it", "which"} else phrases
