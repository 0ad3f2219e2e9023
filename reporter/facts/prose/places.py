"""The sentences of a text that may tell of its checks, each with what stands around it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from reporter.facts.prose import hints
from reporter.facts.prose.listed_runs import pasted_results
from reporter.facts.prose.passages import Passage
from reporter.facts.prose.sentences import MAX_SENTENCE, Sentence, bounded, sentences, split_words
from reporter.facts.prose.titles import shown_under
from reporter.model.claims import Claim, Subject


@dataclass(slots=True)
class Place:
    """A sentence and where it stands."""

    text: str
    line: int
    passage: Passage
    previous: str
    above: str = ""
    """The item before it in its list."""

    def claim(self, subject: Subject, **said: object) -> Claim:
        return Claim.model_validate({"sentence": bounded(self.text), "line": self.line, "subject": subject, **said})

    def sentence(self) -> Sentence:
        return Sentence(*words_of(self.text), Sentence(*words_of(self.previous)) if self.previous else None)


def places_in(within: list[Passage]) -> Iterator[Place]:
    for before, passage in pairwise([Passage("", 0), *within]):
        previous, label = "", passage.label
        is_listed = bool(label) and hints.may_list_runs(label.lower()) and shown_under(label)
        if passage.text.startswith("[ ]") or not (is_listed or hints.may_matter(passage.text.lower())):
            continue
        above = before.text if (before.lead_in, before.heading) == (passage.lead_in, passage.heading) else ""
        for sentence, lines in pasted_results(passage.code) if passage.code else sentences(passage.text):
            if len(sentence) <= MAX_SENTENCE and not sentence.rstrip("*_)").endswith("?"):
                yield Place(sentence, passage.line + lines, passage, previous, above)
                previous = sentence


@lru_cache(maxsize=256)  # A sentence is read for claims, for admissions and as the one before the next.
def words_of(text: str) -> tuple[list[str], list[str]]:
    words = split_words(text)
    return words, list(map(str.lower, words))
