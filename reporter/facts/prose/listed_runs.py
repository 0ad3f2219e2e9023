"""Reads a list of the commands that were run, which has little grammar and often no verdict at all."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.sentences import Sentence, since, split_words, until
from reporter.facts.prose.subjects import Phrase, is_count, named_run, phrase_at
from reporter.facts.prose.voice import voice_of, voice_under

Showing = Literal["said", "implied"]
"""A pass is `said` by "Verified with", and only `implied` by a title such as "Tests"."""

_MEANS = v.words("with by via using running locally here too : — ( ) ,")
_VOUCHING = v.SUCCESS - {"ok", "happy"} | v.words("verified re-verified validated tested checked")
_TOPICS = v.words("verification validation tests test testing checks results")
_IN_A_TITLE = v.words("i also run ran done performed completed local final current state status output focused and")
_WELL = v.SUCCESS | v.words("good fine")
_CUES = _WELL | _VOUCHING | _TOPICS
_RATIO = re.compile(r"([0-9]+)/\1")
_JOINS = v.words(", ; ( ) and plus then also locally again the full in from")
_DOUBTS = v.words("error errors blocked pending aborted optional todo except but if unless until once when only")
_AMISS = v.FAILURE | v.MODALS | _DOUBTS
_FAILED_COUNT = re.compile(r"[1-9][0-9]* (?:fail|error)|FAIL|ERROR|[❌✗✘]")
_COMMAND_END = re.compile(r"\s\s|\s(?=[#✓✔✅→])|$")
PASTED_COUNT = re.compile(r"(?<![\w.,/])([0-9]{1,7}) pass(?:ed|ing)?\b")


@lru_cache(maxsize=64)  # A title is asked about for each passage below it.
def shown_under(label: str) -> Showing | None:
    """Tell what a heading or a lead-in shows of the commands below it."""
    words = since(split_words(label[-200:].lower().rpartition(". ")[2].rstrip(":*_ ")), {";", "—"})
    return _shown_by(words) if words and voice_under(label) == "own" else None


def _shown_by(label: list[str]) -> Showing | None:
    while label and label[-1] in _MEANS:
        label = label[:-1]
    if not label or _is_amiss(label) or not {"be", "to", "get"}.isdisjoint(label):
        return None
    if label[-1] in _VOUCHING and label[-1] not in {"pass", "clean", "green"}:
        subject = label[:-1]
        is_ours = {*_TOPICS, *_IN_A_TITLE, *v.AUXILIARIES, "✅"}.issuperset(subject)
        return "said" if is_ours else "implied"
    return "implied" if set(label) <= _TOPICS | _IN_A_TITLE and label[0] != "run" and _TOPICS & {*label} else None


def pasted_results(code: str) -> Iterator[tuple[str, int]]:
    """Give the commands and the counts of a code block as sentences, each with the number of lines above it."""
    for number, line in enumerate([] if _FAILED_COUNT.search(code) else code.split("\n")):
        command = _COMMAND_END.split(line := line.strip(), maxsplit=1)[0]
        if "`" not in line and len(line) < 400 and named_run(command):
            yield f"`{command}`{line[len(command) :]}", number
        elif PASTED_COUNT.search(line) and not re.search("Test (?:Files|Suites)", line):
            yield line, number


def listed_runs(sentence: Sentence, above: Showing | None) -> Iterator[tuple[Phrase, Showing]]:
    """Yield each command that the sentence gives as passed, by its own words or by the title above it."""
    words = sentence.lowered
    if _is_amiss(words) or not (above or any(word in _CUES or _RATIO.fullmatch(word) for word in words)):
        return  # Most code spans are thus never given to the shell parser.
    quoted = (at for at, word in enumerate(words) if word[0] == "`" or (" " in word and word[0].isalpha()))
    commands = [(at, phrase) for at in quoted if (phrase := phrase_at(sentence, at)) and phrase.run]
    if not commands:
        return
    head = [word for word in words[: commands[0][0]] if word[0] != "`"]
    while head and head[-1] in _JOINS:
        head.pop()
    opening = since(head, v.LABEL_ENDS)
    title = head[: len(head) - len(opening)]
    opening = [word for word in opening if word not in {"i", "also", "ran", "reran", "re-ran"}]
    if "✅" in opening[:1] and {"✅", "run"}.issuperset(opening):
        above = "implied"  # The grammar knows which ticks are verdicts.
    elif opening and not (above := _shown_by(opening)):
        return
    if title and voice_under(" ".join(title)) != "own":
        return
    above = _shown_by(title) or above
    for (at, phrase), (end, _) in pairwise([*commands, (len(words), commands[0][1])]):
        result = [word for word in words[at + 1 : end] if word[0] != "`"]
        if (passed := _passed(result)) is not None and voice_of(sentence, 0, at) == "own":
            phrase.take_count(passed)
            yield phrase, "said"
        elif above and _JOINS.issuperset(until(result, {";", "(", ",", "and"})):
            yield phrase, above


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


def _is_amiss(words: list[str]) -> bool:
    return any(
        (word in _AMISS and before != "0") or v.is_negation(word) or (word == "skipped" and not before.isdigit())
        for before, word in pairwise(["", *words])
    )
