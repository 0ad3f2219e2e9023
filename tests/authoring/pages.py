"""Writes a manifest with notes around a benchmark's results."""

import json

from reporter import api
from tests.manifests import write_manifest

BENCH = {"p95": 412, "runs": [{"ms": 400, "ok": True}, {"ms": 900, "ok": True}], "config": {"workers": 4, "mode": "a"}}


def at(path, **more):
    return {"source": "bench.json", "at": path, **more}


def authored(folder, notes="A run.\n", bench=BENCH, sources=(), **keys):
    folder.mkdir(exist_ok=True)
    (folder / "bench.json").write_text(json.dumps(bench, indent=1))
    (folder / "notes.md").write_text(notes)
    return write_manifest(folder, notes="notes.md", sources=[{"path": "bench.json", "kind": "probe"}, *sources], **keys)


def page(folder, *arguments, **keys):
    """The report, and the message of each finding by its rule."""
    bundle = api.collect(authored(folder, *arguments, **keys))
    return api.render(bundle), {each.rule: each.message for each in api.check(bundle).findings}
