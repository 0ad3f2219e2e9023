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
    keyed = [(each.key, each.ref) for each in records.sessions] + [(each.key, each.ref) for each in records.runs]
    yield from (("Agent", code(each.agent), each.ref) for each in records.sessions if each.agent and not each.parent)
    yield from (("Agent", code(each.agent), each.ref) for each in records.envelopes if each.agent)
    yield from (("Session key", code(key), ref) for key, ref in keyed if key)
    yield from (("Model", code(model), each.ref) for each in records.sessions for model in each.models)
    yield from (("Model", code(each.route), each.ref) for each in records.envelopes if each.route)


def _version_of(records: Records, runtime: str) -> str | None:
    return next((each.version for each in records.versions if _same_tool(each.tool, runtime)), None)


def _same_tool(tool: str, runtime: str) -> bool:
    return runtime.lower().replace(" ", "-").startswith(tool.replace(" ", "-"))


def _ids(records: Records) -> Iterator[Fact]:
    yield from (("Session", code(each.id), each.ref) for each in records.sessions if not each.parent)
    yield from (("Session", code(each.session), each.ref) for each in records.envelopes if each.session)
    yield from (("Sub-agent", code(each.id), each.ref) for each in records.sessions if each.parent)
    yield from (("Run", code(each.id), each.ref) for each in records.runs)
    yield from (("Run", code(each.run), each.ref) for each in records.envelopes if each.run)
    yield from (("Workspace", code(each.cwd), each.ref) for each in records.sessions if each.cwd)


def _setting(records: Records) -> Iterator[Fact]:
    runtimes = {each.runtime for each in records.sessions}
    for each in records.versions:
        if not any(_same_tool(each.tool, name) and each.version == _version_of(records, name) for name in runtimes):
            yield "Version", Markdown(f"{code(each.tool)} {code(each.version)}"), each.ref
    yield from ((each.label, code(each.value), each.ref) for each in records.facts)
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
        yield "Tokens", _tokens([each.usage for each in records.sessions]), None


def _tokens(usages: list[Usage | None]) -> Markdown:
    known = [each for each in usages if each]
    if not known:
        return NOT_RECORDED
    parts = [f"{sum(e.input_tokens or 0 for e in known):,} in", f"{sum(e.output_tokens or 0 for e in known):,} out"]
    if read := sum(each.cache_read_tokens or 0 for each in known):
        parts.append(f"{read:,} read from cache")
    if written := sum(each.cache_write_tokens or 0 for each in known):
        parts.append(f"{written:,} written to it" if read else f"{written:,} written to cache")
    if cost := sum(each.cost_usd or 0 for each in known):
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
