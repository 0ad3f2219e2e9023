"""The two ends of the work: what was asked, and what was answered."""

from collections.abc import Iterable

from reporter.model.evidence import Records
from reporter.model.order import last, when
from reporter.model.session import Statement

_TELLING_WORDS = 3


def requests(records: Records) -> list[Statement]:
    """List what people asked, in order. A sub-agent's prompt is its parent's word."""
    return sorted(_of_the_leads(records, "user"), key=when)


def first_request(records: Records) -> Statement | None:
    """Find the first request that says something, and is no greeting or bare command such as `/clear`."""
    asked = requests(records)
    telling = (message for message in asked if len(message.text.split(maxsplit=_TELLING_WORDS)) >= _TELLING_WORDS)
    return next(telling, asked[0] if asked else None)


def closing_message(records: Records) -> Statement | None:
    finals = (message for message in records.statements if message.speaker == "envelope" and message.text.strip())
    return last(_of_the_leads(records, "agent")) or last(finals)


def _of_the_leads(records: Records, speaker: str) -> Iterable[Statement]:
    leads = {message.session for message in records.statements if not message.inherited}
    helpers = {session.id for session in records.sessions if session.parent and session.parent in leads}
    own = (message for message in records.statements if message.speaker == speaker and not message.inherited)
    return (message for message in own if message.session not in helpers)
