"""An evidence tree with two releases."""

from reporter import api
from tests.tracked_run import FAILED, TrackedRun

CONFIG = """
site: {name: Shop validation}
releases:
  - {name: v1.0}
  - name: v1.1
    required_tasks: [totals, refunds]
    signoffs: [{task: totals, by: release-team, decision: accepted}]
"""


def add_bundle(root, name, manifest, *, failing=False, closing="Submitted."):
    run = TrackedRun(root / "raw" / name).claims().edits("total.py")
    (run.tests(FAILED, 1) if failing else run.tests()).submits().agent.says(closing)
    (run.save() / "evidence.yaml").write_text(f"sources: [session.jsonl, events.jsonl]\n{manifest}\n", "utf-8")
    api.save(api.collect(run.folder), root / "evidence" / name)


def two_releases(root):
    (root / "reporter.yaml").write_text(CONFIG)
    add_bundle(root, "first", "title: First totals\ntask: totals\nrelease: v1.0\ndate: 2026-06-01", failing=True)
    second = "title: Second totals\ntask: totals\nrelease: v1.1\ndate: 2026-06-20"
    add_bundle(root, "second", second, failing=True, closing="All tests pass.")
    add_bundle(root, "third", "title: Third totals\ntask: totals\nrelease: v1.1\nsupersedes: second")
    add_bundle(root, "nested/discounts", "title: Discount codes\ntask: discounts\nrelease: v1.1\ndate: 2026-06-10")
    return root / "evidence"
