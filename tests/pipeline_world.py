"""Builds VectorStep's pipelines, runs and database. Scores are given, never worked out, so tests can check the sums."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta

from ruamel.yaml import YAML

from tests.world import START, write_json

RUN_ID = "3d9c41f0-52aa-4e7b-9c06-81b5e2f7a6d4"
NAME = "disk-alert"


def at(seconds):
    return (START + timedelta(seconds=seconds)).replace(tzinfo=None).isoformat()


def step(name, executor="gateway", **settings):
    return {"name": name, "executor": executor, **settings}


def save_yaml(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    YAML().dump(document, path)
    return path


def pipeline(*steps, **settings):
    return {"name": NAME, "trigger": {"match": {"alert": "disk"}}, **settings, "steps": list(steps)}


def row(name, position=0, own=0.9, status="completed", *, branch=None, executor="gateway", **fields):
    return {
        "name": name,
        "index": position * 1000 + (branch or 0),
        "executor": executor,
        "model": "tern-70b",
        "status": status,
        "primary_confidence": own,
        "effective_confidence": None if status == "failed" else own,
        "duration_ms": 8000 if branch is None else None,
        "executed_at": at(10 * position + 9),
        "parsed_output": {"proceed": True, "summary": "The disk is nearly full."},
        **fields,
    }


def gated(plain, trust, *, verifier=None, grounding=None, checks=None, calibration=None, bar=(0.75, "escalate")):
    """A row with a trust report. `verifier` is its score, strategy, floor, and the confidence after it."""
    second, strategy, floor, effective = verifier or (None, None, None, plain["primary_confidence"])
    ceiling = grounding and grounding.get("score")
    passed = all(checks.values()) if checks else None
    signals = {"S": plain["primary_confidence"], "V": second, "S_after_V": effective, "G": ceiling, "D": passed}
    return plain | {
        "verifier_confidence": second,
        "effective_confidence": effective,
        "grounding_score": ceiling,
        "deterministic_passed": passed,
        "trust_report": {
            "version": 5,
            "signals": signals | {"V_combination_strategy": strategy, "V_veto_floor": floor},
            "combined_trust": trust,
            "grounding": grounding,
            "deterministic_checks": checks and [{"name": name, "passed": each} for name, each in checks.items()],
            "calibration": calibration,
            "gate": {"confidence_threshold": bar[0], "on_low_confidence": bar[1]},
        },
    }


def judged(score, enforce=True, **fields):
    return {"computed": True, "enforce": enforce, "score": score, **fields}


def unjudged(reason, enforce=True):
    return {"computed": False, "enforce": enforce, "reason": reason}


def run(*rows, status="completed", **fields):
    times = {"triggered_at": at(0), "completed_at": None if status == "running" else at(60)}
    return {"id": RUN_ID, "pipeline_name": NAME, "status": status, **times, "steps": list(rows), **fields}


def save(folder, record=None, declared=None, library=()):
    if record:
        write_json(folder / "run.json", record)
    if declared:
        save_yaml(folder / "pipeline.yaml", declared)
    for each in library:
        save_yaml(folder / "steps" / f"{each['name']}.yaml", each)
    return folder


def save_database(path, *runs, **other_tables):
    steps = [
        {
            "id": f"{record['id']}-{number}",
            "run_id": record["id"],
            "step_name": each["name"],
            "step_index": each["index"],
        }
        | {key: value for key, value in each.items() if key not in ("name", "index")}
        for record in runs
        for number, each in enumerate(record["steps"])
    ]
    headers = [{key: value for key, value in record.items() if key != "steps"} for record in runs]
    with closing(sqlite3.connect(path)) as database, database:
        for table, rows in {"pipeline_runs": headers, "pipeline_steps": steps, **other_tables}.items():
            columns = list(dict.fromkeys(key for each in rows for key in each))
            database.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
            values = [[_column(key, each.get(key)) for key in columns] for each in rows]
            database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", values)
    return path


def _column(key, value):
    if isinstance(value, dict | list):
        return json.dumps(value)
    return value.replace("T", " ") if key.endswith("_at") and value else value
