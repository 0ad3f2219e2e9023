"""Finds what a text says of the work itself, as against how its checks ended."""

import re
from collections.abc import Iterable, Iterator

from reporter.facts.prose import testing
from reporter.facts.prose.passages import Passage
from reporter.facts.prose.proofs import may_tell_of_proof, proofs
from reporter.facts.prose.sentences import MAX_SENTENCE, Sentence, as_written, bounded, sentences, split_words
from reporter.facts.prose.voice import voice_under
from reporter.model.claims import Claim

_EDITS_A_TEST = re.compile(
    r"(?:^|\bI |\band |[.:] )(?:updat|adjust|rewr|remov|delet|renam|replac)\w+ "
    r"(?:[^\s.]+ ){0,4}?`?(?:test|assert|expect)",
    re.IGNORECASE,
)


def may_tell_of_work(text: str) -> bool:
    return "test" in text or "cover" in text or "exercised" in text or may_tell_of_proof(text)


def statements_in(own: Iterable[Passage]) -> Iterator[tuple[Passage, str, int]]:
    """Yield each sentence that is no question, with its passage and its line."""
    for passage in own:
        for sentence, lines in sentences(passage.text):
            if len(sentence) <= MAX_SENTENCE and not sentence.rstrip("*_)").endswith("?"):
                yield passage, sentence, passage.line + lines


def work_claims(own: list[Passage], *, is_written: bool) -> Iterator[Claim]:
    """A description or a commit message `is_written`."""
    # Beside "I updated the tax test", "the existing tests are untouched" is said of the others.
    owns_up = any(_EDITS_A_TEST.search(passage.text) for passage in own)
    for passage in own:
        previous = None
        if passage.text.startswith("[ ]") or not may_tell_of_work(passage.text.lower()):
            continue
        is_own = all(voice_under(label) == "own" for label in (passage.heading, passage.lead_in) if label)
        for _, text, line in statements_in([passage]):
            words, lowered = split_words(text), text.lower()
            sentence = previous = Sentence(words, [*map(str.lower, words)], previous)
            if not (is_own or lowered.startswith(("[x]", "✅"))):
                continue
            for claim in (
                *testing.additions(sentence, is_terse=is_written),
                *testing.untouched_tests(sentence),
                *testing.coverage(sentence),
                *(claim for _, claim in (proofs(sentence) if may_tell_of_proof(lowered) else ())),
            ):
                claim.sentence, claim.line = bounded(text), line
                claim.scope = [as_written(word, text) for word in claim.scope]
                claim.tentative |= owns_up and claim.subject == "untouched"
                yield claim
