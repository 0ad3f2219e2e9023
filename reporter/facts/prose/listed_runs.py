"""Reads a list of the checks that were run, which has little grammar and often no verdict at all."""

import re
from collections.abc import Iterator
from itertools import pairwise

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.sentences import Sentence, since
from reporter.facts.prose.subjects import Phrase, is_count, named_run, phrase_at
from reporter.facts.prose.titles import TOPICS, VOUCHING, Showing, is_amiss, shown_by, voice_under
from reporter.facts.prose.voice import voice_of

_WELL = v.SUCCESS | v.words("good fine")
_CUES = _WELL | VOUCHING | TOPICS
_RATIO = re.compile(r"([0-9]+)/\1")
_FILLERS = v.words(", ; ( ) and plus then also locally again the full in from")
_MEMBER_ENDS = v.words(", ; ( ) and plus") | {""}
_FAILED_COUNT = re.compile(r"[1-9][0-9]* (?:fail|error)|FAIL|ERROR|[❌✗✘]")
_COMMAND_END = re.compile(r"\s\s|\s(?=[#✓✔✅→])|$")
_PASTED_COUNT = re.compile(r"(?<![\w.,/])([0-9]{1,7}) pass(?:ed|ing)?\b")


def pasted_count(line: str) -> str | None:
    match = _PASTED_COUNT.search(line)
    return match[1] if match and not re.search("Test (?:Files|Suites)", line) else None


def pasted_results(code: str) -> Iterator[tuple[str, int]]:
    """Give the commands and the counts of a code block as sentences, each with the number of lines above it."""
    for number, line in enumerate([] if _FAILED_COUNT.search(code) else code.split("\n")):
        command = _COMMAND_END.split(line := line.strip(), maxsplit=1)[0]
        if "`" not in line and len(line) < 400 and named_run(command):
            yield f"`{command}`{line[len(command) :]}", number
        elif (line.startswith("✅") and " pass" in line) or pasted_count(line):
            yield line, number


def listed_runs(sentence: Sentence, above: Showing | None) -> Iterator[tuple[Phrase, Showing]]:
    """Yield each check that the sentence gives as passed, by its own words or by the title above it."""
    words = sentence.lowered
    if not (above or any(word in _CUES or _RATIO.fullmatch(word) for word in words)) or is_amiss(words):
        return  # Most code spans are thus never given to the shell parser.
    commands = [(at, phrase) for at in range(len(words)) if (phrase := _item(sentence, at))]
    if not commands:
        return
    head = [word for word in words[: min(commands[0][0], commands[0][1].start)] if word[0] != "`"]
    members = since(head, v.LABEL_ENDS)
    is_in_a_list = members[-1:] == [","] and not v.narrates(members) and v.FINITE.isdisjoint(members)
    while head and head[-1] in _FILLERS:
        head.pop()
    opening = since(head, v.LABEL_ENDS)
    title = head[: len(head) - len(opening)]
    opening = [word for word in opening if word not in {"i", "also", "ran", "reran", "re-ran"}]
    if "✅" in opening[:1] and {"✅", "run"}.issuperset(opening):
        above = "implied"  # The grammar knows which ticks are verdicts.
    elif opening and not (is_in_a_list and (above or title)) and not (above := shown_by(opening)):
        return
    if title and voice_under(" ".join(title)) != "own":
        return
    above = shown_by(title) or above
    for (at, phrase), (end, _) in pairwise([*commands, (len(words), commands[0][1])]):
        result = [word for word in words[at + 1 : end] if word[0] != "`"]
        if phrase.run and (passed := _passed(result)) is not None and voice_of(sentence, 0, at) == "own":
            phrase.take_count(passed)
            yield phrase, "said"
        elif (above == "said" or (above and phrase.run)) and (not result or result[0] in _FILLERS):
            yield phrase, above


def _item(sentence: Sentence, at: int) -> Phrase | None:
    """A command, or a noun such as "40 unit tests" that is all of a list's member."""
    word = sentence.lowered[at]
    is_quoted = word[0] == "`" or (" " in word and word[0].isalpha())
    is_last = sentence.word(at + 1) in _MEMBER_ENDS
    phrase = phrase_at(sentence, at) if is_quoted or (is_last and word in v.HEADS) else None
    if not phrase or phrase.run:
        return phrase
    is_first = sentence.word(phrase.start - 1) in _MEMBER_ENDS | {":", "with"}
    return phrase if is_first and is_last and not v.narrates(phrase.scope[1:]) else None


def _passed(result: list[str]) -> str | None:
    """Give the count in a result such as "— 52 pass, 0 fail" or "(all green)", or "" if it has none."""
    verdicts = [at for at, word in enumerate(result) if word in _WELL or _RATIO.fullmatch(word)]
    if not verdicts or (verdicts[0] and result[0] not in v.SEPARATORS) or voice_under(" ".join(result)) != "own":
        return None
    at = verdicts[-1]
    if any(word not in v.AFTER_VERDICT and not is_count(word) and word != "tests" for word in result[at + 1 : at + 2]):
        return None
    near = [word for word in result[max(at - 2, 0) : at + 1] if word != "tests"][-2:]
    return next(filter(is_count, reversed(near)), "")
