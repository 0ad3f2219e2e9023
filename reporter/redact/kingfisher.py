"""Kingfisher's maintained secret rules. Only its scanner is used, which never touches the network.

It is imported on first use: that takes up to 90 ms, and most messages for the terminal are masked without it.
"""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from reporter.redact.credentials import is_literal
from reporter.redact.placeholders import SECRET
from reporter.redact.text import BORDER, Span, Text

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_DONE_BY_US = "betterleaks.private-key", "betterleaks.curl-auth-user"
"""These take more than the secret: all between two mentions of a key, and the user with the password."""


class KingfisherRules:
    """Loads the rules on first use, once for the whole process."""

    _scanner: "Scanner | None" = None

    def __init__(self, on_compile: Callable[[], None] | None = None) -> None:
        self._on_compile = on_compile

    def __call__(self, text: Text) -> Iterator[Span]:
        if KingfisherRules._scanner is None:
            KingfisherRules._scanner = load_scanner(self._on_compile)
        # Hidden findings count too: they are the other half of a credential, such as AWS's secret key.
        for finding in KingfisherRules._scanner.scan(text.flat):
            place = finding.location
            start, end = place["start_offset"], place["end_offset"]
            found = text.raw[start:end]
            if finding.rule_id not in _DONE_BY_US and BORDER not in found and is_literal(found):
                yield Span(start, end, SECRET, found)


def rule_set() -> str:
    """Kingfisher's rules are built into it, so its version is theirs."""
    import kingfisher_sdk

    return f"kingfisher {kingfisher_sdk.__version__}"


def load_scanner(on_compile: Callable[[], None] | None) -> "Scanner":
    """Kingfisher checks the cache's owner and digest, and does without a cache that it cannot trust or write."""
    import kingfisher_sdk
    import platformdirs

    root = os.environ.get("KF_RULE_CACHE_DIR") or platformdirs.user_cache_dir("reporter", appauthor=False)
    folder = Path(root, f"secret-rules-{kingfisher_sdk.__version__}")
    if on_compile and not any(folder.glob("*.vscdb")):
        on_compile()
    return kingfisher_sdk.Scanner(kingfisher_sdk.Rules(cache_dir=folder), base64=False)
