"""This is the gate that every string of a bundle passes.

Readers show it raw text while they stream, and it learns secrets and names. At the end it masks the whole bundle at
once, so a value that was recognised anywhere is masked everywhere. Nothing depends on the machine that it runs on.
"""

import re
from collections.abc import Callable, Container, Mapping
from typing import TYPE_CHECKING, Literal, TypeVar, cast

from reporter.redact.clipping import cut, overlapping_parts
from reporter.redact.credentials import is_secret, looks_issued
from reporter.redact.kingfisher import KingfisherRules
from reporter.redact.masker import Masker
from reporter.redact.placeholders import HOST, SECRET, USER
from reporter.redact.text import BATCH, batches, encode, pack

if TYPE_CHECKING:
    from reporter.model.redaction import PrivateValue, RedactOptions
    from reporter.redact.document import BundleStrings

T = TypeVar("T")

_OPAQUE = re.compile(r"[_-]?[A-Za-z0-9]{16,}")  # Hex digits after a prefix are a token, and no hash.
_BACKLOG = 24_000_000
"""This many characters of uncut text may wait for the gate, which scans what was stored anyway."""
_HASH_OR_WORD = re.compile(r"[0-9a-f]+|[A-Za-z][a-z]*(?:[A-Z][a-z]+)*")
_PIECE = re.compile(r"[A-Za-z0-9]{10,}|(?:[0-9A-Za-z]{4,}-){3}[0-9A-Za-z]{4,}")
_WORDS = re.compile(r"[A-Za-z][a-z]{1,18}(?:[A-Z-][a-z]{2,18})*\d{0,4}")


class Redactor:
    def __init__(self, options: "RedactOptions | None" = None, on_compile: Callable[[], None] | None = None) -> None:
        """`on_compile` is called if the secret rules have to be compiled, which takes seconds."""
        replace, keep_env = (options.replace, options.keep_env) if options else ({}, [])
        self._masker = Masker(KingfisherRules(on_compile), replace, keep_env)
        self._placeholder_names = " ".join(replace.values()).lower()
        self._unstored = _Backlog(self._masker, BATCH)
        self._uncut = _Backlog(self._masker, _BACKLOG)

    @property
    def masked(self) -> dict[str, int]:
        """Count the distinct things of each kind that were masked."""
        return self._masker.placeholders.counts

    @property
    def private_values(self) -> tuple["PrivateValue", ...]:
        """List what must occur nowhere once all is masked, except what an author named a placeholder after."""
        values = ((kind, value.decode(errors="replace")) for kind, value in self._masker.known.everywhere)
        return tuple((kind, text) for kind, text in values if text.lower() not in self._placeholder_names)

    def learn(self, text: str) -> None:
        """Learn secrets, users and hosts from text that is not stored."""
        for part in overlapping_parts(text, BATCH):
            self._unstored.add(part)

    def learn_name(self, kind: Literal["user", "host", "secret"], value: str) -> None:
        if kind == "secret":
            self._masker.known.add_secret(encode(value.strip()))
        else:
            self._masker.known.add_name(USER if kind == "user" else HOST, encode(value.strip()))

    def learn_environment(self, variables: Mapping[str, str]) -> None:
        """Learn the secrets that a command was run with. One like `test_password` may also be a test's name."""
        for name, value in variables.items():
            if is_secret(encode(name), encode(value)) and looks_issued(encode(value)):
                self.learn_name("secret", value)

    def clip(self, text: str, head: int, tail: int) -> str:
        """Learn from all of a text, and return about its first `head` and last `tail` characters."""
        if len(text) <= head + tail:
            self._uncut.add(text)
            return text
        self.learn(text)
        # What is left of a dump may no longer look like one.
        text = self._masker.hide_dumps(text)
        return text if len(text) <= head + tail else cut(text, head, tail)

    def deny_environment(self, output: str) -> tuple[str, dict[str, str]]:
        """Return a dump of the environment with only its harmless values, and those variables."""
        self.learn(output)
        return self._masker.hide_variables(output)

    def redact(self, document: T) -> T:
        """Mask every string and key of a bundle in plain data. The document is changed in place."""
        # It needs the models, whose import would add 150 ms to the 40 that `redact_message` takes.
        from reporter.redact.document import BundleStrings

        walked = BundleStrings(document)
        self._unstored.flush()
        self._uncut.flush(without=walked.strings)
        for kind, name in walked.names:
            self._masker.known.add_name(kind, name)
        self._mask_named_secrets(walked)
        walked.replace(self._masker.mask_strings(list(walked.strings)))
        return cast(T, walked.data)

    def _mask_named_secrets(self, document: "BundleStrings") -> None:
        if document.named_secrets:
            self._masker.placeholders.reserve(pack(encode(text) for text in document.strings if "<" in text).raw)
        for container, key, secret in document.named_secrets:
            self._masker.known.add_secret(secret)
            before, found, after = encode(str(container[key])).rpartition(secret)
            if found:
                container[key] = (before + self._masker.placeholders.of(SECRET, secret) + after).decode()
            document.strings[container[key]] = None


class _Backlog:
    """Holds texts that wait to be learnt from, since one scan of many is far cheaper than a scan of each."""

    def __init__(self, masker: Masker, limit: int) -> None:
        self._masker = masker
        self._limit = limit
        self._texts: list[str] = []
        self._size = 0

    def add(self, text: str) -> None:
        self._texts.append(text)
        self._size += len(text)
        if self._size > self._limit:
            self.flush()

    def flush(self, without: Container[str] = ()) -> None:
        for batch in batches(text for text in self._texts if text not in without):
            self._masker.skim(pack(map(encode, batch)))
        self._texts, self._size = [], 0


def redact_lines(texts: list[str], options: "RedactOptions | None", on_compile: Callable[[], None] | None) -> list[str]:
    """Mask texts that are in no bundle, such as the subjects of commits. What is recognised in one is masked in all."""
    # The maintained rules take half a second to load, and find nothing among plain words.
    is_opaque = any(len(piece) > 24 or not _WORDS.fullmatch(piece) for text in texts for piece in _PIECE.findall(text))
    rules = KingfisherRules(on_compile) if is_opaque else lambda _: ()
    masked = Masker(rules, options.replace if options else {}, ()).mask_strings(texts)
    return [masked.get(text, text) for text in texts]


def redact_message(text: str) -> str:
    """Mask an error message or a line for the terminal. Many hold a hash, which does not load the maintained rules."""
    is_opaque = any(not _HASH_OR_WORD.fullmatch(run) for run in _OPAQUE.findall(text))
    masker = Masker(KingfisherRules() if is_opaque else lambda _: (), {}, ())
    return masker.mask_strings([text]).get(text, text)
