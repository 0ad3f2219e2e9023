"""Masks short texts that are in no bundle, such as the subjects of commits."""

import re
from collections.abc import Callable, Sequence

from reporter.model.redaction import RedactOptions
from reporter.redact.kingfisher import KingfisherRules
from reporter.redact.masker import Masker

_PIECE = re.compile(r"[A-Za-z0-9]{10,}|(?:[0-9A-Za-z]{4,}-){3}[0-9A-Za-z]{4,}")
_WORDS = re.compile(r"[A-Za-z][a-z]{1,18}(?:[A-Z-][a-z]{2,18})*\d{0,4}")


def redact_lines(
    texts: Sequence[str], options: RedactOptions | None, on_compile: Callable[[], None] | None
) -> list[str]:
    """What is recognised in one is masked in all."""
    # The maintained rules take half a second to load, and find nothing among plain words.
    is_opaque = any(len(piece) > 24 or not _WORDS.fullmatch(piece) for text in texts for piece in _PIECE.findall(text))
    rules = KingfisherRules(on_compile) if is_opaque else lambda _: ()
    masked = Masker(rules, options.replace if options else {}, ()).mask_strings(list(texts))
    return [masked.get(text, text) for text in texts]
