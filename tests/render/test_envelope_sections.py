import pytest

from reporter import api
from tests.workers import REPLY, WORKER, capture, exchange, exec_envelope, failed_exec, har, registry, save, version


def section(folder, heading, *documents):
    api.save(api.collect(save(folder, *documents)), folder / "out")
    return (folder / "out/report.md").read_text().partition(f"<b>{heading}</b>")[2].partition("</details>")[0]


def test_request_stands_beside_the_answer(tmp_path):
    text = section(tmp_path, "Envelopes", capture(WORKER, exec_envelope(model="tiny")))
    assert "| Direct worker | completed | `mock/small` | ⚠️ another: `mock/tiny` | *not recorded* |" in text
    assert f"```text\n{REPLY}\n```" in text


def test_what_a_bare_envelope_lacks_is_not_recorded(tmp_path):
    text = section(tmp_path, "Envelopes", failed_exec("timeout"))
    assert "| ❌ timed out | *not recorded* |" in text
    assert "Exit code: *not recorded*" in text


def test_long_list_keeps_its_failures_and_its_end(tmp_path):
    calls = [exchange(status=500 if number == 2 else 200, second=number) for number in range(1, 51)]
    rows = [line.split(" | ")[0] for line in section(tmp_path, "Envelopes", har(*calls)).splitlines()]
    assert [int(row[2:]) for row in rows if row[2:].isdigit()] == [2, *range(31, 51)]


@pytest.mark.parametrize(("status", "never"), [("unqualified", True), ("qualified", False)])
def test_a_passing_run_leaves_a_profile_as_the_registry_has_it(tmp_path, status, never):
    text = section(tmp_path, "Worker profile", registry(status=status), capture(WORKER, exec_envelope()), version())
    assert f"**{status}**" in text
    assert ("never qualifies" in text) == never
    assert all(words in text for words in ("external boundary", "H (help text), R (source code)", "✅ matches"))
    assert "otherbot" not in text
