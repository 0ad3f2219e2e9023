"""Finds the files and tests that a sentence says were added, changed or removed.

Only a verb that opens its sentence counts, with the author or the change as its subject. That leaves out plans,
conditions, denials and what other code does.
"""

import re
from collections.abc import Iterator

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.passages import Passage
from reporter.model.change import ChangeKind
from reporter.model.claims import Claim

_FORMS: dict[ChangeKind, str] = {
    "added": "add adds added create creates created introduce introduces introduced wrote new",
    "changed": "change changes changed update updates updated modify modifies modified edit edits edited rewrite "
    "rewrites rewrote refactor refactors refactored extend extends extended",
    "removed": "remove removes removed delete deletes deleted drop drops dropped rename renames renamed move moves moved",
}
_VERBS = {form: kind for kind, forms in _FORMS.items() for form in forms.split()}
_WORD = re.compile(r"`[^`]{1,400}+`|\"[^\"]{1,400}+\"|[,;:()—]|[^\s,;:()—`]++(?:::?[^\s,;:()`]++)*+")
_LINK = re.compile(r"\[([^][]{1,200}+)\]\([^()\s]{1,400}+\)")
_PREFIX = re.compile(r"(?:\[x\]|[^\w`.\"])*+(?:\w{1,12}+(?:\([^()]{1,40}+\))?!?: (?=[A-Za-z]))?")
_FILE = re.compile(
    r"(?:[\w.@+\[\]-]++/)*+[\w.@+\[\]-]*\.(?:pyi?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|c|cc|cpp|h|cs|rb|php|swift|exs?"
    r"|sql|sh|ps1|mdx?|rst|txt|json|ya?ml|toml|ini|cfg|lock|xml|html|s?css|proto|ipynb|gitignore)"
    r"|(?:[\w.-]++/)*+(?:Dockerfile|Makefile)"
)
_PRODUCT = re.compile(r"[A-Z][A-Za-z0-9]*\.js|(?i:node|next|vue|nuxt|three|d3|chart)\.js")
_TEST = re.compile(r"(?:[\w./-]++::|[A-Z]\w*+\.)*+((?:test_|[Tt]est[A-Z])\w++)(?:\(\)|\[.*\]|/\S+)?")
_AUTHOR = v.words("i we i've we've have also this pr mr change commit patch pull request")
_NOUNS = v.words("file files module modules script scripts test tests case cases")
_MODIFIERS = _NOUNS | v.words("a an the new old unused obsolete unit regression integration two three")
_ENDS_NAME = v.words(", ; : ( ) — - \u2013 → -> and with for that which covering containing so since because entirely")
_PLACES = v.words("to from in into as under on at")
_PURPOSES = v.words("verify cover test check ensure handle hold use reflect document include support prevent validate")
_POINTERS = v.words("link links reference references path paths pointer symlink similar call calls import imports")
_ELSEWHERE = re.compile(
    r"\b(?:(?:in|by|from|since) (?:pr |commit )?\[?(?:#[0-9]|[0-9a-f]{7,40}\b)|earlier|previous(?:ly)?|separate(?:ly)?"
    r"|another|later|follow-?up|revert|locally|temporar|then\b|upstream|if\b|when\b|unless|before|after|during|runtime)"
)


def change_claims(sentence: str, said: Claim, passage: Passage) -> Iterator[Claim]:
    """Yield a copy of `said` for each name. One that has another reading is tentative."""
    text = _LINK.sub(r"\1", sentence.replace("**", "").replace("\u2019", "'")).rstrip(".!")
    prefix = _PREFIX.match(text)
    words = _WORD.findall(text[prefix.end() if prefix and prefix[0].lower().strip(": ") not in _VERBS else 0 :])
    lowered = [*map(str.lower, words), "", ""]
    at = next(at for at, word in enumerate(lowered) if word not in _AUTHOR or (word == "change" and not at))
    doubted = bool(_ELSEWHERE.search(text.lower()))
    if words and _is_file(words[0]) and lowered[1] in {":", "—", "-", "\u2013"} and lowered[2] in _VERBS:
        found: list[tuple[ChangeKind, str, bool, bool]] = [("changed", words[0], False, True)]
    elif lowered[at] in _VERBS:
        found = list(_objects(words, lowered, at))
        # "Update `app.py`" may be a step for the reader, and "Creates `app.py`" what the program does.
        doubted |= not (at or v.is_past(lowered[at]) or passage.line == 1 or _lists_changes(passage))
    else:
        return
    for kind, word, is_test, is_firm in found:
        name = word.strip('`"')
        test = _TEST.fullmatch(name) if is_test else None
        yield said.model_copy(
            update={"subject": "change", "change": kind, "scope": [test[1] if test else name], "names_test": is_test}
            | {"tentative": doubted or not is_firm}
        )


def _lists_changes(passage: Passage) -> bool:
    title = (passage.lead_in or "".join(passage.sections[-1:]))[-200:].lower()
    return bool(re.search(r"summary|changes\W*$|what changed|this (?:pr|change|commit)\W*$", title))


def _objects(words: list[str], lowered: list[str], verb: int) -> Iterator[tuple[ChangeKind, str, bool, bool]]:
    """Yield what was done to each name, the name, whether it is a test's, and whether that reading is the only one."""
    kind, moves = _VERBS[lowered[verb]], lowered[verb].startswith(("renam", "mov"))
    at = verb + 1 + (lowered[verb + 1] == ":")
    names = []
    while True:
        while lowered[at] in _MODIFIERS or (lowered[at] == ":" and lowered[at - 1] in _NOUNS):
            at += 1
        if at >= len(words) or not (_is_file(words[at]) or _is_test(words[at], lowered[at - 1])):
            break
        end = at + 1 + (lowered[at + 1] in _NOUNS)
        if lowered[end] and lowered[end] not in _ENDS_NAME | _PLACES:
            return  # In "removed `setup.py` usage" the name describes a noun.
        names.append(words[at])
        at = end
        if lowered[at] not in {",", "and"}:
            break
        at += 1 + (lowered[at + 1] == "and")
    # "Added `a.json` to the ignored files" puts a name in a list.
    rest = lowered[at : at + 8]
    is_purpose = rest[:1] == ["to"] and rest[1] in _PURPOSES
    is_firm = is_purpose or kind == "changed" or moves or _PLACES.isdisjoint(rest[:1])
    place = next(
        (index for index in range(at, min(at + 8, len(words))) if lowered[index] in v.BOUNDARIES | _PLACES), at
    )
    target = place + 1 + (lowered[place + 1] == "the")
    is_held = lowered[place] in {"to", "from", "in", "into"} and target < len(words) and _is_file(words[target])
    for name in names:
        is_test = not _is_file(name)
        if is_test or moves or not is_held:
            yield kind, name, is_test, is_firm or (is_test and is_held)
    if is_held and (not lowered[target + 1] or lowered[target + 1] in _ENDS_NAME | _PLACES | _NOUNS):
        is_plain = lowered[place] == "to" and _POINTERS.isdisjoint(lowered[verb:place]) and kind == "added"
        yield "changed", words[target], False, is_plain or (moves and bool(names))


def _is_file(word: str) -> bool:
    name = word.strip("`")
    return (
        len(name) < 300
        and bool(_FILE.fullmatch(name))
        and not _PRODUCT.fullmatch(name)
        and name.rfind(".") != 0
        or name == ".gitignore"
    )


def _is_test(word: str, before: str) -> bool:
    """A test goes by a name that only a test has, or by a title after the word "test"."""
    return bool(_TEST.fullmatch(word.strip("`"))) or (before == "test" and word[0] in '`"')
