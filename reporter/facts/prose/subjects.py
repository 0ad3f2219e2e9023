"""Noun phrases that name tests, a linter, a build, a gate or a command."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.sentences import Sentence
from reporter.facts.shell.line import analyse
from reporter.facts.shell.verifications import read_verifications
from reporter.model.claims import Extent, Subject
from reporter.model.verification import Verification

_LONGEST_PHRASE = 8
_REACH = 30
_COUNT = re.compile(r"([0-9]{1,7}|[0-9]{1,3},[0-9]{3})(?:/([0-9]{1,7}))?")
_TEST_NAME = re.compile(r"(?:^|[`/:])(?:test_|Test[A-Z]|tests?/)|[._](?:test|spec)\.\w|[a-z]Tests?\b")
_TASK = re.compile(r"`?((test|lint|build|typecheck)(?::[\w-]++)?)`?")
_GIT_HOOK = re.compile("commit|push|git")
_BEFORE_MODIFIERS = v.ARTICLES | v.EVERY | v.SOME | v.WHOLE | v.KINDS | v.BOUNDARIES | v.PARTICIPLES
_OF_A_COMMAND = v.WHOLE | v.words("local final existing focused targeted")
_LIGHT_NOUNS = v.words("run runs check checks case cases step stage job sweep command file files")
"""They take their meaning from the word before: "test run", "lint check"."""


@dataclass(slots=True)
class Phrase:
    subject: Subject
    start: int
    extent: Extent = "plain"
    scope: list[str] = field(default_factory=list)
    run: Verification | None = None
    passed: int | None = None
    short: bool = False
    """It leaves some out, as "3/4" does."""
    pair: bool = False
    """It starts with "both": two tests, unless a second noun follows."""

    def take_count(self, word: str) -> bool:
        """Read a word such as "40", "four" or "31/31", if it is one."""
        if word in v.NUMBERS:
            self.passed = v.NUMBERS[word]
        elif match := _COUNT.fullmatch(word):
            self.passed = int(match[1].replace(",", ""))
            self.short = bool(match[2]) and int(match[2]) != self.passed
            if match[2] and not self.short:
                self.widen("all")
        else:
            return False
        return True

    def widen(self, extent: Extent) -> None:
        if self.extent == "plain" or (self.extent, extent) == ("all", "suite"):
            self.extent = extent

    def narrow(self, *scope: str) -> None:
        self.extent = "part"
        self.scope = [*scope, *self.scope]


def is_count(word: str) -> bool:
    return word in v.NUMBERS or (word[0].isdigit() and bool(_COUNT.fullmatch(word)))


def nearest_phrase(sentence: Sentence, before: int | None = None) -> Phrase | None:
    end = len(sentence.words) if before is None else before
    return next(filter(None, (phrase_at(sentence, at) for at in range(end - 1, max(end - _REACH, 0) - 1, -1))), None)


def phrase_with_complement(sentence: Sentence, end: int) -> Phrase | None:
    """Such as "the tests in `test_cart.py`" or "the tests I added"."""
    for index in range(end, max(end - 6, 0), -1):
        word = sentence.word(index)
        if word in {"i", "we"} and index == end:  # "the tests I ran"
            return phrase_at(sentence, index - 1 - (sentence.word(index - 1) == "that"))
        if word in v.PREPOSITIONS and index < end and sentence.word(index - 1) in v.HEADS:
            phrase = phrase_at(sentence, index - 1)
            rest = [other for other in sentence.words[index + 1 : end + 1] if other.lower() not in v.ARTICLES]
            if phrase and not {*v.NEUTRAL, *v.WHOLE, "suite", "this"}.issuperset(map(str.lower, rest)):
                phrase.narrow(*rest)
            return phrase
        if word in v.BOUNDARIES and word not in v.PREPOSITIONS:
            break
    return None


def phrase_at(sentence: Sentence, index: int) -> Phrase | None:
    """The phrase whose noun is at `index`, if that noun is one of ours."""
    if not sentence.word(index):
        return None
    words, lowered = sentence.words, sentence.lowered
    word = lowered[index]
    if word in _LIGHT_NOUNS and index:
        if lowered[index - 1] in v.WHOLE and word in {"run", "sweep", "check"}:
            return _with_modifiers(Phrase("test", index), words, lowered)
        if lowered[index - 1] not in _LIGHT_NOUNS and (phrase := _noun(words, lowered, index - 1, compound=True)):
            if word.startswith("file"):
                phrase.passed = None
                phrase.extent = "all" if word == "files" and phrase.extent == "all" else "part"
            return phrase
    if word in {"validation", "verification", "check"} and not v.WHOLE.isdisjoint(sentence.before(index, 2)):
        return _with_modifiers(Phrase("checks", index), words, lowered)
    return _noun(words, lowered, index, compound=False)


def _noun(words: list[str], lowered: list[str], index: int, *, compound: bool) -> Phrase | None:
    word = lowered[index]
    if subject := v.HEADS.get(word):
        phrase = _with_modifiers(Phrase(subject, index), words, lowered)
        if word in {"test", "spec"} and not compound and phrase.extent != "all":
            phrase.narrow()
        elif word.startswith("hook") and not _GIT_HOOK.search(" ".join(lowered[phrase.start : index])):
            return None
        elif word == "e2e":
            phrase.narrow(word)
        elif word.startswith("suite"):
            phrase.passed = None if word == "suites" or phrase.passed == 1 else phrase.passed
            phrase.widen("all")
        return phrase
    is_code = word[0] == "`" or (" " in word and word[0].isalpha())
    command = v.TOOLS.get(word.strip("`")) or (words[index].strip("`") if is_code else None)
    if command and (word.strip("`") in v.TOOLS or not command.isidentifier()) and (run := named_run(command)):
        start = index - (index > 0 and lowered[index - 1] in _OF_A_COMMAND)
        is_listed = word in v.TOOLS and index > 2 and lowered[index - 2] in {"and", ","}  # "tests and strict mypy"
        is_modified = is_listed and not (_ends_phrase(lowered, index - 1) or lowered[index - 1].endswith(("ly", "be")))
        start = index - 1 if is_modified else start - (lowered[start - 1 : start] == ["the"])
        is_general = run.everything and run.tool.endswith(" check")
        return Phrase("checks" if is_general or run.kind == "scan" else run.kind, start, run=run)
    if task := _TASK.fullmatch(word):  # A script goes by its bare name.
        part = [words[index]] if (run := named_run(f"npm run {task[1]}")) and run.filters else []
        return Phrase(v.HEADS[task[2]], index, "part" if part else "plain", part)
    if ("test" in word or "spec" in word) and (is_code or word[0].isalnum()) and _TEST_NAME.search(words[index]):
        return Phrase("test", index, "part", [words[index]])
    return None


@lru_cache(maxsize=1024)
def named_run(command: str) -> Verification | None:
    """What a command would verify. Of several runs on one line, the tests matter most."""
    runs = [run for run in read_verifications(analyse(command.removeprefix("$ ")), "") if not run.idle]
    return next((run for run in runs if run.kind == "test"), runs[0] if runs else None)


def _with_modifiers(phrase: Phrase, words: list[str], lowered: list[str]) -> Phrase:
    determined = False
    for index in range(phrase.start - 1, max(phrase.start - _LONGEST_PHRASE, 0) - 1, -1):
        word = lowered[index]
        if _ends_phrase(lowered, index):
            break
        if word == "both":
            phrase.pair = True
        elif word in v.EVERY:
            phrase.widen("all")
        elif word in v.SOME:
            phrase.narrow()
        elif word in v.ARTICLES or (phrase.passed is None and phrase.take_count(word)):
            pass
        elif word in {"other", "remaining"}:
            phrase.narrow()
            phrase.short = True
        elif word == "and":
            determined = False
        elif determined and not (word in v.NEUTRAL and phrase.passed):
            break
        elif word in v.WHOLE:
            phrase.widen("suite")
        elif word not in v.NEUTRAL and word not in v.TOOLS and not _GIT_HOOK.fullmatch(word.removeprefix("pre-")):
            phrase.narrow(words[index])
        determined |= word in v.ARTICLES or word in v.EVERY or word in v.SOME or is_count(word)
        phrase.start = index
    return phrase


def _ends_phrase(lowered: list[str], index: int) -> bool:
    word, before = lowered[index], lowered[index - 1] if index else ""
    if word == "that":
        return lowered[index + 1] not in {"test", "spec", "suite"}
    if word == "and" and index and before in v.KINDS and lowered[index + 1] in {*v.KINDS, "the"}:
        return False
    if word in v.BOUNDARIES or word.endswith("n't") or word in {"pass", "passes"}:
        return True
    may_be_a_verb = word.endswith("s") and word.isalpha() and word not in v.HEADS
    if may_be_a_verb and before.isalpha() and before not in _BEFORE_MODIFIERS:
        return not is_count(before)  # It follows its own subject: "the job requires tests".
    is_past = word.endswith("ed") and word not in v.PARTICIPLES and word.isalpha()
    return is_past and not (before in v.ARTICLES or before in v.EVERY or before == "previously")
