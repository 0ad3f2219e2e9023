"""Who worked, for how long, and at what expense. Backticks mark code."""

from collections.abc import Iterator

from reporter.checks.captures import captured
from reporter.checks.case import Case
from reporter.checks.overview import overview
from reporter.checks.rule import first_few, plural, quote
from reporter.model.base import Usage
from reporter.model.bundle import Bundle
from reporter.model.evidence import Records
from reporter.model.session import Session
from reporter.render import wording
from reporter.render.formats import duration, rounded

_NAMED = 3


def byline(bundle: Bundle, case: Case) -> list[str]:
    if case.records.change and not case.records.change.shows_work:
        return []
    declared, task = bundle.declarations, wording.task(bundle)
    facts = (
        *_who(case),
        _time_at_work(case.records),
        *_expense(case.records),
        task and f"task {quote(task)}",
        declared.release and f"release {quote(declared.release)}",
        declared.supersedes and f"supersedes {quote(declared.supersedes)}",
        str(wording.date(bundle) or ""),
    )
    return [fact for fact in facts if fact]


def _who(case: Case) -> Iterator[str]:
    records = case.records
    runtimes = list(dict.fromkeys(session.runtime for session in records.sessions))
    for runtime in runtimes[:_NAMED]:
        models = [model for session in records.sessions if session.runtime == runtime for model in session.models]
        yield runtime + _in_brackets(models)
    if not runtimes:
        models = [str(envelope.route) for envelope in records.envelopes if envelope.route]
        models += [model for part in overview.ask(records) for model, _ in part.models]
        yield wording.capitalised(wording.subject(records)) + _in_brackets(models)
    leads = len(_leads(records))
    yield plural(leads, "session") if leads > 1 else ""
    yield plural(len(records.sessions) - leads, "sub-agent") if len(records.sessions) > leads else ""
    yield plural(len(captured(case)), "capture") if runtimes and captured(case) else ""


def _in_brackets(models: list[str]) -> str:
    return f" ({first_few(dict.fromkeys(models), _NAMED)})" if models else ""


def _leads(records: Records) -> list[Session]:
    names = {session.id for session in records.sessions}
    return [session for session in records.sessions if session.parent not in names]


def _time_at_work(records: Records) -> str:
    leads = _leads(records)
    if leads and all(lead.seconds_at_work is not None for lead in leads):
        seconds = sum(lead.seconds_at_work or 0 for lead in leads)
        return f"{duration(seconds)} of work" if seconds else ""
    spans = [(lead.ended_at - lead.started_at).total_seconds() for lead in leads if lead.started_at and lead.ended_at]
    if spans:
        return f"{duration(sum(spans))} from start to end" if sum(spans) else ""
    seconds_taken = sum(envelope.seconds or 0 for envelope in records.envelopes)
    return f"{duration(seconds_taken)} of work" if seconds_taken else ""


def _usages(records: Records) -> list[Usage | None]:
    """List the usage of each session, and of each envelope whose session is not here."""
    read = {session.id for session in records.sessions}
    alone = (turn for turn in records.envelopes if not records.sessions or (turn.session and turn.session not in read))
    return [session.usage for session in records.sessions] + [turn.usage for turn in alone]


def _expense(records: Records) -> Iterator[str]:
    known = [used for used in _usages(records) if used]
    fresh = sum((used.input_tokens or 0) + (used.cache_write_tokens or 0) + (used.output_tokens or 0) for used in known)
    cached = sum(used.cache_read_tokens or 0 for used in known)
    total = sum(used.total_tokens or 0 for used in known)
    if not cached and total > fresh:
        yield f"{rounded(total)} tokens, with any cache"
    elif fresh:
        yield f"{rounded(fresh)} tokens" + (f", and {rounded(cached)} read from cache" if cached else "")
    if (cost := sum(used.cost_usd or 0 for used in known)) >= 0.005:
        yield f"{cost:,.2f} USD"
