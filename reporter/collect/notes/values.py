"""What is left to do for values once the bundle has passed the gate. It works on plain data."""

import json
import re
from typing import Any

from reporter.facts.prose.claims import find_note_claims
from reporter.model.bundle import stored_form
from reporter.redact.placeholders import HIDDEN
from reporter.text.names import NAME

_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def settle_values(declarations: dict[str, Any], resolutions: list[dict[str, Any]]) -> None:
    """Hide each value that redaction took out of its excerpt, and find the claims that the numbers make.

    Alone, a value has lost the name before it, and may be only a part of a secret.
    """
    numbers = {}
    for assertion, resolution in zip(declarations.get("assertions", ()), resolutions, strict=False):
        if assertion.get("role") == "value":
            matches = resolution["selections"][0].get("matches", [])
            for match in (match for match in matches if "value" in match):
                if not _stands_in(match["value"], match.get("excerpt", "")):
                    match["value"] = HIDDEN.decode()
                elif len(matches) == 1 and _NUMBER.fullmatch(match["value"]):
                    numbers[assertion["id"]] = match["value"]
    for text in filter(None, map(declarations.get, ("summary", "notes"))):
        filled = NAME.sub(lambda found: numbers.get(found[1].strip(), found[0]), text["text"])
        if filled != text["text"]:
            text["claims"] = list(map(stored_form, find_note_claims(filled)))


def _stands_in(value: str, excerpt: str) -> bool:
    return value in excerpt or json.dumps(value, ensure_ascii=False)[1:-1] in excerpt
