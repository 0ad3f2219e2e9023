"""Dates as people type them."""

import re
from contextlib import suppress
from datetime import date, datetime

_FORMS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", *(f"{form} %Y" for form in ("%d %b", "%d %B", "%b %d", "%B %d")))
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_TIME_OF_DAY = re.compile(r"[Tt ]\d\d?:\d\d.*")
_SEPARATOR = re.compile(r"(?:(?<=\d)(?:st|nd|rd|th))?[-/., ]+")


def parse_date(text: str) -> date:
    """The one day that a text can mean. Raises ValueError if it can mean none, or two."""
    words = _SEPARATOR.sub(" ", _COMPACT.sub(r"\1-\2-\3", _TIME_OF_DAY.sub("", text))).strip()
    readings = set()
    for form in _FORMS:
        with suppress(ValueError):
            readings.add(datetime.strptime(words, form).date())  # noqa: DTZ007 - only the day is kept
    if len(readings) > 1:
        raise ValueError(f"`{text}` could be {min(readings)} or {max(readings)}. Write the one that you mean.")
    if not readings:
        raise ValueError(f"`{text}` is not a date. Write it as YYYY-MM-DD.")
    return readings.pop()
