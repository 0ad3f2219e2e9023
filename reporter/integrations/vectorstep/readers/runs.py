"""VectorStep's runs: `GET /runs/ID`, `GET /runs`, and its SQLite database."""

import json
from sqlite3 import Connection
from typing import Any, Literal

from reporter.collect.hooks import run_ids
from reporter.integrations.vectorstep.readers.steps import read_step
from reporter.integrations.vectorstep.records import PipelineRun, StepResult
from reporter.model.base import Ref
from reporter.model.errors import ReporterError, did_you_mean
from reporter.model.evidence import Records
from reporter.sources.json_text import Row, label
from reporter.sources.reader import Reader
from reporter.sources.source import Source
from reporter.sources.sqlite import column_names, open_database, table_names

_RUN_KEYS = {"id", "pipeline_name", "triggered_at"}
_MIGRATIONS = ("0001_baseline", "0002_durable_runs", "0003_replay")
_RUNS_LISTED = 20
_FINISHED = "Pipeline finished: "
_RUN_COLUMNS = (
    "id", "pipeline_name", "source", "status", "stage", "triggered_at", "completed_at", "resumed_at", "logs",
)  # fmt: skip
_JSON_COLUMNS = ("trust_report", "parsed_output", "agent_trace")
_STEP_COLUMNS = (
    "id", "step_name", "step_index", "executor", "model", "status", "prompt_hash", "agent_version", "executed_at",
    "duration_ms", "primary_confidence", "verifier_confidence", "effective_confidence", "grounding_score",
    "deterministic_passed", "input_tokens", "output_tokens", "verifier_input_tokens", "verifier_output_tokens",
    "grounding_input_tokens", "grounding_output_tokens", "cost", *_JSON_COLUMNS,
)  # fmt: skip


def _run(ref: Ref, row: Row, origin: Literal["database", "api", "listing"], steps: list[StepResult]) -> PipelineRun:
    traces = [step.trace for step in steps if step.trace]
    return PipelineRun(
        ref=ref,
        id=row["id"],
        pipeline=row["pipeline_name"],
        origin=origin,
        status=row["status"],
        stage=row.get("stage"),
        started_at=row["triggered_at"],
        ended_at=row.get("completed_at"),
        resumed=bool(row.get("resumed_at")),
        replay=row.get("source") == "replay",
        steps=sorted(steps, key=lambda step: step.index),
        tool_calls=sum(trace.tool_calls for trace in traces) if traces else None,
    )


def _read_run(source: Source) -> None:
    steps = []
    for number, row in enumerate(source.mapping["steps"]):
        ref = source.ref(pointer=f"/steps/{number}")
        with source.reading(ref):
            steps.append(read_step(source, ref, row))
    source.emit(_run(source.ref(pointer="/status"), source.mapping, "api", steps))
    source.limit(
        "VectorStep's API leaves out traces, cost and the tokens of verifiers and judges. Its database has them."
    )


def _read_listing(source: Source) -> None:
    rows = dict(enumerate(source.mapping["runs"]))
    wanted = {number: row for number, row in rows.items() if _is_wanted(row, source.wanted_session)}
    for number, row in (wanted or rows).items():
        ref = source.ref(pointer=f"/runs/{number}")
        with source.reading(ref):
            source.emit(_run(ref, row, "listing", []))


def _is_wanted(run: Row, wanted: str | None) -> bool:
    return bool(wanted) and (
        str(run["id"]).startswith(str(wanted).lower()) or wanted in (run["id"], run["pipeline_name"])
    )


def _read_database(source: Source) -> None:
    with open_database(source) as database:
        _note_schema(source, database)
        chosen = _choose(source, database)
        (row,) = _select(database, "pipeline_runs", _RUN_COLUMNS, "id", chosen)
        step_rows = _select(database, "pipeline_steps", _STEP_COLUMNS, "run_id", chosen)
        # The other columns of this table hold the token that grants the approval.
        awaited = _select(database, "pending_approvals", ("step_name",), "run_id", chosen)
    source.add_to_digest(json.dumps([row, step_rows, awaited], sort_keys=True, default=repr).encode())
    source.rows_read = f"run {chosen} and its steps"

    steps = []
    for step in step_rows:
        ref = source.ref(row=f"step_index={step['step_index']}")
        with source.reading(ref):
            parsed = {column: json.loads(step.get(column) or "null") for column in _JSON_COLUMNS}
            steps.append(
                read_step(source, ref, step | parsed | {"name": step["step_name"], "index": step["step_index"]})
            )
    run = _run(source.ref(row="pipeline_runs"), row, "database", steps)
    run.awaits_approval = [str(approval["step_name"]) for approval in awaited]
    with source.reading(run.ref):
        for entry in json.loads(row.get("logs") or "[]"):
            if entry["event"] == "run_finished" and entry["msg"].startswith(_FINISHED):
                run.logged_status = entry["msg"].removeprefix(_FINISHED)
    source.emit(run)


def _select(database: Connection, table: str, wanted: tuple[str, ...], key: str, value: Any) -> list[Row]:
    """Those of the wanted columns that this version of the schema has."""
    present = column_names(database, table)
    columns = [column for column in wanted if column in present]
    if not columns:
        return []
    query = f"SELECT {', '.join(columns)} FROM {table} WHERE {key} = ? ORDER BY {columns[0]}"
    return [dict(zip(columns, row, strict=True)) for row in database.execute(query, (value,))]


def _note_schema(source: Source, database: Connection) -> None:
    if "alembic_version" in table_names(source):
        for (version,) in database.execute("SELECT version_num FROM alembic_version LIMIT 1"):
            if (schema := label(version)) not in _MIGRATIONS:
                source.limit(f"`{source.name}` has the unknown schema `{schema}`, so only known columns were read.")


def _choose(source: Source, database: Connection) -> Any:
    """The id of the run to read: the only one, or the one whose id, start of id or pipeline was asked for."""
    query = "SELECT id, pipeline_name, status, triggered_at FROM pipeline_runs ORDER BY triggered_at DESC, id"
    runs = [dict(zip(("id", "pipeline_name", "status", "at"), row, strict=True)) for row in database.execute(query)]
    if not runs:
        raise ReporterError(f"{source.name} holds no pipeline run.", "Name the database that the service writes to.")
    wanted = source.wanted_session
    exact = [run for run in runs if run["id"] == wanted]
    matches = exact or [run for run in runs if not wanted or _is_wanted(run, wanted)]
    if len(matches) == 1:
        return matches[0]["id"]
    if matches:
        problem, hint = f"{source.name} holds {len(matches):,} runs{f' that match `{wanted}`' if wanted else ''}.", ""
    else:
        names = {str(run[key]) for run in runs[:1000] for key in ("id", "pipeline_name")}
        problem, hint = f"{source.name} has no run `{wanted}`.", did_you_mean(str(wanted), sorted(names))
    listed = matches or runs
    lines = [
        f"  {run['id']}  {run['at']!s:.19}  {run['pipeline_name']}  {run['status']}" for run in listed[:_RUNS_LISTED]
    ]
    lines += [f"  and {len(listed) - _RUNS_LISTED:,} older ones"] if len(listed) > _RUNS_LISTED else []
    raise ReporterError(problem, "\n".join([f"{hint} Pick one with `--session ID`:".lstrip(), *lines]))


RUN = Reader("VectorStep run", lambda source: source.mapping.keys() >= _RUN_KEYS | {"steps"}, _read_run)
LISTING = Reader("VectorStep run list", lambda source: source.mapping["runs"][0].keys() >= _RUN_KEYS, _read_listing)
DATABASE = Reader(
    "VectorStep database", lambda source: table_names(source) >= {"pipeline_runs", "pipeline_steps"}, _read_database
)


@run_ids
def pipeline_run_ids(records: Records) -> list[str]:
    return [run.id for run in records.of(PipelineRun)]
