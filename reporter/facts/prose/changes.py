"""Finds the files and tests that a sentence says were added, changed or removed.

Only a verb that opens its sentence counts, with the author or the change as its subject. That leaves out plans,
conditions, denials and what other code does.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.passages import Passage
from reporter.facts.prose.sentences import Sentence, bounded
from reporter.model.change import ChangeKind
from reporter.model.claims import Claim
from reporter.model.roles import is_source

_REACH = 8
_LONGEST_PATH = 300
_FORMS: dict[ChangeKind, str] = {
    "added": "add adds added create creates created introduce introduces introduced wrote new",
    "changed": "change changes changed update updates updated modify modifies modified edit edits edited rewrite "
    "rewrites rewrote refactor refactors refactored extend extends extended",
    "removed": "remove removes removed delete deletes deleted drop drops dropped rename renames renamed move moves "
    "moved",
}
_VERBS = {form: kind for kind, forms in _FORMS.items() for form in forms.split()}
_WORD = re.compile(r"`[^`]{1,400}+`|\"[^\"]{1,400}+\"|[,;:()—]|[^\s,;:()—`]++(?>(?:::?[^\s,;:()`]++)*)")
_LINK = re.compile(r"\[([^][]{1,200}+)\]\([^()\s]{1,400}+\)")
_PREFIX = re.compile(r"(?>(?:\[x\]|[^\w`.\"])*)(?:\w{1,12}+(?:\([^()]{1,40}+\))?!?: (?=[A-Za-z]))?")
_FILE = re.compile(
    r"(?>(?:[\w.@+\[\]-]++/)*)[\w.@+\[\]-]+"
    r"\.(?:pyi?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|c|cc|cpp|h|cs|rb|php|swift|exs?"
    r"|sql|sh|ps1|mdx?|rst|txt|json|ya?ml|toml|ini|cfg|lock|xml|html|s?css|proto|ipynb)"
    r"|(?>(?:[\w.-]++/)*)(?:Dockerfile|Makefile|\.gitignore)"
)
_PRODUCT = re.compile(r"[A-Z][A-Za-z0-9]*\.js|(?i:node|next|vue|nuxt|three|d3|chart)\.js")
_MAY_BE_NO_FILE = re.compile(
    r"(?!package\.)[a-z0-9]++\.(?:js|json|c|h|sql|html|lock)$|(?:.*/)?(?:dist|build|target|node_modules|generated)/"
)
"""It may be a package, an attribute or what a build makes: `pdf.js`, `response.json`, `dist/index.js`."""
_TEST = re.compile(r"(?>(?:[\w./-]++::|[A-Z]\w*+\.)*)((?:test_|[Tt]est[A-Z])\w*+)(?:\(\)|\[.*\]|/\S+)?")
_AUTHOR = v.words("i we i've we've have also this pr mr change commit patch pull request")
_NOUNS = v.words("file files module modules script scripts test tests case cases")
_MODIFIERS = _NOUNS | v.words("a an the new old unused obsolete unit regression integration e2e two three following")
_DASHES = v.words(": — - \u2013")
_ENDS_NAME = _DASHES | {""} | v.words(", ; ( ) → -> and with for that which covering containing so since because")
_PLACES = v.words("to from in into as under on at")
_PURPOSES = v.words("verify cover test check ensure handle hold use reflect document include support prevent validate")
_OF_TESTS = v.words("test tests verify verifies cover covers covering asserts")
_POINTERS = v.words("link links reference references path paths pointer symlink similar call import fallback redirect")
_ELSEWHERE = re.compile(
    r"\b(?:(?:in|by|from|since) (?:pr |commit )?\[?(?:#[0-9]|[0-9a-f]{7,40}\b)|earlier|previous(?:ly)?|separate(?:ly)?"
    r"|another|later|follow-?up|revert|locally|temporar|then\b|upstream|if\b|when\b|unless|before|after|during|runtime|your?\b)"
)
_LISTS_CHANGES = re.compile(r"summary|changes\W*$|what changed|this (?:pr|change|commit)\W*$", re.IGNORECASE)
_NEXT_DEED = re.compile(
    r"(?:(?:,? and|[,;:]| [-+\u2013—]) | \()(?=(?:(?:I|I've|I have|also) ){0,2}(?:added|created|wrote)\b)",
    re.IGNORECASE,
)
_OPENS_A_REPORT = re.compile(r"\W*(?:I\b|[A-Z][a-z]+ed\b|(?:Done|Also|Tests?|Fix)\W*$)")
_CALLED_NEW = re.compile(r"^(`[^`]{1,300}+`)(?: [-\u2013—] | \(|: )(?:[Nn]ew(?: file)?(?:\)|$)|[Nn]ew file|[Cc]reated)")


class _Named(NamedTuple):
    change: ChangeKind
    word: str
    firm: bool
    """The words have no other reading."""


def change_claims(text: str, line: int, passage: Passage) -> Iterator[Claim]:
    """Yield a claim for each name in a sentence. One that has another reading is tentative."""
    plain = _LINK.sub(r"\1", text.replace("**", "").replace("\u2019", "'")).rstrip(".!")
    prefix = _PREFIX.match(plain)
    words = _WORD.findall(plain[prefix.end() if prefix and prefix[0].lower().strip(": ") not in _VERBS else 0 :])
    sentence = Sentence(words, [*map(str.lower, words)])
    at = 0
    while sentence.word(at) in _AUTHOR and (at or sentence.word(at) not in _VERBS):
        at += 1
    if sentence.word(1) in _DASHES and sentence.word(2) in _VERBS and is_file(words[0]):
        at, found = 2, [_Named("changed", words[0], firm=True)]
    else:
        found = list(_objects(sentence, at)) if sentence.word(at) in _VERBS else []
    for change, word, firm in found:
        name = word.strip('`"')
        is_test = not is_file(word)
        is_ritual = text.startswith("[x]") and "/" not in name  # A template asks everyone about its changelog.
        firm &= not (is_ritual or _MAY_BE_NO_FILE.match(name))
        yield Claim(
            sentence=bounded(text),
            line=line,
            subject="change",
            change=change,
            scope=[test[1] if is_test and (test := _TEST.fullmatch(name)) else name],
            names_test=is_test,
            tentative=not (firm and _is_of_this_change(sentence, at, passage)),
        )


def created_claims(text: str, passage: Passage) -> Iterator[Claim]:
    """Find the files and tests that an agent says it added. What is only called new may be a proposal."""
    first, *others = _NEXT_DEED.split(_CALLED_NEW.sub(r"New \1 ;", text.replace("**", ""), count=1))
    is_own = _OPENS_A_REPORT.match(first)
    for clause in (first, *others):
        is_past = _NEXT_DEED.match(f": {clause.lstrip('✅ ')}") and (is_own or clause is first or clause[0].isupper())
        for claim in (claim for claim in change_claims(clause, 1, passage) if claim.change == "added"):
            claim.tentative = not is_past or (claim.tentative and not claim.names_test)
            yield claim


def _is_of_this_change(sentence: Sentence, verb: int, passage: Passage) -> bool:
    """With no subject, "Update `app.py`" may be a step for the reader, and "Creates `app.py`" what a program does."""
    word = sentence.word(verb)
    if _ELSEWHERE.search(" ".join(word for word in sentence.lowered if word[0] != "`")):
        return False
    if v.is_past(word) or word == "wrote":
        return True
    title = (passage.lead_in or "".join(passage.sections[-1:]))[-200:]
    return not word.startswith("creat") and bool(verb or not title or _LISTS_CHANGES.search(title))


def _objects(sentence: Sentence, verb: int) -> Iterator[_Named]:
    """Yield the names that follow the verb, and the file that it puts something into or takes something from."""
    word = sentence.word
    change, moves = _VERBS[word(verb)], word(verb).startswith(("renam", "mov"))
    names, end = _names(sentence, verb + 1)
    place = next((at for at in range(end, end + _REACH) if word(at) in v.BOUNDARIES | _PLACES), end)
    target = place + 1 + (word(place + 1) == "the")
    is_held = word(place) in {"to", "from", "in", "into"} and is_file("".join(sentence.words[target : target + 1]))
    # "Added `a.py` to the ignored files" and "renamed `a.py` to `b.py` in the docs" change only a mention.
    last = target + 1 if moves and is_held else end
    is_whole = word(last) not in _PLACES or (word(last) == "to" and word(last + 1) in _PURPOSES)
    for name, is_called_a_test in names:
        if not is_file(name):
            yield _Named(change, name, is_called_a_test and (is_whole or is_held))
        elif moves or not is_held:
            yield _Named(change, name, is_whole or (change == "changed" and word(last) == "to"))
    if is_held and word(target + 1) in _ENDS_NAME | _PLACES | _NOUNS:
        is_put = change == "added" and word(place) == "to" and _POINTERS.isdisjoint(sentence.lowered[verb:place])
        is_put &= "/" in word(target) or is_source(word(target).strip("`"))  # Other files may be generated.
        yield _Named("changed", sentence.words[target], is_put or (moves and is_whole and bool(names)))


def _names(sentence: Sentence, start: int) -> tuple[list[tuple[str, bool]], int]:
    """Read a list of names, each with whether it is called a test, and give the place where the list ends."""
    word, names, at = sentence.word, list[tuple[str, bool]](), start
    while True:
        while word(at) in _MODIFIERS or word(at) == ":":
            at += 1
        if not (word(at) and (is_file(sentence.words[at]) or _is_test(sentence.words[at], word(at - 1)))):
            # In "added `a.lock` and cache detection" the last noun may be that of all.
            is_own_clause = word(at) in _VERBS or v.is_past(word(at)) or word(at - 1) != "and"
            return (names if is_own_clause else []), at
        end = at + 1 + (word(at + 1) in _NOUNS)
        is_described = not is_file(sentence.words[at]) and (word(end).endswith("ing") or word(end) in _OF_TESTS)
        if word(end) not in _ENDS_NAME | _PLACES | {"next"} and not is_described:
            return [], end  # In "removed `setup.py` usage" the name describes a noun.
        names.append((sentence.words[at], not _OF_TESTS.isdisjoint(sentence.lowered[start : end + 2])))
        if word(end) not in {",", "and"}:
            return names, end
        at = end + 1 + (word(end + 1) == "and")


def is_file(word: str) -> bool:
    name = word.strip("`")
    return len(name) <= _LONGEST_PATH and bool(_FILE.fullmatch(name)) and not _PRODUCT.fullmatch(name)


def _is_test(word: str, before: str) -> bool:
    """A test goes by a name in a test's form, or by a title after the word "test"."""
    return bool(_TEST.fullmatch(word.strip("`"))) or (before == "test" and word[0] in '`"')
