import random
import string

import pytest

from reporter import api
from tests.agents import Claude
from tests.world import PROJECT


def edit(agent, path, old, new):
    return agent.uses("Edit", {"file_path": f"{PROJECT}/{path}", "old_string": old, "new_string": new}, "Done.")


def stale(path="total.py", old="return EARLIER", new="return LATER"):
    agent = edit(Claude().hears("Round the totals."), "tax.py", "rate = UNCITED", "rate = 2")
    return edit(agent.runs("pytest", "4 passed in 0.10s"), path, old, new).says("All tests pass.")


def test_only_a_cited_edit_keeps_its_lines(tmp_path):
    bundle = api.collect(stale().save(tmp_path))
    assert [each.lines for each in bundle.evidence.records.edits] == ["", "- return EARLIER\n+ return LATER"]
    assert b"UNCITED" not in bundle.data
    report = api.render(bundle)
    assert "```diff\n- return EARLIER\n+ return LATER\n```" in report.split("\n## ")[0]
    assert report.count("LATER") == 1


def test_with_no_finding_no_line_is_kept(tmp_path):
    agent = stale().hears("Run them again.").runs("pytest", "4 passed in 0.10s").says("All tests pass.")
    assert b"LATER" not in api.collect(agent.save(tmp_path)).data


def test_a_long_edit_is_bounded_and_says_so(tmp_path):
    bundle = api.collect(stale(new="\n".join(f"line_{number} = 1" for number in range(100))).save(tmp_path))
    assert b"line_50" not in bundle.data
    assert "+ line_22 = 1\n[… 77 more changed …]" in api.render(bundle)


@pytest.mark.parametrize("side", ["old", "new"])
def test_the_lines_are_redacted(tmp_path, side):
    secret = "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=24))
    bundle = api.collect(stale(**{side: f'DB_PASSWORD = "{secret}"'}).save(tmp_path))
    assert "DB_PASSWORD" in bundle.evidence.records.edits[-1].lines
    assert secret.encode() not in bundle.data


def test_a_credential_file_keeps_none(tmp_path):
    bundle = api.collect(stale("credentials/load.py").save(tmp_path))
    assert bundle.evidence.records.edits[-1].ref in api.check(bundle).findings[0].refs
    assert b"LATER" not in bundle.data


@pytest.mark.parametrize("setting", ["true", "false"])
def test_a_setting_turns_them_off_and_either_bundle_verifies(cli, tmp_path, setting):
    (tmp_path / "reporter.yaml").write_text(f"edit_excerpts: {setting}")
    session = stale().save(tmp_path / "raw")
    cli("report", session, "-o", "out")
    assert ("LATER" in (tmp_path / "out/bundle.json").read_text()) == (setting == "true")
    (tmp_path / "reporter.yaml").unlink()
    assert cli("verify", "out", "--sources", session).code == 0
