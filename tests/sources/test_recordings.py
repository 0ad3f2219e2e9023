from pathlib import Path

from reporter.collect.tidy import tidy
from tests.agents import limits, read

RECORDINGS = Path(__file__).with_name("recordings")


def recorded(name):
    records = read(RECORDINGS / name)
    tidy(records)
    assert (records.damage, records.clock_steps, "does not know" in limits(records)) == ([], [], False)
    return records


def test_claude_code_with_background_commands_and_two_rewinds():
    records = recorded("claude-code-2.1.358.jsonl")
    assert [each.exit_code for each in records.commands if each.background] == [2, 0, 0]
    assert (records.commands[-1].exit_code, records.commands[-1].state) == (137, "interrupted")
    # The first rewind restored the file, and the second only the conversation.
    assert [each.replacements for each in records.edits] == [[("100", "1000")]]
    assert [each.text for each in records.statements if each.speaker == "user"][1:] == ["Three.", "Four."]


def test_codex_with_a_loop_a_condition_parallel_commands_and_kills():
    records = recorded("codex-0.177.3.jsonl")
    assert [(each.text.split()[-1], each.state, each.exit_code) for each in records.commands] == [
        ("test_rounding.py", "exited", 1),
        ("test_price.py", "exited", 0),
        ("3", "exited", 3),
        ("a", "exited", 0),
        ("60", "interrupted", 1),
        ("$$", "interrupted", 137),
        ("late", "exited", 0),
        ("20", "interrupted", -1),
    ]
    edits = [(Path(each.path).name, each.added, each.removed) for each in records.edits]
    assert (edits, limits(records)) == ([("test_rounding.py", 5, 0), ("price.py", 1, 1)], "")
