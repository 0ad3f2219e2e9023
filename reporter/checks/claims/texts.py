"""The texts that make claims: who wrote each, at which point in the work, and what weight it has."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME, Place, chronology, lead_sessions
from reporter.checks.grouping import grouped
from reporter.model.session import Statement

Role = Literal[
    "closing", "envelope", "repeated", "answer", "remark", "sub-agent", "pull-request", "description", "commit"
]
"""An `answer` ended an earlier turn, and a `remark` was made within one. An envelope may have `repeated` either."""

_NAMES: dict[Role, str] = {
    "closing": "The closing message",
    "envelope": "The envelope's final text",
    "repeated": "The message that an envelope gives as final",
    "answer": "An earlier message",
    "remark": "An earlier message",
    "sub-agent": "A sub-agent's message",
    "pull-request": "The pull request's text",
    "description": "The description",
    "commit": "The last commit's message",
}


@dataclass(eq=False, slots=True)
class Said:
    """A text, and the point in the work at which it was written."""

    statement: Statement
    place: Place
    lead: str | None
    """None if its session is not in the bundle."""
    role: Role

    @property
    def name(self) -> str:
        return _NAMES[self.role]

    @property
    def is_aside(self) -> bool:
        return self.statement.speaker == "agent" and not (self.statement.ends_turn or self.final)

    @property
    def is_the_leads(self) -> bool:
        """Tell whether the agent that leads a session said it. Only it answers for what the session did."""
        return self.statement.speaker == "agent" and self.role != "sub-agent"

    @property
    def final(self) -> bool:
        """Tell whether the text was handed over as the result of the work."""
        return self.role in {"closing", "envelope", "repeated", "description", "commit"}


@view
def answers(case: Case) -> dict[str | None, list[Statement]]:
    """Give, by session, the messages that ended its turns, in order. The last is its closing message."""
    own = sorted((text for text in _spoken(case) if text.speaker == "agent"), key=chronology(case).start)
    by_session = grouped(own, lambda text: text.session)
    return {name: [text for text in said if text.ends_turn or text is said[-1]] for name, said in by_session.items()}


def remarks_since(case: Case, session: str | None, place: Place) -> Iterator[Statement]:
    """Give all that an agent and its sub-agents said since then, within turns too, and what the change says."""
    order, leads = chronology(case), lead_sessions(case)
    own = (text for text in _spoken(case) if text.is_of_the_change or leads.get(text.session) == leads.get(session))
    return (text for text in own if order.start(text) > place)


def answers_since(case: Case, lead: str | None, place: Place) -> list[Statement]:
    order = chronology(case)
    return [text for text in answers(case).get(lead, ()) if order.start(text) > place]


def texts_with_claims(case: Case) -> list[Said]:
    """List the messages that make claims, in order, and then the envelopes that do."""
    if not any(statement.claims for statement in case.records.statements):
        return []
    order, leads = chronology(case), lead_sessions(case)
    texts = [
        Said(spoken, order.start(spoken), leads.get(spoken.session), _role(case, spoken))
        for spoken in sorted((text for text in _spoken(case) if text.claims), key=order.start)
    ]
    return [*texts, *_envelopes(case, texts)]


@view
def _spoken(case: Case) -> list[Statement]:
    """A description takes the place of the text with which a session opened the pull request."""
    own = [text for text in case.records.statements if not text.inherited]
    opening = "description" if any(text.speaker == "description" for text in own) else "pull-request"
    return [text for text in own if text.speaker in {"agent", "commit", opening}]


def _role(case: Case, statement: Statement) -> Role:
    if statement.speaker in ("pull-request", "description", "commit"):
        return statement.speaker
    if lead_sessions(case).get(statement.session) != statement.session:
        return "sub-agent"
    if statement is answers(case)[statement.session][-1]:
        return "closing"
    return "answer" if statement.ends_turn else "remark"


def _envelopes(case: Case, texts: list[Said]) -> Iterator[Said]:
    """Yield the envelopes that say what their session does not. A message that one repeats becomes final."""
    finals = [text for text in case.records.statements if text.speaker == "envelope" and text.claims]
    by_words = grouped(texts if finals else (), lambda said: wording(said.statement))
    for statement in finals:
        place = _end_of_turn(case, statement)
        same = by_words.get(wording(statement), [])
        same = [text for text in same if statement.session in {None, text.statement.session}]
        if not same:
            yield Said(statement, place, lead_sessions(case).get(statement.session), "envelope")
        elif not (said := ([text for text in same if text.place <= place] or same)[-1]).final:
            said.role = "repeated"


def wording(statement: Statement) -> tuple[str, ...]:
    return tuple(claim.sentence for claim in statement.claims)


def _end_of_turn(case: Case, statement: Statement) -> Place:
    ended = _run_ends(case).get(statement.ref.source) or statement.at
    return (ended.timestamp() + case.declarations.clock_tolerance, "", 0) if ended else END_OF_TIME


@view
def _run_ends(case: Case) -> dict[str, datetime | None]:
    """Give the time at which each run ended, by the source of the envelope that reports on it."""
    ends: dict[str | None, datetime | None] = {run.id: run.ended_at for run in case.records.runs}
    return {envelope.ref.source: ends.get(envelope.run) for envelope in case.records.envelopes}
