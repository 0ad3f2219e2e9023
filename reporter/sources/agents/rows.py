"""What the rows of all agents have in common: times, blocks of text and arguments."""

from datetime import datetime

from pydantic import TypeAdapter

from reporter.model.base import Time
from reporter.sources.json_text import Row, as_object

_any_time = TypeAdapter[datetime](Time).validate_python
_UTC_TIME_LENGTH = len("2026-07-05T09:00:00.000Z")
_TEXT_BLOCKS = ("text", "input_text", "output_text")


def parse_time(given: object) -> datetime:
    """Reads ISO text in any zone, and epoch seconds or milliseconds."""
    if type(given) is str and len(given) == _UTC_TIME_LENGTH and given[-1] == "Z":  # Most rows: 0.6 µs against 4.7.
        return datetime.fromisoformat(given)
    return _any_time(given)


def text_of(content: str | list[Row] | None) -> str:
    """The text of a message's content, which is a string or a list of blocks. Images and thinking have none."""
    if isinstance(content, str):
        return content
    return "\n".join([block["text"] for block in content or () if block["type"] in _TEXT_BLOCKS])


def text_arguments(arguments: object) -> dict[str, str]:
    """A call's arguments that are text. A model can send anything: the runtime refuses it, and the row is whole."""
    return {name: value for name, value in as_object(arguments).items() if isinstance(value, str)}
