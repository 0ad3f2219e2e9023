"""Finds what a sentence says of how the change is tested: by which tests, whether they notice it, and how far."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.changes import is_file
from reporter.facts.prose.grammar import said_of_what_precedes
from reporter.facts.prose.sentences import Sentence
from reporter.facts.prose.subjects import Phrase, is_count, nearest_phrase
from reporter.facts.prose.voice import voice_of
from reporter.model.claims import Claim

# The patterns read a sentence's outline, in which a space follows every word and a code span is one backtick.
_STOPS = "|".join(map(re.escape, sorted(v.BOUNDARIES - {"x"} | v.words("of that into about around as-is"))))
_WORD = rf"(?:(?!(?:{_STOPS}) )\S+ )"
_AUTHOR = r"(?:(?:i|we|i've|we've|have|also|then|this|pr|change|commit|patch) ){0,3}"
_TESTS = r"(?P<noun>test ?cases? |test-cases? |tests? |specs )"
_ENDS_NOUN = rf"(?=$|(?:{_STOPS}|`|\w+ing|covers?|verif\w+|pass\w*|\w+ed|which|under|using|via) )"
_ADDED = (
    rf"{_AUTHOR}(?P<verb>add|adds|added|wrote|written|created) (?:: )?(?P<words>{_WORD}{{0,5}}?){_TESTS}{_ENDS_NOUN}",
    rf"(?P<words>{_WORD}{{0,4}}?){_TESTS}(?:(?:was|were|are|is|has|have|been|also) ){{0,3}}(?P<verb>added) ",
    rf"(?:all |the |with )?(?P<words>\S+ (?P<verb>new) {_WORD}{{0,3}}?){_TESTS}{_ENDS_NOUN}",
)
_OLD = r"(?:(?:any|of|the|all|[0-9]+) ){0,3}(?:(?:existing|pre-existing|old|original|current|unit) ){0,2}tests? "
_EDITED = "(?:changed|modified|touched|edited|altered|updated) "
_AS_BEFORE = "(?:unchanged|untouched|unmodified|as-is|without (?:any )?(?:changes?|modifications?|edits)) "
_BE = r"(?:(?:is|are|was|were|has|have|had|been|needed|to|be|remains?|stay|all|still|left|continue|pass\w*) ){0,4}"
_UNTOUCHED = (
    rf"(?:no|none) {_OLD}{_BE}(?:\w+ed (?:or |, )){{0,2}}{_EDITED}(?:or \w+ed )?",
    rf"no (?:(?:changes|modifications|edits) (?:were made )?to {_OLD}|{_OLD}changes )",
    rf"{_AUTHOR}(?:(?:did|does|has)(?: not|n't)|not|haven't|never) (?:(?:have|need) to )?(?:\w+ or )?"
    rf"(?:chang|modif|touch|edit|alter)\w* (?:or \w+ )?{_OLD}",
    rf"{_AUTHOR}(?:changed|modified|touched) (?:no|none) {_OLD}",
    rf"(?P<aside>)without (?:changing|modifying|touching|editing|altering) {_OLD}",
    rf"{_AUTHOR}(?:left )?{_OLD}{_BE}{_AS_BEFORE}",
    rf"{_OLD}(?:(?:was|were|is|are|has|have)(?: not|n't) )(?:been )?{_EDITED}",
)
_NEW_CODE = (
    r"(?:(?:all|of|the|my|every|each|this) ){0,3}(?:(?:new|newly|changed|added|modified|and) ){1,3}"
    r"(?:code paths?|code|lines?|logic|functions?) |(?:(?:the|this|my) )(?:change|changes|patch|diff|fix|pr|code) "
)
_SHARE = r"(?:100|[0-9]{1,2})(?:\.[0-9]{1,2})?% "
_KIND = r"(?:(?:test|code|line|statement|branch|and|patch|diff|new-code|total|overall|project) ){0,3}"
_OF = rf"(?:(?:of|on|for|in) (?:(?:{_NEW_CODE})(?:in \S+ )?|{_WORD}{{1,4}}))?"
_IS = r"(?:(?:is|are|has|have|now|at|still|stays|remains|reaches|:) ){0,3}"
_EVERY_LINE = rf"(?:{_SHARE}|(?=(?:every|each|all) (?:\S+ ){{0,4}}lines? ))"
_COVERED = (
    rf"(?:(?:{_NEW_CODE})(?:in \S+ )?|{_WORD}{{1,4}}?)?{_IS}(?:fully |completely |{_SHARE})covered ",
    rf"(?:{_EVERY_LINE}|(?=all ))(?:(?:every |each )line (?=of ))?(?:{_NEW_CODE}){_IS}(?:covered|exercised) ",
    rf"(?:the |new ){{0,2}}tests? (?:fully covers? |covers? {_EVERY_LINE})(?:every line )?(?:{_NEW_CODE})",
    rf"(?:(?:{_NEW_CODE}|{_WORD}{{1,3}}?)(?=has |have |is |now ){_IS})?"
    rf"(?:{_SHARE}|full |complete ){_KIND}coverage {_OF}",
    rf"(?:the )?{_KIND}coverage {_OF}{_IS}(?:\w+ (?:from {_SHARE})?to |{_SHARE}— )?{_SHARE}{_OF}",
)
_THE_FIX = r"(?:(?:the|this|my|these|that|our) (?:\S+ ){0,2}?)?(?:fix|fixes|change|changes|patch|pr|commit) "
_WITHOUT = (
    rf"(?:without|before|prior to) (?:applying )?{_THE_FIX}"
    rf"|(?:with|when|after) {_THE_FIX}(?:is |was )?(?:reverted|removed|stashed) "
    r"|(?:on|against|with) (?:the )?(?:(?P<trunk>(?:current )?(?:origin/)?(?:main|master|base)(?: branch)?)"
    r"|(?:old|previous|original|unfixed|unpatched|pre-fix) (?:code|source|implementation|main|master)) "
)
_AT_FIRST = r"(?:before |first )?(?=(?:, )?(?:and |but |then |— )(?:then |now )?(?:pass\w* after|green) )"
_FAILS = r"(?P<verb>fail|fails|failed|failing|red) (?:as expected )?"
_NOTICES = (
    rf"{_FAILS}(?:{_WITHOUT}|{_AT_FIRST})",
    rf"(?P<front>{_WITHOUT})(?:, )?(?:{_WORD}|it |they ){{1,6}}?{_FAILS}",
    rf"(?P<passes>pass\w*) with {_THE_FIX}(?:, )?(?:and|but) {_FAILS}(?:without (?:it )?(?![a-z])|{_WITHOUT})",
)
_THEN_PASSES = re.compile(
    r"(?:\( [^()]{1,200}\) )?(?:, |; )?(?:(?:and|but|then|now|it|they|—) ){0,3}(?:pass\w*|green) "
)
_OF_THE_CHANGE = re.compile(rf"(?<!\S)(?:{_NEW_CODE}|(?:patch|diff|new-code) )")
_NOT_OF_IT = re.compile(
    r"\b(?:(?:in|by) (?:pr |a |an )?(?:[0-9]+ |[0-9a-f]{7,40} |earlier|previous|separate|another)|follow-?up|later"
    r"|temporar|throwaway|scratch|locally|upstream|already|stack |if |unless |then (?:remov|delet|revert))"
    r"|(?<=added )(?:or )?updated"
)
_EXCEPTS = re.compile(r"\b(?:except|apart|aside|besides|other|but|beyond|excluding|only|otherwise|save) ")
_ENDS_CLAUSE = re.compile(r"$|(?:[,;:()—✅]|and|so|because|since|as|by|with|now|too|in this|here|at all|according) ")
_NOT_OF_LINES = re.compile(r"\b(?:nearly|almost|about|roughly) |\bbranch ")
_NEW = v.words("new newly added regression")
_BARE = v.words("is are now fully completely covered coverage the project total overall test code line has have at :")


class _Outline(NamedTuple):
    sentence: Sentence
    text: str

    @classmethod
    def of(cls, sentence: Sentence) -> "_Outline":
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


def additions(sentence: Sentence, *, is_terse: bool) -> Iterator[Claim]:
    """With `is_terse`, as in a commit message, "Fix this and add tests" tells of what was done."""
    if is_terse and sentence.word(0) in v.IMPERATIVES - {"run", "add"}:
        sentence = Sentence(sentence.words, ["fixed", *sentence.lowered[1:]])
    outline = _Outline.of(sentence)
    for match, start, end in outline.find(_ADDED):
        words, verb = match["words"].split(), match["verb"]
        first = "".join(words[:1] if words[:1] not in (["the"], ["another"]) else words[1:2])
        count = Phrase("test", start)
        is_counted = bool(first) and match["noun"].endswith("s ") and "/" not in first and count.take_count(first)
        is_told = is_terse or verb not in ("add", "adds")
        is_noun = verb == "added" and sentence.word(start - 1) in v.ARTICLES  # As in "the added tests".
        is_claim = is_told and not is_noun and (is_counted or verb != "new") and count.passed != 0
        if is_claim and outline.asserts(start, end) and not _NOT_OF_IT.search(outline.text, match.start("noun")):
            # A case may be a row of a table or one assertion, and "Add 404 tests" counts nothing.
            is_loose = ("case" in match["noun"] and is_counted) or (verb == "add" and (count.passed or 0) >= 100)
            # A template asks everyone for tests.
            is_loose |= not is_counted and (sentence.word(0) == "✅" or (any(map(is_count, words)) and first != "one"))
            yield Claim(sentence="", subject="added", amount=count.passed, tentative=is_loose)
            return


def untouched_tests(sentence: Sentence) -> Iterator[Claim]:
    outline = _Outline.of(sentence)
    for match, start, end in outline.find(_UNTOUCHED):
        # "Without changing any test" is as true as the deed that it goes with.
        is_aside = "aside" in match.groupdict()
        is_done = v.narrates(sentence.lowered[:start]) or not v.PASS_VERBS.isdisjoint(sentence.lowered[:start])
        is_told = is_done and (v.MODALS | {"to", "if"}).isdisjoint(sentence.lowered[:start]) if is_aside else True
        if is_told and outline.asserts(0 if is_aside else start, end, end) and not _EXCEPTS.search(outline.text):
            # "The tests pass without changes" may mean none to the code.
            is_vague = re.search(r"\bthe (?:\S+ )?test |^(?!.*(?:existing|old )).*pass\w* without", match[0])
            is_firm = _ENDS_CLAUSE.match(outline.text, match.end()) and not is_vague
            yield Claim(sentence="", subject="untouched", tentative=not is_firm)
            return


def coverage(sentence: Sentence) -> Iterator[Claim]:
    """Its extent is `part` for the change, `all` for the project, and `plain` for what the words do not settle."""
    outline = _Outline.of(sentence)
    for match, start, end in outline.find(_COVERED):
        said, shares = match[0], re.findall(r"([0-9.]+)% ", match[0])
        files = [word.strip("`") for word in sentence.words[start:end] if is_file(word)]
        is_bare = all(word in _BARE or word.endswith("%") or word in ("stays", "remains") for word in said.split())
        is_of_the_change = _OF_THE_CHANGE.search(said) or (is_bare and not shares and "covered" in said)
        # "The tests pass with 100% coverage" is as true as its first clause.
        follows_a_pass = sentence.word(start - 1) in ("with", "and", ",") and sentence.word(start - 2) in v.PASS_VERBS
        host = said_of_what_precedes(sentence, start - 2) if follows_a_pass else []
        is_told = outline.asserts(host[0].phrase.start if host else start, end, end)
        is_whole = _ENDS_CLAUSE.match(outline.text, match.end()) and not _EXCEPTS.search(outline.text)
        if (shares or files or is_of_the_change) and is_told and is_whole and not any(map(v.is_negation, said.split())):
            claim = Claim(sentence="", subject="coverage", amount=float(shares[-1]) if shares else 100)
            if not _NOT_OF_LINES.search(said):
                # After a label or in a bracket, a bare figure is that of whatever came before.
                is_total = is_bare and (start == 0 or follows_a_pass)
                claim.extent, claim.scope = "part" if is_of_the_change else "all" if is_total else "plain", files
            yield claim
            return


def proofs(sentence: Sentence) -> Iterator[tuple[int, Claim]]:
    """Give "it fails without the fix", and any "and passes with it", each with the place of the word for failing."""
    outline = _Outline.of(sentence)
    for match, first, end in outline.find(_NOTICES):
        verb = outline.place(match.start("verb"))
        passes_first = "passes" in match.groupdict()
        if not (found := _failing(outline, first if passes_first else verb)):
            continue
        phrase, start = found
        passes = _THEN_PASSES.match(outline.text, match.end())
        is_new = not (_NEW | {"add", "adds", "wrote"}).isdisjoint(sentence.lowered[:verb])
        if "front" in match.groupdict():
            shift = outline.place(match.end("front")) - first
            words = sentence.lowered[:first] + sentence.lowered[first + shift :]
            is_told = _Outline(Sentence(words, words), "").asserts(
                max(start - shift, first), verb - shift + 1, end - shift
            )
        else:
            is_told = outline.asserts(start, (first if passes_first else verb) + 1, end)
        is_named = any("test" in word.lower() for word in phrase.scope)
        # What "also fails on main" is an old failure.
        is_old = (
            match["trunk"]
            and not (passes or passes_first)
            and (not is_new or {"also", "too", "already"} & {*sentence.lowered})
        )
        if is_told and not is_old:
            is_one = sentence.word(verb) == "fails" or not {"tests", "specs", "they", "both"} & {
                *sentence.lowered[:verb]
            }
            is_each = not is_one and not v.EVERY.isdisjoint(sentence.lowered[start:verb])
            scope = phrase.scope if is_named else [*phrase.scope, *["new"] * is_new]
            yield (
                verb,
                Claim(
                    sentence="", subject="proof", extent="all" if is_each else "part", scope=scope, amount=phrase.passed
                ),
            )
            if passes:
                yield verb, Claim(sentence="", subject="test", extent="part", scope=scope or ["new"])
            return


def _failing(outline: _Outline, verb: int) -> tuple[Phrase, int] | None:
    """Find the tests that are said to fail, and the place at which that clause starts."""
    sentence, start = outline.sentence, verb
    said = said_of_what_precedes(sentence, verb)
    while sentence.word(start - 1) in v.AUXILIARIES | {"it", "they", "correctly"}:
        start -= 1
    if sentence.word(start - 1) in ("that", "which") and (phrase := nearest_phrase(sentence, start)):
        # The clause is as true as the one that brought the test in.
        is_added = any(additions(Sentence(sentence.words[:start], sentence.lowered[:start]), is_terse=True))
        if is_added and phrase.subject == "test":
            return Phrase("test", 0, passed=phrase.passed), 0
    if said:
        return (
            (said[-1].phrase, said[-1].phrase.start)
            if said[-1].phrase.subject == "test" and not said[-1].negated
            else None
        )
    is_elided = sentence.word(start - 1) in {"", "confirmed", "verified", *v.CLAUSE_STARTS}
    phrase = nearest_phrase(sentence, start) or (nearest_phrase(sentence.previous) if sentence.previous else None)
    if not (is_elided and phrase and phrase.subject == "test"):
        return None
    return Phrase("test", start, scope=[word for word in phrase.scope if word in _NEW or "test" in word.lower()]), start
