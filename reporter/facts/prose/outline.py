"""A sentence as patterns read it: a space follows every word, and a code span or a quotation is one backtick."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.sentences import Sentence
from reporter.facts.prose.voice import voice_of

STOPS = "|".join(map(re.escape, sorted(v.BOUNDARIES - {"x"} | v.words("of that into about around as-is"))))
WORD = rf"(?:(?!(?:{STOPS}) )\S+ )"
"""A word that can stand within a noun phrase."""


class Outline(NamedTuple):
    sentence: Sentence
    text: str

    @classmethod
    def of(cls, sentence: Sentence) -> "Outline":
        words = (word.strip("`") if word.strip("`") in ("main", "master") else word for word in sentence.lowered)
        return cls(sentence, "".join("` " if " " in word or word[0] in "`\"'“" else f"{word} " for word in words))

    def find(self, patterns: tuple[str, ...]) -> Iterator[tuple[re.Match[str], int, int]]:
        """Yield each match, with the places of its first word and of the word after it."""
        for pattern in patterns:
            for match in re.finditer(rf"(?<!\S)(?:{pattern})", self.text):
                yield match, self.place(match.start()), self.place(match.end())

    def place(self, offset: int) -> int:
        return self.text.count(" ", 0, offset)

    def asserts(self, start: int, end: int, resumes: int | None = None) -> bool:
        """Ask for the voice of a clause, without the words from `end` to `resumes` or to the end of the sentence."""
        words = self.sentence.lowered[:end] + (self.sentence.lowered[resumes:] if resumes else [])
        return start < end and voice_of(Sentence(words, words), start, end - 1) == "own"
