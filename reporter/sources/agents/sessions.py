"""Which sessions a file holds, and which of them `--session` means."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from reporter.model.errors import ReporterError, did_you_mean
from reporter.sources.reader import Reader
from reporter.sources.source import WRONG_SHAPE, Source

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LISTED = 20


@dataclass(frozen=True)
class SessionInfo:
    """A session, by the names that it goes by."""

    id: str
    key: str | None = None
    parent: str | None = None
    current: bool = False
    """A key passes from one session to the next. This one is known to have it now."""
    note: str = ""
    """What helps a person to choose it from a list."""

    def __post_init__(self) -> None:
        if not (isinstance(self.id, str) and isinstance(self.key, str | None) and isinstance(self.parent, str | None)):
            raise TypeError

    def __str__(self) -> str:
        details = ", ".join(filter(None, (self.key and self.id, self.note)))
        return f"{self.key or self.id} ({details})" if details else self.id


@dataclass(frozen=True)
class SessionReader(Reader):
    """A format whose files `--session` chooses among."""

    holds: Callable[[Source], Iterable[SessionInfo]] = field(kw_only=True)
    """Names the sessions of a file without reading all of it."""

    def sessions(self, source: Source) -> list[SessionInfo]:
        found: list[SessionInfo] = []
        with suppress(*WRONG_SHAPE):  # Reading the file reports the damage.
            found.extend(self.holds(source))
        return list(dict.fromkeys(found))


def chosen_ids(wanted: str, known: Sequence[SessionInfo]) -> set[str]:
    """The sessions with this id or key, and their sub-agents."""
    by_key = [info for info in known if info.key == wanted]
    matches = [info for info in known if info.id == wanted] or [info for info in by_key if info.current] or by_key
    children = defaultdict(list)
    for info in known:
        children[info.parent].append(info.id)
    # A sub-agent's file can be there without its parent's.
    waiting, chosen = [info.id for info in matches] or children.pop(wanted, []), set()
    while waiting:
        chosen.add(session := waiting.pop())
        waiting += children.pop(session, [])
    return chosen


def family_of(wanted: str, known: Sequence[SessionInfo], where: str) -> list[SessionInfo]:
    """List the wanted session of a database, and after it its sub-agents."""
    if not (chosen := chosen_ids(wanted, known)):
        raise no_such_session(wanted, known, where)
    return sorted((info for info in known if info.id in chosen), key=lambda info: (info.parent in chosen, info.id))


def no_such_session(wanted: str, known: Sequence[SessionInfo], where: str) -> ReporterError:
    problem = f"No session in {where} has the id or key `{wanted}`."
    if not known:
        return ReporterError(problem, "Leave out --session: there is no session to choose.")
    names = [name for info in known for name in (info.id, info.key) if name]
    nearest = next((f"Did you mean `{name}`?" for name in names if wanted in name), did_you_mean(wanted, names))
    return ReporterError(problem, f"{nearest} Give --session one of these:{listing(known)}".lstrip())


def listing(known: Sequence[SessionInfo]) -> str:
    """One session a line. Where several files name a session, the one that knows its key is shown."""
    keyed = {info.id for info in known if info.key}
    sessions = list({info.id: info for info in known if info.key or info.id not in keyed}.values())
    more = [f"and {len(sessions) - _LISTED} more"] if len(sessions) > _LISTED else []
    return "".join(f"\n  {line}" for line in [*sessions[:_LISTED], *more])
