import pytest

from reporter import api
from tests.agents import Claude, endings, read
from tests.world import SESSION_ID

LOG = "/tmp/claude/shop/s/tasks/b1.output"
WHOLE = "test_a PASSED\n1 failed, 1 passed in 0.1s\n"


def preview(path=f"/home/kestrel/.claude/projects/shop/{SESSION_ID}/tool-results/b7.txt"):
    return f"<persisted-output>\nOutput too large (60KB). Full output saved to: {path}\n\nPreview:\n</persisted-output>"


def long_run(**fields):
    return Claude(**fields).runs("pytest -v | tee log", preview(), stdout="test_a PASSED")


def side_file(folder, text=WHOLE):
    (path := folder / SESSION_ID / "tool-results/b7.txt").parent.mkdir(parents=True)
    path.write_text(text)
    return path


def in_background():
    return Claude().runs("pytest", "Command running in background with ID: b1.", backgroundTaskId="b1")


@pytest.mark.parametrize("given", ["folder", "file", "renamed file", "sub-agent", "chosen"])
def test_saved_output_is_read_and_is_one_of_the_sources(tmp_path, given):
    side_file(tmp_path)
    if given == "sub-agent":
        path = long_run(isSidechain=True, agentId="a").save(tmp_path / SESSION_ID / "subagents", "agent-a.jsonl")
    else:
        path = long_run().save(tmp_path, "run.jsonl" if given == "renamed file" else None)
    options = {"session": SESSION_ID} if given == "chosen" else {}
    records = api.collect(tmp_path if given in ("folder", "chosen") else path, **options).evidence.records
    assert [(each.output, each.output_partial) for each in records.commands] == [(WHOLE, False)]
    assert [each.name.endswith("tool-results/b7.txt") for each in records.sources].count(True) == 1
    assert records.skipped == []


@pytest.mark.parametrize("way", ["path", "link", "session id"])
def test_no_path_in_the_evidence_leads_elsewhere(tmp_path, way):
    elsewhere, folder = side_file(tmp_path / "elsewhere"), tmp_path / "project"
    if way == "link":
        (folder / SESSION_ID).mkdir(parents=True)
        (folder / SESSION_ID / "tool-results").symlink_to(elsewhere.parent)
    session = Claude(f"../elsewhere/{SESSION_ID}" if way == "session id" else SESSION_ID)
    records = read(session.runs("pytest", preview(elsewhere), stdout="start").save(folder, "run.jsonl"))
    assert [(each.output, each.output_partial) for each in records.commands] == [("start", True)]


def test_huge_saved_output_keeps_whole_lines_of_both_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("reporter.sources.agents.claude.logs._HEAD_BYTES", 8)
    monkeypatch.setattr("reporter.sources.agents.claude.logs._TAIL_BYTES", 8)
    side_file(tmp_path, "first\n" + "middle\n" * 9 + "last\n")
    (command,) = read(long_run().save(tmp_path)).commands
    assert (command.output, command.output_partial) == ("first\nlast\n", True)


def test_without_its_file_saved_output_is_what_the_agent_saw_of_it(tmp_path):
    session = long_run().runs(f"tail -2 ~/.claude/projects/shop/{SESSION_ID}/tool-results/b7.txt", WHOLE)
    run = next(each for each in read(session.save(tmp_path)).commands if "pytest" in each.text)
    assert (run.output, run.output_partial) == (WHOLE.strip(), True)


@pytest.mark.parametrize(
    ("line", "output", "partial"),
    [
        (f"cat {LOG}", WHOLE, False),
        (f"sleep 30 && cat '{LOG}'", WHOLE, False),
        (f"tail -5 {LOG}", WHOLE, True),
        (f"cat {LOG} | grep -i passed", WHOLE, True),
        (f"cat {LOG}; pytest", "", False),
        (f"cat {LOG} {LOG.replace('b1', 'b2')}", "", False),
        (f"wc -l {LOG}", "", False),
    ],
)
def test_background_log_that_a_line_only_shows(tmp_path, line, output, partial):
    run = read(in_background().runs(line, WHOLE).runs(line, WHOLE).save(tmp_path)).commands[-1]
    assert (run.text, run.output.strip(), run.output_partial) == ("pytest", output.strip(), partial)


@pytest.mark.parametrize(
    ("last", "ending"), [("[exited with code 1]", ("exited", 1, True)), ("[killed]", ("interrupted", None, False))]
)
def test_logs_last_line_says_how_it_ended(tmp_path, last, ending):
    session = in_background().uses("Read", {"file_path": LOG}, f"     1\t1 failed\n     2\t{last}")
    records = read(session.save(tmp_path))
    assert (endings(records), records.commands[0].output.strip()) == ([ending], "1 failed")


def test_command_that_is_moved_to_the_background_has_no_code_yet(tmp_path):
    text = "..\nCommand did not complete within its 1s timeout and was moved to the background (ID: b1). Read it."
    (command,) = read(Claude().runs("pytest", text).save(tmp_path)).commands
    assert (command.state, command.exit_code, command.output) == ("running", None, "..\n")


@pytest.mark.parametrize(("between_turns", "ends"), [(True, [True, True]), (False, [False, True])])
def test_news_of_a_task_begins_a_turn_only_if_the_agent_had_stopped(tmp_path, between_turns, ends):
    session, news = in_background().says("Done."), "<task-notification><task-id>b1</task-id></task-notification>"
    if between_turns:
        session.hears(news)
    else:
        session.row("attachment", attachment={"type": "queued_command", "prompt": news})
    assert [each.ends_turn for each in read(session.says("Noted.").save(tmp_path)).statements] == ends
