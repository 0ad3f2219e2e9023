"""Whether an asserted clause is plainly about this work.

"All tests pass" has the same form in a report, in a rule and in a story of what a script does. So it must say so itself
("now"), or all that leads up to it must be understood as a report. Otherwise the claim is tentative.
"""

import re
from itertools import pairwise

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.passages import Passage
from reporter.facts.prose.sentences import Sentence, since, split_words, until
from reporter.facts.prose.subjects import is_count, phrase_at
from reporter.facts.prose.titles import shown_under

_REACH = 60
_LONGEST_TITLE = 4
_PRESENT = v.words("now still again remain remains continue continues finally currently locally")
_WRITER = v.words("i i'm i've i'll i'd we're we've my")
_SUBORDINATORS = v.words("that which where when whenever if means")
_CLAUSE_JOINS = v.words(", ; ( ) ✅ and so but plus with then")
_IN_SUM = v.words("short summary end total all addition fact both this final latest last run worth")
_STATES = v.FINITE | v.SUCCESS | v.words("be no it's that's you're ready")
_REPORT = re.compile(
    r"summary|recap|dr|status|state|stands?|results?|outcome|verdict|verification|validation|evidence|checks?|quality"
    r"|changes|fix|notes?|details|points|highlights|news|update|after|overall|final|done|complete|ready|set|good|yes"
    r"|did|run|ran|\w{3,}ed"
)
"""The last word of a label that introduces a report."""


def is_anchored(sentence: Sentence, start: int, end: int, passage: Passage, above: str) -> bool:
    """Of the clause that has its subject at `start` and its verdict at `end`, below the item `above`."""
    words, previous = sentence.lowered, sentence.previous.lowered if sentence.previous else []
    before, clause = since(words[max(start - _REACH, 0) : start], {";"}), words[start : end + 1]
    after = words[end + 1 : end + _REACH]
    explains_the_past = v.is_past(words[end]) and not {"because", "since", "while"}.isdisjoint(before[1:])
    # No rule is written as "13 commits, full suite green".
    is_terse = words[end] in {"green", "passing"} and v.FINITE.isdisjoint(clause) and before[-1:] in ([","], ["("])
    if is_terse and any(map(is_count, before)):
        return True
    if explains_the_past or (start < end and _is_one_case(before, after)):
        return False
    named = (phrase_at(sentence, at) for at in range(max(start - 2, 0), end + 4) if sentence.word(at)[:1] == "`")
    if any(phrase and phrase.run for phrase in named) or not _PRESENT.isdisjoint([*before[-1:], *clause, *after[:1]]):
        return True
    counted = any(map(is_count, clause))
    is_a_result = words[end - 1] in v.LABEL_ENDS or shown_under(passage.label) is not None
    happened = counted or is_a_result or v.is_past(words[end]) or "✅" in words
    *labels, host = _split_at_labels(before)
    for label in labels:
        announces = label[-2:-1] in (["a"], ["an"])  # What follows "left a note:" is the note.
        if announces or not (_introduces_a_report(label, happened=happened) or _tells_of_the_work(label)):
            return False
    if host and not (counted or _leaves_it_standing(host)):
        return False
    if v.narrates(before) or v.narrates(previous) or v.narrates(_words_of(above[:80])[:2]):
        return True
    if previous and not passage.lead_in:
        return previous[0] not in v.IMPERATIVES
    if passage.columns:
        return counted or any(_introduces_a_report(_words_of(title), happened=False) for title in passage.columns)
    return _introduces_a_report(_words_of(passage.label), happened=happened)


def _words_of(label: str) -> list[str]:
    return split_words(label[-200:].lower())


def _is_one_case(before: list[str], after: list[str]) -> bool:
    """Such as "with a valid key, they pass", "tag, tests pass, publish" and "tests pass, it merges; otherwise not"."""
    for adjunct in (before, after):
        if adjunct[1:2] in (["a"], ["an"], ["any"]) and adjunct[0] in {"in", "on", "for", "with", "after"}:
            return True
    is_a_step = before[-1:] == after[:1] == [","] and "✅" not in before and not _tells_of_the_work(after)
    return is_a_step or after[:1] == ["only"] or "otherwise" in since(after, _CLAUSE_JOINS)[:1]


def _split_at_labels(words: list[str]) -> list[list[str]]:
    ends = [at for at, word in enumerate(words) if word in v.LABEL_ENDS]
    return [words[start + 1 : end] for start, end in pairwise([-1, *ends, len(words)])]


def _leaves_it_standing(host: list[str]) -> bool:
    """The words that the clause is joined to. A second main clause stands alone, but the last of a series may not."""
    first, rest = until(host, {","}), since(host, {","})
    is_second = "and" in rest and (_SUBORDINATORS.isdisjoint(host) if rest == host else host == [*first, ",", *rest])
    if host[0] in {"in", "under", "for", "on"} and not v.narrates(host):
        return not _IN_SUM.isdisjoint(first)
    if is_second or _tells_of_the_work(host[:-1]):
        return True
    return len(until(host, _CLAUSE_JOINS)) < _LONGEST_TITLE and len(host) <= 2 * _LONGEST_TITLE  # A greeting, or notes.


def _tells_of_the_work(words: list[str]) -> bool:
    """A deed or a state, and not what something does as a rule, nor what something is ("the risk is a run with…")."""
    main = until(words, _SUBORDINATORS)
    if any(verb in {"is", "are"} and word in v.ARTICLES for verb, word in pairwise(main)):
        return False
    if v.narrates(words if len(main) < _LONGEST_TITLE else main) or not _WRITER.isdisjoint(main):
        return True
    return main == words and not _STATES.isdisjoint(words)


def _introduces_a_report(label: list[str], *, happened: bool) -> bool:
    """Under a title that is not known, such as "Backend" or "Exit codes", the clause must tell of an event itself."""
    words = [word for word in until(label, {"("}) if word not in v.SEPARATORS]
    is_title, narrates = len(words) <= _LONGEST_TITLE, v.narrates(words)
    if not words or is_title + narrates + happened >= 2:
        return True
    if is_title and (words == ["test", "plan"] or phrase_at(Sentence(words, words), len(words) - 1)):
        return True
    heads = {words[-1], *until(words, {"of"})[-1:]}
    is_report = any(_REPORT.fullmatch(word) or word in v.SUCCESS for word in heads)
    return is_report and (is_title or _SUBORDINATORS.isdisjoint(words))
