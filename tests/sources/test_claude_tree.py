"""Rewinds, and the other things that fork Claude Code's tree of rows or put them out of order."""

from datetime import timedelta

import pytest

from reporter.collect.tidy import tidy
from tests.agents import Claude, read, said
from tests.world import PROJECT, START, iso


class Editing(Claude):
    @property
    def leaf(self):
        return next(row["uuid"] for row in reversed(self.rows) if "uuid" in row)

    def asked(self, text, after=None, backup=None):
        self.hears(text, parentUuid=after or self.leaf)
        if backup:
            snapshot = {"messageId": self.leaf, "trackedFileBackups": {"a.py": {"backupFileName": backup}}}
            self.rows.insert(-1, {"type": "file-history-snapshot", "messageId": self.leaf, "snapshot": snapshot})
        return self

    def edits(self):
        return self.uses("Edit", {"file_path": f"{PROJECT}/a.py", "old_string": "1", "new_string": "2"})


def started(**fields):
    session = Editing(**fields).hears("Test.").runs("pytest").says("It passes.")
    return session, session.leaf


def tidied(session, folder):
    records = read(session.save(folder))
    tidy(records)
    return records


def test_rewound_edit_did_not_happen_and_a_run_on_it_is_marked(tmp_path):
    session, point = started()
    session.row("system", subtype="turn_duration").asked("Break it.").runs("ls").edits().runs("pytest").says("Broken.")
    records = tidied(session.asked("Commit.", after=point).says("Committed."), tmp_path)
    assert (records.edits, [each.rewound for each in records.commands]) == ([], [False, False, True])
    assert [text for _, text in said(records)] == ["Test.", "It passes.", "Commit.", "Committed."]
    assert [each.text for each in records.incidents] == ["The user rewound the session."]


@pytest.mark.parametrize(("backup", "edits"), [("a@v1", 0), ("a@v2", 1)])
def test_edit_stays_if_the_checkpoint_shows_that_only_the_conversation_went_back(tmp_path, backup, edits):
    session, point = started()
    session.asked("Edit.", backup="a@v1").edits().asked("Commit.", after=point, backup=backup)
    assert len(tidied(session, tmp_path).edits) == edits


@pytest.mark.parametrize(("backup", "edits"), [("a@v3", 0), ("a@v2", 1)])
def test_the_same_across_several_turns(tmp_path, backup, edits):
    session, point = started()
    session.asked("Edit.", backup="a@v1").edits().asked("Why?", backup="a@v2").says("Because.")
    assert len(tidied(session.asked("Commit.", after=point, backup=backup), tmp_path).edits) == edits


def test_first_versions_could_not_restore_files(tmp_path):
    session, point = started(version="1.0.51")
    assert tidied(session.asked("Edit.").edits().asked("Commit.", after=point), tmp_path).edits


@pytest.mark.parametrize("fork", ["parallel call", "compaction", "resumed", "lost chain", "local command"])
def test_other_forks_undo_nothing(tmp_path, fork):
    session, point = started()
    session.asked("Edit.").edits()
    call = session.rows[-2]["uuid"]
    if fork == "parallel call":
        session.hears([{"type": "tool_result", "tool_use_id": "other", "content": ""}], parentUuid=call)
    elif fork == "compaction":
        session.row("system", subtype="compact_boundary", parentUuid=None).hears("So far…", isCompactSummary=True)
    elif fork == "resumed":
        session.says("No response requested.", message={"model": "<synthetic>"}, parentUuid=point)
    else:
        text, parent = ("Go on.", None) if fork == "lost chain" else ("<command-name>/cost</command-name>", point)
        session.hears(text, parentUuid=parent)
    records = tidied(session.asked("Commit."), tmp_path)
    assert len(records.edits) == 1
    assert not any("rewound" in each.text for each in records.incidents)


def test_rows_that_a_resumed_session_opens_with_are_history(tmp_path):
    session, _ = started(session="old")
    session.fields["sessionId"] = "new"
    records = read(session.asked("Thanks.").says("Bye.").save(tmp_path))
    assert [each.text for each in records.statements if not each.inherited] == ["Thanks.", "Bye."]
    assert [each.forked_from for each in records.sessions] == [None, "old"]


def test_only_replies_are_held_to_the_clock(tmp_path):
    early = {"timestamp": iso(START - timedelta(minutes=5))}
    session = started()[0].row("system", **early).hears("/clear", **early).row("attachment", attachment={}, **early)
    session.says("Helping.", isSidechain=True, agentId="a", **early).says("", message={"model": "<synthetic>"}, **early)
    assert read(session.save(tmp_path)).clock_steps == []
    assert len(read(session.says("Done.", **early).save(tmp_path)).clock_steps) == 1
