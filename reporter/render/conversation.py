"""The two ends of the work: what was asked, and what was answered."""

from collections.abc import Iterable

from reporter.model.evidence import Records
from reporter.model.order import last, when
from reporter.model.session import Statement

_TELLING_WORDS = 3


def requests(records: Records) -> list[Statement]:
    """What people asked, in order. A sub-agent's prompt is its parent's word."""
    return sorted(_of_the_leads(records, "user"), key=when)


def first_request(records: Records) -> Statement | None:
    """The first that says something, and is no greeting or bare command such as `/clear`."""
    asked = requests(records)
    telling = (each for each in asked if len(each.text.split(maxsplit=_TELLING_WORDS)) >= _TELLING_WORDS)
    return next(telling, asked[0] if asked else None)


def closing_message(records: Records) -> Statement | None:
    finals = (each for each in records.statements if each.speaker == "envelope" and each.text.strip())
    return last(_of_the_leads(records, "agent")) or last(finals)


def _of_the_leads(records: Records, speaker: str) -> Iterable[Statement]:
    leads = {each.session for each in records.statements if not each.inherited}
    helpers = {each.id for each in records.sessions if each.parent and each.parent in leads}
    own = (each for each in records.statements if each.speaker == speaker and not each.inherited)
    return (each for each in own if each.session not in helpers)
