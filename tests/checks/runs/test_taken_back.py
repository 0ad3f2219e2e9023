"""Edits that a session took back, and places and words that are spelt another way."""

import pytest

from tests.agents import Claude
from tests.world import PROJECT, verdict_of

PASSED, FAILED = "4 passed in 0.10s", "1 failed, 3 passed in 0.10s"


def replaces(session, old, new, path="total.py"):
    return session.uses("Edit", {"file_path": f"{PROJECT}/{path}", "old_string": old, "new_string": new})


def writes(session, path):
    return session.uses("Write", {"file_path": f"{PROJECT}/{path}", "content": "preview = 1\n"})


def after_a_pass():
    return replaces(Claude().hears("Mend it."), "a = 0", "a = 1").runs("pytest", PASSED)


def judged(session, folder):
    verdict = verdict_of(session.says("All tests pass.").save(folder))
    return verdict.outcome, [finding.rule for finding in verdict.errors]


@pytest.mark.parametrize(
    "session",
    [
        replaces(replaces(after_a_pass(), "b = 1", "b = 2"), "b = 2", "b = 1"),
        replaces(replaces(after_a_pass(), "b = 1", "log()\nb = 1"), "a = 1\nlog()\nb = 1", "a = 1\nb = 1"),
        replaces(writes(after_a_pass(), "preview.py"), "1", "2", "preview.py").runs("rm preview.py"),
        replaces(replaces(after_a_pass(), "b = 1", "b = 2").runs("pytest", FAILED, True), "b = 2", "b = 1"),
        after_a_pass().runs("cat > preview.py <<EOF\nx = 1\nEOF").runs("rm preview.py"),
    ],
)
def test_what_was_taken_back_leaves_the_run_fresh(tmp_path, session):
    assert judged(session, tmp_path) == ("pass", [])


@pytest.mark.parametrize(
    "session",
    [
        replaces(after_a_pass(), "a = 1", "a = 0"),
        replaces(replaces(after_a_pass(), "b = 1", "b = 2"), "b = 2", "b = 3"),
        replaces(replaces(after_a_pass(), "b = 1", "log()\nb = 1"), "log()\nc = 1", "c = 1"),
        replaces(after_a_pass(), "b = 1", "b = 2", "tax.py").runs("rm tax.py"),
        writes(after_a_pass(), "preview.py").runs("rm other.py"),
    ],
)
def test_what_is_still_otherwise_makes_it_stale(tmp_path, session):
    assert judged(session, tmp_path) == ("unknown", ["test.stale"])


def test_a_failure_that_was_only_looked_into_stands(tmp_path):
    session = replaces(Claude().hears("Mend it.").runs("pytest tests/test_tax.py", PASSED), "b = 1", "log()\nb = 1")
    session = replaces(session.runs("pytest", FAILED, True), "log()\nb = 1", "b = 1")
    assert "statement.contradicted" in judged(session, tmp_path)[1]


def test_a_drive_is_the_same_in_git_bash(tmp_path):
    session = Claude(cwd="D:\\shop\\src").hears("Mend it.")
    session.uses("Edit", {"file_path": "d:\\shop\\src\\a.go", "old_string": "1", "new_string": "2"})
    assert judged(session.runs("cd /d/shop/src && go test ./...", "ok  \tshop\t0.1s"), tmp_path) == ("pass", [])


@pytest.mark.parametrize(("failed", "expected"), [(0, ("pass", [])), (2, ("fail", ["statement.contradicted"]))])
def test_dotnet_in_another_language(tmp_path, failed, expected):
    line = f"Fertig! - Fehler: {failed}, erfolgreich: 7, ausgelassen: 0, gesamt: {7 + failed}, Dauer: 1 s - A.dll"
    assert judged(Claude().hears("Mend it.").runs("dotnet test", line, bool(failed)), tmp_path) == expected
