"""Lists of checks, such as "the build, the docs and all tests". Members that are not checks are passed over."""

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.sentences import Sentence
from reporter.facts.prose.subjects import Phrase, phrase_at, phrase_with_complement

_REACH = 40
_LONGEST_MEMBER = 5
_JOINS = v.words("and , plus")
_ENDS_MEMBER = v.words(", and plus ; ( ) — now locally with again cleanly")


def list_ending_at(sentence: Sentence, end: int, *, single: bool = False, known_end: bool = False) -> list[Phrase]:
    """A subject. It leaves out the object in "I fixed the build and the tests pass"."""
    members = _members(sentence, end, objects=False)
    if not members or (members[0].subject == "other" and (single or known_end)):
        return []
    return _checks(members[:1] if single else members)


def nearest_list(sentence: Sentence, before: int) -> list[Phrase]:
    """The last checks to be named, whatever part they play in their sentence."""
    ends = (end for end in range(before - 1, max(before - _REACH, 0) - 1, -1) if phrase_at(sentence, end))
    end = next(ends, None)
    return [] if end is None else _checks(_members(sentence, end, objects=True))


def _checks(members: list[Phrase]) -> list[Phrase]:
    checks = [member for member in reversed(members) if member.subject != "other"]
    for check in checks:
        check.start = members[-1].start
        if len(members) == 1 and check.pair and check.extent == "plain":
            check.narrow()
    return checks


def _members(sentence: Sentence, end: int, *, objects: bool) -> list[Phrase]:
    """From the last to the first."""
    members: list[Phrase] = []
    joined = False
    while len(members) < _REACH and (member := _member(sentence, end)):
        if sentence.word(member.start - 2) in _JOINS and v.is_past(sentence.word(member.start - 1)) and members:
            member.start -= 1  # Within a list, "gated" describes the tests.
            member.narrow(sentence.word(member.start))
        before = sentence.word(member.start - 1)
        is_object = (before and before not in v.CLAUSE_STARTS) or sentence.word(member.start) in v.PARTICIPLES
        is_governed = v.is_past(before or sentence.word(member.start)) or before in v.PREPOSITIONS | {"to"}
        if members and is_object and is_governed and not objects:
            break
        members.append(member)
        # Commas alone make a list only in brackets: in "Good, tests pass" they part two clauses.
        joined |= before != "," or sentence.word(member.start - 2) == "and" or member.subject != "other"
        if before not in _JOINS or not joined:
            break
        end = member.start - 2 - (sentence.word(member.start - 2) == ",")
    while members and members[-1].subject == "other":  # What opens the sentence may be anything: "Earlier, …"
        members.pop()
    return members


def _member(sentence: Sentence, end: int) -> Phrase | None:
    if sentence.word(end) == ")" and "(" in (inside := sentence.before(end, _REACH)):
        end -= inside[::-1].index("(") + 2
    if phrase := phrase_with_complement(sentence, end) or phrase_at(sentence, end):
        return phrase
    start = end + 1
    while (word := sentence.word(start - 1)) and word not in v.BOUNDARIES and not v.is_past(word):
        start -= 1
    words = sentence.lowered[start : end + 1]
    is_noun = 0 < len(words) <= _LONGEST_MEMBER and (v.SUCCESS | v.FAILURE).isdisjoint(words)
    return Phrase("other", start) if is_noun and sentence.word(start - 1) in {"", *_JOINS, *v.SEPARATORS} else None


def list_starting_at(sentence: Sentence, start: int) -> list[Phrase]:
    phrases: list[Phrase] = []
    for index in range(start, min(start + _REACH, len(sentence.words))):
        following = sentence.word(index + 1)
        if following and following not in _ENDS_MEMBER:
            continue
        phrase = phrase_at(sentence, index)
        if phrase is None or phrase.start > start or len(phrase.scope) > 2:
            break
        is_deed = sentence.word(start) in v.PARTICIPLES and sentence.word(start - 1) in {"✅", ":"}
        if is_deed or sentence.word(start) in {"add", "write", "update", "fix", "create", "new", "a", "an"}:
            break
        phrases.append(phrase)
        if following not in _JOINS:
            break
        start = index + 2 + (sentence.word(index + 2) == "and")
    return phrases
