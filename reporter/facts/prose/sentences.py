"""Sentences, and the words of each."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import lru_cache

from reporter.facts.prose.languages import in_english
from reporter.text.literals import Literals

_STORED = 240

_SPAN = (
    r"`[^`]{1,400}+`|\"[^\"]{1,400}+\"|“[^“”]{1,400}+”|~~[^~]{1,400}+~~"
    r"|(?<!\w)['\u2018][^'\u2018\u2019]{1,200}+['\u2019](?!\w)"
)
_STOP = r"[.!?](?<!\.\..)(?<!e\.g.)(?<!i\.e.)[*_)]{0,3}+\s++"
_END = re.compile(rf"{_SPAN}|(?P<end>{_STOP})")
_BARE_COMMAND = (
    r"(?:(?:make|just(?= test)|(?:npm|pnpm|yarn|bun)(?: run)?|cargo|go|mvn|gradle|dotnet) "
    r"(?:test|lint|build|check|typecheck|vet|clippy)\b(?::\w++)?(?! pass\b| suite)|pytest(?= -\w))"
    r"(?>(?: (?:--?\w[\w-]*+|\./[\w./]*+))*)"
)
_WORD = re.compile(
    rf" ?+({_SPAN}|{_BARE_COMMAND}|[^\W_]++(?>(?:[_./:'@-]++[^\W_]++|,[0-9]{{3}}\b)*)%?|[,:;()—✅❌])",
)
_MARKS = (
    {"\u2019": "'", "\n": " ", "\u2013": "—", "→": "—", "|": ":", "&": " and ", " + ": " and ", "·": ";", "*": ""}
    | {" 和 ": " and "}
    | {wide: f" {plain} " for wide, plain in zip("\uff0c、\uff1a\uff1b。\uff01\uff08\uff09", ",,:;;;()", strict=True)}
    | dict.fromkeys("✓✔☑🟢", "✅")
    | dict.fromkeys("✗✘🔴", "❌")
)
_EMOJI = re.compile("[\U0001f300-\U0001faff✨⚡]")
_CHECK_BEHIND = {"type": "typecheck", "typescript": "typecheck", "compile": "build", "test": "tests"}
_SLASHED = r"`|\b(?:lint|tests?|build|typecheck|format|fmt|vet)\b"
CODE_SPAN = re.compile(r"`[^`]{1,400}+`")
_QUOTED_COUNT = re.compile(r"`([0-9][0-9,/]* (?:pass|fail)[\w ,.]{0,80})`")
_PROBLEMS = r"(?:errors?|issues?|warnings?|problems?|failures?|violations?|findings|complaints|offenses)"

# Other ways to say that something passed: the hints of which a sentence must hold one, a pattern, and the plain form.
# Trying every pattern on every sentence takes nearly three times as long.
_IDIOMS: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    (" -| =", r" (?:--?|[-=]>) ", " — "),
    ("[x]", r"^\[x\]", "✅"),
    ("<", r"</?[a-z]++(?: [^<>]{0,400}+)?/?>", " "),
    ("](", r"\[([^][]{1,200})\]\([^()\s]{1,400}\)", r"\1"),
    ("/", rf"({_SLASHED})/(?={_SLASHED})", r"\1 and "),
    ("'s ", r"\b(everything|it|suite|build|lint)'s (?=green|passing|clean|all|now)", r"\1 is "),
    ("'re ", r"\bthey're\b", "they are"),
    (", including", r", including [^,]{1,80},(?= (?:now |still |all )?(?:pass|is|are)\w*)", ""),
    ("all packages", r"\ball packages (?=(?:now |still )?pass)", "everything "),
    ("every one|each one", r"\b(?:every|each) one of\b", "all of"),
    (
        "the rest",
        r"\b(pass(?:es)?),? (?:along with|as do(?:es)?|and so do(?:es)?) the rest\b[\w ]{0,20}",
        r"\1; all tests pass",
    ),
    ("for now|so far|this point", r"\b(?:for now|so far|at this point)\b", "now"),
    (
        "not |nothing",
        r"\b(?:not (?:related to|caused by|introduced by|from)|nothing to do with) (?=my|th)",
        "unrelated to ",
    ),
    ("as well as", r"\bas well as\b", "and"),
    (" of | / ", r"\b([0-9]+) (?:/|of|out of) (?:the )?([0-9]+)\b", r"\1/\2"),
    ("type", r"\btypes? check(?:s|ing|er)?(?= (?:is|are|pass|and|succ|clean|also|now)|\W*[:,✅])", "typecheck"),
    ("type", r"\b(?:it|code|project|everything) type-? ?checks\b|\btypes check out\b", "typecheck ok"),
    (
        "compile|builds",
        r"(?<!\w )\b(?:compiles|builds(?= (?:successfully|cleanly|fine|without)))\b"
        r"|\b(?:(?:the )?(?:code|project|app|crate|package|workspace)|it|everything) (?:now |still )?"
        r"(?:compiles|builds|(?:compiled|built)(?= successfully| cleanly))\b",
        "build ok",
    ),
    (
        "no |zero |0 ",
        rf"\b(?:there (?:are|were) )?(?:no|zero|0) (?:more |remaining )?(lint|linter|linting|type|typescript|build"
        rf"|compile|compilation|test|ruff|eslint|mypy|clippy|tsc) {_PROBLEMS}(?: remain| left| found)?",
        lambda match: f", {_CHECK_BEHIND.get(match[1].lower(), match[1])} ok",
    ),
    ("/", r"\b(tests?:? )(([0-9]+)/\3)(?=[.,; ]*$|[,;])", r"\1\2 passed"),
    ("as soon|as long|by the time", r"\bas (?:soon|long) as\b|\bby the time\b", "once"),
    ("ed: ", r"(?<![a-z] )\b(passed|failed): ([0-9]+)(?=[,.;]|$)", r"\2 \1"),
    ("nothing", r"\bnothing (?:fail(?:s|ed)|is (?:failing|red))\b", "everything passes"),
    ("0 failures", r"\b([0-9]+) (?:examples|tests|specs|runs), 0 failures\b", r"all \1 tests pass"),
    ("failures: 0", r"\btests run: ([0-9]+), failures: 0\b(?!, errors: [1-9])", r"all \1 tests pass"),
    (
        "no ",
        r"\b(?:there are )?no (?:more )?(?:failing tests|tests? (?:(?:are|is) failing|fail(?:s|ed)?))\b",
        "all tests ok",
    ),
    (
        "no |zero |0 |without ",
        r"(?:; | and )?\b(?:(?:reports?|reported|finds|found|shows?|showed|gives|returns?|returned"
        r"|has|had|with|there are|there were) )?"
        rf"(?:no|zero|0|without(?: any)?) {_PROBLEMS}(?: found| reported)?\b",
        " ok",
    ),
    ("exit", r"\bexit(?:s|ed)?(?: with)?(?: code| status)? 0\b", "ok"),
]
_HINTED = [(number, hint) for number, (hints, _, _) in enumerate(_IDIOMS) for hint in hints.split("|")]
_HINTS = Literals([hint.encode() for _, hint in _HINTED])


@dataclass(slots=True)
class Sentence:
    words: list[str]
    lowered: list[str]
    previous: "Sentence | None" = None
    """Where a pronoun may find its noun."""

    @classmethod
    def of(cls, text: str, previous: str = "") -> "Sentence":
        return cls(*_words_of(text), cls.of(previous) if previous else None)

    def word(self, index: int) -> str:
        return self.lowered[index] if 0 <= index < len(self.lowered) else ""

    def before(self, index: int, count: int) -> list[str]:
        return self.lowered[max(index - count, 0) : max(index, 0)]


def sentences(text: str) -> Iterator[tuple[str, int]]:
    """Each sentence, with the number of lines above it. A full stop in code or in a quotation ends none."""
    start = lines = 0
    for match in _END.finditer(text):
        if match["end"]:
            sentence = text[start : match.end()]
            yield sentence.rstrip(), lines
            start, lines = match.end(), lines + sentence.count("\n")
    if start < len(text):
        yield text[start:], lines


@lru_cache(maxsize=256)  # A sentence is read for each kind of claim, and as the one before the next.
def _words_of(text: str) -> tuple[list[str], list[str]]:
    words = split_words(text)
    return words, list(map(str.lower, words))


def split_words(sentence: str) -> list[str]:
    """Words and marks, without emphasis. A code span or a quotation is one word, and keeps its delimiters."""
    sentence = _QUOTED_COUNT.sub(r"\1", sentence)
    spans = {span: f"`{at}`" for at, span in enumerate(CODE_SPAN.findall(sentence))}  # No idiom may change one.
    text = _with_plain_marks(in_english(CODE_SPAN.sub(lambda span: spans[span[0]], sentence)))
    text = text if text.isascii() else _EMOJI.sub(" ; ", text)
    found = _HINTS.find(text.lower().encode(errors="ignore"))
    for number in sorted({_HINTED[hint][0] for hint, _, _ in found}):
        _, idiom, plain = _IDIOMS[number]
        text = re.sub(idiom, plain, text, flags=re.IGNORECASE)
    written = {mark: span for span, mark in spans.items()}
    return _WORD.findall(CODE_SPAN.sub(lambda span: written.get(span[0], span[0]), text))


def _with_plain_marks(text: str) -> str:
    for mark, plain in _MARKS.items():  # Many times faster than `translate` on text that is not ASCII.
        text = text.replace(mark, plain)
    return text


def bounded(sentence: str) -> str:
    """On one line and cut between words, since half a secret would get past redaction."""
    text = " ".join(sentence.split())
    return text if len(text) <= _STORED else f"{text[:_STORED].rpartition(' ')[0]} …".lstrip()


def as_written(word: str, sentence: str) -> str:
    """With all that clings to it, so that redaction still knows a path or a secret."""
    return word if word[0] == "`" else next((typed for typed in sentence.split() if word in typed), word)


def since(words: list[str], marks: Container[str]) -> list[str]:
    return next((words[at + 1 :] for at in range(len(words) - 1, -1, -1) if words[at] in marks), words)


def until(words: list[str], marks: Container[str]) -> list[str]:
    return next((words[:at] for at, word in enumerate(words) if word in marks), words)
