"""`failed_runs.json` has what each runner printed for a toy project, less its stack frames, by what was wrong."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.collect.commands import Examiner
from reporter.facts.runners.loading import failure_shown
from reporter.model.base import Ref
from reporter.model.session import Command

RUNS = json.loads(Path(__file__).with_name("failed_runs.json").read_text("utf-8"))
SHOWN = {
    **dict.fromkeys(("assertion", "assertinwords", "raises", "mixed"), "assertion"),
    **dict.fromkeys(("import", "module", "attribute", "method", "keyword", "inassert", "conftest"), "unloaded"),
    **dict.fromkeys(("crash", "none"), None),
}


@pytest.mark.parametrize("name", RUNS)
def test_real_failures(name):
    assert failure_shown(RUNS[name]) == SHOWN[name.partition("/")[2]]


@given(st.sampled_from(sorted(RUNS)), st.sampled_from(["", "web:test: "]), st.sampled_from(["\n", "\r\n"]))
def test_colours_labels_and_line_endings_change_nothing(name, label, ending):
    dressed = ending.join(f"{label}\x1b[31m{line}\x1b[0m" for line in RUNS[name].split("\n"))
    assert failure_shown(dressed) == failure_shown(RUNS[name])


@pytest.mark.parametrize(
    ("output", "unloaded"),
    [(RUNS["pytest/import"], True), (RUNS["pytest/mixed"], False), ("ImportError: optional\n2 passed in 0.1s", False)],
)
def test_only_a_run_that_failed_is_unloaded(output, unloaded):
    command = Command(ref=Ref(source="session.jsonl"), text="pytest -q", output=output, failed=True)
    list(Examiner(()).examine(command))
    assert [run.unloaded for run in command.verifications] == [unloaded]
