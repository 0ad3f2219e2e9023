"""Every record has a ref to its source, and its times are in UTC."""

from datetime import UTC, datetime
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


def _in_utc(moment: datetime) -> datetime:
    if moment.tzinfo is UTC:
        return moment
    # The programs that write a time without a zone all mean UTC.
    return moment.replace(tzinfo=UTC) if moment.tzinfo is None else moment.astimezone(UTC)


Time = Annotated[datetime, AfterValidator(_in_utc)]


class Model(BaseModel):
    """Everything that is stored derives from this. Frequent records use `default_factory`, which saves a deep copy."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class Ref(Model):
    """A place in a source: a line of a line format, a JSON Pointer into a document, or a database row."""

    model_config = ConfigDict(frozen=True)

    source: str
    line: int | None = Field(default=None, ge=1)
    pointer: str | None = None
    row: str | None = None
    part: int | None = None
    """Where one place holds several steps: 2 for the second, and so on."""

    def __str__(self) -> str:
        if self.line:
            return f"{self.source}:{self.line}"
        place = " ".join(part for part in (self.row, self.pointer) if part)
        return f"{self.source}#{place}" if place else self.source


RECORD_KINDS: dict[str, type["Record"]] = {}
"""This holds the integrations' kinds of record, by the key under which a bundle stores them."""


class Record(Model):
    """A record is one thing that a source witnessed. An integration adds a kind by giving a subclass `stored_as`."""

    stored_as: ClassVar[str] = ""

    ref: Ref

    def __init_subclass__(cls, stored_as: str = "") -> None:
        super().__init_subclass__()
        cls.stored_as = stored_as
        if stored_as and RECORD_KINDS.setdefault(stored_as, cls) is not cls:
            raise TypeError(f"{cls.__module__} and {RECORD_KINDS[stored_as].__module__} both store `{stored_as}`")


class Usage(Model):
    """Tokens and cost. None means not recorded, never zero."""

    input_tokens: int | None = None
    """Without the two counts of the cache. Where those are None, as in format 1, it is the source's own figure."""
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    output_tokens: int | None = None
    total_tokens: int | None = None
    cost_usd: float | None = None
