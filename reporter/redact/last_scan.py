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
    "Read that place in a private copy, made with `reporter report --branch -o DIR`. Revoke the value if it is a "
    "secret, list it under `redact.replace` in reporter.yaml, and report again. Masking should have caught it, so "
    "please tell reporter's maintainers how it was spelt, without the value."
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
            problem = f"The bundle is not stored: it still holds something private ({kind}) at {pointer}."
            raise ReporterError(problem, _CURE)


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
            for reading in sorted(_readings(text)):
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
    runs = (run for run in _BASE64.findall(text) if len(run) % 4 != 1)
    decoded = (base64.b64decode(f"{run}==").decode(errors="replace") for run in runs)
    texts = (reading for reading in decoded if reading.isascii())
    return {text, _COLOUR.sub("", text), unquote(text), html.unescape(text), unslashed, *texts}


def _bytes(text: str) -> bytes:
    return unicodedata.normalize("NFC", text).encode(errors="replace")
