import sys

from tests.agents import endings, read, said
from tests.sources.agents.cursor.transcripts import transcript


def test_words_and_calls_are_read_without_results(tmp_path):
    records = read(transcript(tmp_path))
    assert said(records) == [("user", "Mend the sum."), ("agent", "All tests pass.")]
    assert (endings(records), records.edits, records.sessions[0].tool_calls) == ([("unknown", None, False)], [], 2)


def test_user_is_pointed_to_capture(cli, tmp_path):
    done = cli("report", transcript(tmp_path), "-o", "out")
    assert "cursor.no-results" in done.out + done.err
    assert "reporter capture" in done.out + done.err
    assert cli("check", "out", "--require-pass").code == 1


def test_capture_makes_up_for_it(cli, tmp_path):
    cli("capture", "-o", "run.json", "--", sys.executable, "-c", "pass")
    done = cli("report", transcript(tmp_path), "run.json", "-o", "out")
    assert (done.code, "cursor.no-results" in done.out + done.err) == (0, False)
