"""Looks at a bundle's finished bytes for the values that its run made known, before the bundle is shared.

It guards against a fault in masking, and against text that was added after the gate. So it shares no logic with
either: it decodes with the standard library, and judges word boundaries by itself. Where it is in doubt it lets pass,
since masking is the stricter of the two and a refusal costs the user their report.
"""

import base64
import html
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from reporter.model.bundle import Bundle
from reporter.model.errors import ReporterError
from reporter.model.redaction import PrivateValue
from reporter.redact.placeholders import SECRET
from reporter.redact.schema_words import is_schema_text, vocabulary
from reporter.text.literals import Literals

_ADDED_BY_US = "masked", "secret_rules"
_PLACEHOLDER = re.compile(r"<(?:\w+-\d+|hidden)>")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_BACKSLASHED = re.compile(r"\\(?:u([0-9a-fA-F]{4})|([^\w\n]))")
_BASE64 = re.compile(r"(?<![\w+/-])[A-Za-z0-9+/]{16,}")
_LONG_ENOUGH_TO_BE_NO_ACCIDENT = 12
_CURE = (
    "Nothing was stored or sent. This is a fault in reporter's redaction: please report it, without the value. "
    "To see the text, write the bundle to a private folder with `reporter report --branch -o DIR`. "
    "Then mask a harmless part of it with `redact.replace` in reporter.yaml, or leave that session out."
)


def refuse_leaks(bundle: Bundle) -> None:
    """Raise if the stored form holds one of `bundle.private`. The message repeats none of them."""
    if not bundle.private:
        return
    stored = json.loads(bundle.data)
    evidence = {key: part for key, part in stored["evidence"].items() if key not in _ADDED_BY_US}
    search = _Search(bundle.private)
    for pointer, text in _texts({"declarations": stored["declarations"], "evidence": evidence}, ""):
        if kind := search.kind_in(text):
            raise ReporterError(f"The bundle still holds something private ({kind}) at {pointer}.", _CURE)


def _texts(node: object, pointer: str, field: str = "") -> Iterator[tuple[str, str]]:
    """Each text that the schema does not dictate. A key of someone else's may be the leak, so its place is `*`."""
    if isinstance(node, str) and not is_schema_text(node, field):
        yield pointer, node
    elif isinstance(node, list):
        for index, item in enumerate(node):
            yield from _texts(item, f"{pointer}/{index}", field)
    elif isinstance(node, dict):
        for key, item in node.items():
            is_ours = key in vocabulary().fields
            place = f"{pointer}/{key if is_ours else '*'}"
            if not is_ours:
                yield from _texts(key, place)
            yield from _texts(item, place, key)


class _Search:
    def __init__(self, values: Sequence[PrivateValue]) -> None:
        self._kinds = [kind for kind, _ in values]
        self._exact = [_bytes(text) for _, text in values]
        self._any_case = Literals([text.lower() for text in self._exact])
        self._clean: set[str] = set()

    def kind_in(self, text: str) -> str | None:
        if text not in self._clean:
            for reading in _readings(text):
                data = _bytes(_PLACEHOLDER.sub("\n", reading))
                for number, start, end in self._any_case.find(data.lower()):
                    if self._is_value(number, data, start, end):
                        return self._kinds[number]
            self._clean.add(text)
        return None

    def _is_value(self, number: int, data: bytes, start: int, end: int) -> bool:
        """A name or a short secret counts only as a whole word, and so never inside a digest."""
        is_secret = self._kinds[number] == SECRET
        if is_secret and data[start:end] != self._exact[number]:
            return False
        stands_alone = not data[start - 1 : start].isalnum() and not data[end : end + 1].isalnum()
        return stands_alone or (is_secret and end - start >= _LONG_ENOUGH_TO_BE_NO_ACCIDENT)


def _readings(text: str) -> set[str]:
    """The text as it is, and as a terminal, a browser, a JSON parser, a shell or `base64 -d` would give it."""
    unslashed = _BACKSLASHED.sub(lambda found: found[2] or chr(int(found[1], 16)), text)
    decoded = (base64.b64decode(run[: len(run) // 4 * 4]).decode(errors="replace") for run in _BASE64.findall(text))
    texts = (each for each in decoded if each.isascii())
    return {text, _COLOUR.sub("", text), unquote(text), html.unescape(text), unslashed, *texts}


def _bytes(text: str) -> bytes:
    return unicodedata.normalize("NFC", text).encode(errors="replace")
