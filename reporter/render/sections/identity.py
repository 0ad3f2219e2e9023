"""Whose run this was: agent, model, ids, versions and code."""

from collections.abc import Iterator
from itertools import islice

from reporter.checks.rule import plural
from reporter.model.base import Ref, Usage
from reporter.model.evidence import Records
from reporter.render import wording
from reporter.render.escape import Markdown, code
from reporter.render.formats import NOT_RECORDED, moment
from reporter.render.page import Page, section

Fact = tuple[str, str | None, Ref | None]
"""A label, a value and where it was read."""

_VALUES_PER_LABEL = 6
_SHORT_COMMIT = 12


def _who(records: Records) -> Iterator[Fact]:
    for session in records.sessions:
        version = _version_of(records, session.runtime) or session.version
        yield "Runtime", f"{session.runtime} {version}" if version else session.runtime, session.ref
    keyed = [(session.key, session.ref) for session in records.sessions] + [(run.key, run.ref) for run in records.runs]
    yield from (("Agent", code(lead.agent), lead.ref) for lead in records.sessions if lead.agent and not lead.parent)
    yield from (("Agent", code(envelope.agent), envelope.ref) for envelope in records.envelopes if envelope.agent)
    yield from (("Session key", code(key), ref) for key, ref in keyed if key)
    yield from (("Model", code(model), session.ref) for session in records.sessions for model in session.models)
    yield from (("Model", code(envelope.route), envelope.ref) for envelope in records.envelopes if envelope.route)


def _version_of(records: Records, runtime: str) -> str | None:
    return next((version.version for version in records.versions if _same_tool(version.tool, runtime)), None)


def _same_tool(tool: str, runtime: str) -> bool:
    return runtime.lower().replace(" ", "-").startswith(tool.replace(" ", "-"))


def _ids(records: Records) -> Iterator[Fact]:
    yield from (("Session", code(session.id), session.ref) for session in records.sessions if not session.parent)
    yield from (("Session", code(envelope.session), envelope.ref) for envelope in records.envelopes if envelope.session)
    yield from (("Sub-agent", code(session.id), session.ref) for session in records.sessions if session.parent)
    yield from (("Run", code(run.id), run.ref) for run in records.runs)
    yield from (("Run", code(envelope.run), envelope.ref) for envelope in records.envelopes if envelope.run)
    yield from (("Workspace", code(session.cwd), session.ref) for session in records.sessions if session.cwd)


def _setting(records: Records) -> Iterator[Fact]:
    runtimes = {session.runtime for session in records.sessions}
    for used in records.versions:
        if not any(_same_tool(used.tool, name) and used.version == _version_of(records, name) for name in runtimes):
            yield "Version", Markdown(f"{code(used.tool)} {code(used.version)}"), used.ref
    yield from ((fact.label, code(fact.value), fact.ref) for fact in records.facts)
    for state in records.code:
        changes = f" with {plural(len(state.uncommitted), 'uncommitted change')}" if state.uncommitted else ""
        when = "as the command ran" if state.when == "run" else "at collection time, after the run"
        commit = Markdown(f"{code(state.commit[:_SHORT_COMMIT])}{changes}, read {when}")
        yield "Commit", commit, state.ref if state.when == "run" else None


def _effort(page: Page) -> Iterator[Fact]:
    records = page.records
    if times := wording.period(records):
        yield "Time", Markdown(" to ".join(dict.fromkeys(map(moment, times)))), None
    if records.sessions:
        yield "Tool calls", f"{page.verdict.counts.tool_calls:,}", None
    if records.sessions and page.bundle.evidence.share == "all":
        yield "Tokens", _tokens([session.usage for session in records.sessions]), None


def _tokens(usages: list[Usage | None]) -> Markdown:
    known = [usage for usage in usages if usage]
    if not known:
        return NOT_RECORDED
    parts = [
        f"{sum(used.input_tokens or 0 for used in known):,} in",
        f"{sum(used.output_tokens or 0 for used in known):,} out",
    ]
    if read := sum(used.cache_read_tokens or 0 for used in known):
        parts.append(f"{read:,} read from cache")
    if written := sum(used.cache_write_tokens or 0 for used in known):
        parts.append(f"{written:,} written to it" if read else f"{written:,} written to cache")
    if cost := sum(used.cost_usd or 0 for used in known):
        parts.append(f"{cost:,.2f} USD")
    lacking = f" (not recorded for {plural(len(usages) - len(known), 'session')})" if len(known) < len(usages) else ""
    return Markdown(", ".join(parts) + lacking)


@section(40, "report/identity.md.j2")
def identity_section(page: Page) -> dict[str, object] | None:
    records = page.records
    by_label: dict[str, dict[str, Ref | None]] = {}
    for label, value, ref in (*_who(records), *_ids(records), *_setting(records), *_effort(page)):
        if value:
            by_label.setdefault(label, {}).setdefault(value, ref)
    rows: list[Fact] = []
    for label, values in by_label.items():
        rows += [(label, value, ref) for value, ref in islice(values.items(), _VALUES_PER_LABEL)]
        if len(values) > _VALUES_PER_LABEL:
            rows.append((label, f"and {len(values) - _VALUES_PER_LABEL:,} more", None))
    return {"rows": rows} if by_label.keys() - {"Time"} else None
