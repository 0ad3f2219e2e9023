"""Builds manifests around evidence, and reads the verdict on their assertions."""

import json
from datetime import timedelta

import pytest

from reporter import api
from reporter.checks.assertions import judgements
from tests.world import START, iso, write_lines


def write_manifest(folder, text="", **keys):
    """JSON is YAML, so each key is written as JSON on a line of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "evidence.yaml"
    path.write_text("".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items()) + text)
    return path


def collected(folder, **keys):
    return api.collect(write_manifest(folder, **keys))


def asserted(folder, keys=None, **method):
    """The bundle of a folder with one assertion."""
    return collected(folder, assertions=[{"says": "It is so", **method}], **(keys or {}))


def judgement(bundle):
    ((_, judged),) = judgements(api.check(bundle).case)
    return judged


def status(folder, keys=None, **method):
    return judgement(asserted(folder, keys, **method)).status


def refusal(path):
    with pytest.raises(api.ReporterError) as caught:
        api.collect(path)
    return str(caught.value)


def claim_log(folder, *claims, name="events.jsonl"):
    """An event log with one claim for each pair of a task and seconds from the start."""
    rows = []
    for number, (task, seconds) in enumerate(claims, 1):
        at, claim = START + timedelta(seconds=seconds), f"C{number:08}"
        lease = {"created_at": iso(at), "lease_expires_at": iso(at + timedelta(hours=4))}
        head = {"id": f"E{number:06}", "timestamp": iso(at), "actor": "agent", "action": "claim.created"}
        payload = {"id": claim, "task_id": task, "claimed_by": "agent", **lease}
        rows.append(head | {"target_kind": "claim", "target_id": claim, "payload_json": payload})
    return write_lines(folder / name, rows)
