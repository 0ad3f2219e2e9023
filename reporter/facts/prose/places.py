"""The sentences of a text that may assert something, each with what stands around it."""

from collections.abc import Iterator
from dataclasses import dataclass

from reporter.facts.prose.listed_runs import pasted_results
from reporter.facts.prose.passages import Passage
from reporter.facts.prose.sentences import Sentence, bounded, sentences
from reporter.model.claims import Claim, Subject

_LONGEST = 1500
"""Anything longer is data, not a sentence."""


@dataclass(slots=True)
class Place:
    """A sentence and where it stands."""

    text: str
    line: int
    passage: Passage
    previous: str
    above: str
    """The item before it in its list."""

    def claim(self, subject: Subject, **said: object) -> Claim:
        return Claim.model_validate({"sentence": bounded(self.text), "line": self.line, "subject": subject, **said})

    def sentence(self) -> Sentence:
        return Sentence.of(self.text, self.previous)


def places_in(passage: Passage, above: str = "") -> Iterator[Place]:
    """A question asserts nothing, and nor does an unticked box."""
    previous = ""
    for sentence, lines in pasted_results(passage.code) if passage.code else sentences(passage.text):
        if len(sentence) <= _LONGEST and not (sentence.rstrip("*_)").endswith("?") or passage.text.startswith("[ ]")):
            yield Place(sentence, passage.line + lines, passage, previous, above)
            previous = sentence
