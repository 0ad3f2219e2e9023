import pytest

from reporter import api
from tests.agents import Claude
from tests.world import write_json

FIRST, SECOND = "Mend the wretched totals before my review.", "Now the dismal tax code, and be quick."
ASSERTION = "assertions:\n- says: It was noted\n  found: {source: notes.log, text: wretched}\n"


@pytest.fixture
def folder(tmp_path):
    session = (
        Claude().hears(FIRST).runs("pytest -q", "2 passed in 0.01s").says(f'You asked: "{FIRST}" Both tests pass.')
    )
    session.row("custom-title", customTitle="Wretched totals").hears(SECOND).says("Done.").save(tmp_path, "run.jsonl")
    return tmp_path


def stored(folder, manifest):
    (folder / "evidence.yaml").write_text(manifest)
    return api.collect(folder / "evidence.yaml").data.decode().lower()


@pytest.mark.parametrize(("setting", "kept"), [("all", ["wretched", "dismal"]), ("first", ["wretched"]), ("omit", [])])
def test_how_much_is_stored(folder, setting, kept):
    text = stored(folder, f"sources: [run.jsonl]\nprompts: {setting}\n")
    assert [word for word in ("wretched", "dismal") if word in text] == kept
    assert "both tests pass" in text


def test_an_earlier_attempt_loses_them_too(folder):
    Claude(session="other").hears("Go.").says("Done.").save(folder, "last.jsonl")
    attempts = "earlier_attempts: [{name: one, why: It stalled, sources: [run.jsonl]}]\n"
    assert "wretched" not in stored(folder, f"sources: [last.jsonl]\nprompts: omit\n{attempts}")


def test_an_excerpt_does_not_quote_them(folder):
    (folder / "notes.log").write_text(f"09:00 received {FIRST}\n")
    text = stored(folder, f"sources: [run.jsonl, {{path: notes.log, kind: text}}]\nprompts: omit\n{ASSERTION}")
    assert "before my review" not in text
    assert "09:00 received" in text


def test_a_captured_command_does_not_quote_them(tmp_path):
    times = dict.fromkeys(("started_at", "ended_at"), "2026-07-05T09:00:00Z")
    capture = {
        "reporter_capture": 1,
        "argv": ["openclaw", "agent", "--message", FIRST],
        "cwd": "/srv",
        "state": "exited",
    }
    write_json(tmp_path / "turn.json", capture | times)
    assert "wretched" not in stored(tmp_path, "sources: [turn.json]\nprompts: omit\n")


def test_the_repositorys_setting_outweighs_a_laxer_manifest_and_still_verifies(folder, cli):
    (folder / "reporter.yaml").write_text("prompts: omit\n")
    (folder / "evidence.yaml").write_text("sources: [run.jsonl]\nprompts: all\n")
    cli("report", "evidence.yaml")
    assert "wretched" not in ((folder / "bundle.json").read_text() + (folder / "report.md").read_text()).lower()
    (folder / "reporter.yaml").unlink()
    assert cli("verify", ".", "--sources", "evidence.yaml").code == 0


def test_amend_does_not_pretend_to_take_them_out(folder, cli):
    (folder / "evidence.yaml").write_text("sources: [run.jsonl]\n")
    cli("report", "evidence.yaml")
    (folder / "evidence.yaml").write_text("sources: [run.jsonl]\nprompts: omit\n")
    assert "Collect again" in cli("amend", ".", "evidence.yaml", "--why", "Privacy").err
