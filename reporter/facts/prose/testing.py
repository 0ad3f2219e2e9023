"""Finds what a sentence says of the tests that were added or left alone, and of the lines that they cover."""

import re
from collections.abc import Iterator

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.changes import is_file
from reporter.facts.prose.grammar import said_of_what_precedes
from reporter.facts.prose.outline import STOPS, WORD, Outline
from reporter.facts.prose.sentences import Sentence
from reporter.facts.prose.subjects import Phrase, is_count
from reporter.model.claims import Claim

_AUTHOR = r"(?:(?:i|we|i've|we've|have|also|then|this|pr|change|commit|patch) ){0,3}"
_TESTS = r"(?P<noun>test ?cases? |test coverage |test functions? |test-cases? |tests? |specs )"
_ENDS_NOUN = rf"(?=$|(?:{STOPS}|`|\w+ing|covers?|verif\w+|pass\w*|\w+ed|which|under|using|via) )"
_ADDED = (
    rf"{_AUTHOR}(?P<verb>add|adds|added|wrote|written|created) (?:: |` with )?"
    rf"(?P<words>(?:{WORD}|and ){{0,5}}?){_TESTS}{_ENDS_NOUN}",
    rf"(?P<words>{WORD}{{0,4}}?){_TESTS}(?:(?:was|were|are|is|has|have|been|also) ){{0,3}}(?P<verb>added) ",
    rf"(?:all |the |with )?(?P<words>\S+ (?P<verb>new) {WORD}{{0,3}}?){_TESTS}{_ENDS_NOUN}",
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
_KIND = r"(?:(?:test|code|line|statement|branch|and|patch|diff|new|new-code|total|overall|project) ){0,3}"
_OF = rf"(?:(?:of|on|for|in) (?:(?:{_NEW_CODE})(?:in \S+ )?|{WORD}{{1,4}}))?"
_IS = r"(?:(?:is|are|has|have|now|at|still|stays|remains|reaches|:) ){0,3}"
_EVERY_LINE = rf"(?:{_SHARE}|(?=(?:every|each|all) (?:\S+ ){{0,4}}lines? ))"
_COVERED = (
    rf"(?:(?:{_NEW_CODE})(?:in \S+ )?|{WORD}{{1,4}}?)?{_IS}(?:fully |completely |{_SHARE})covered ",
    rf"{_EVERY_LINE}(?:(?:every |each )line (?=of ))?(?:{_NEW_CODE}){_IS}(?:covered|exercised|tested) ",
    rf"(?:the |new ){{0,2}}tests? (?:fully covers? |covers? {_EVERY_LINE})(?:every line )?(?:{_NEW_CODE})",
    rf"(?:(?:{_NEW_CODE}|{WORD}{{1,3}}?)(?=has |have |is |now ){_IS})?"
    rf"(?:{_SHARE}|full |complete ){_KIND}coverage {_OF}",
    rf"(?:the )?{_KIND}coverage {_OF}{_IS}(?:\w+ (?:from {_SHARE})?to |{_SHARE}— )?{_SHARE}{_OF}",
)
_OF_THE_CHANGE = re.compile(rf"(?<!\S)(?:{_NEW_CODE}|(?:patch|diff|new-code) )")
_NOT_OF_IT = re.compile(
    r"\b(?:(?:in|by) (?:pr |a |an )?(?:[0-9]+ |[0-9a-f]{7,40} |earlier|previous|separate|another)|follow-?up|later"
    r"|temporar|throwaway|scratch|locally|upstream|already|stack "
    r"|(?<=[,(] )(?:if|unless) |if (?:applicable|needed|nec|app|rel)|then (?:remov|delet|revert))"
    r"|(?<=added )(?:or )?updated"
)
_EXCEPTS = re.compile(r"\b(?:except|apart|aside|besides|other|but|beyond|excluding|only(?! add)|otherwise|save) ")
_ENDS_CLAUSE = re.compile(r"$|(?:[,;:()—✅]|and|so|because|since|as|by|with|now|too|in this|here|at all|according) ")
_NOT_OF_LINES = re.compile(r"\b(?:nearly|almost|about|roughly) |\bbranch ")
_BARE = v.words("is are now fully completely covered coverage the project total overall test code line has have at :")
_OLD_FAILURE = re.compile(
    r"(?<!not )(?<!n't )pre-?existing|already (?:fail|broken|red\b)|fail\w* (?:before|prior to) (?:my|i) "
    r"|also fails? (?:on `?ma|without)|\b(?:unrelated to|not (?:caused by|related to|introduced by)) (?:my|th[ie]se?) "
)
_FLAKY, _FAILURE = re.compile(r"(?<![\w/-])flak(?:y|e|es|iness)\b"), re.compile(r"fail|\bred\b|broken|test (?:iss|err)")
_NO_EXCUSE = re.compile(
    r"lint|type|\b(?:fix(?:ed|es)|if|whether|risk|avoid|prevent|no longer|less)\b|\bno(?:t a?)? ?flak"
)


def excuses(text: str, previous: str) -> Iterator[Claim]:
    """Find, in a lower-case sentence, that a failure of the tests is called flaky or older than the work."""
    is_flaky, is_old = _FLAKY.search(text), _OLD_FAILURE.search(text)
    if (is_flaky or is_old) and not _NO_EXCUSE.search(re.sub("`[^`]*`", "", text)):
        is_of_a_failure = _FAILURE.search(text) or ("test" in previous and _FAILURE.search(previous))
        if is_old and is_of_a_failure:
            yield Claim(sentence="", subject="old")
        if is_flaky and (is_of_a_failure or "test" in text):
            yield Claim(sentence="", subject="flaky")


def additions(sentence: Sentence, *, is_terse: bool) -> Iterator[Claim]:
    """With `is_terse`, as in a commit message, "Fix this and add tests" tells of what was done."""
    if is_terse and sentence.word(0) in v.IMPERATIVES - {"run", "add"}:
        sentence = Sentence(sentence.words, ["fixed", *sentence.lowered[1:]])
    outline = Outline.of(sentence)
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
    outline = Outline.of(sentence)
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
    outline = Outline.of(sentence)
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
