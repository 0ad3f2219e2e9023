import json
import subprocess

import pytest

from tests.tracked_run import FAILED, TrackedRun
from tests.world import Agent


@pytest.fixture
def run(tmp_path):
    return TrackedRun.honest(tmp_path / "run").save()


def test_report_writes_both_files_and_prints_the_verdict(cli, run, tmp_path):
    done = cli("report", run, "-o", "out")
    assert (done.code, done.err) == (0, "")
    assert done.out.split("\n")[0] == "out: Consistent · outcome pass · review pending"
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["bundle.json", "report.md"]


def test_inconsistent_evidence_is_written_too_and_exits_1(cli, tmp_path):
    done = cli("report", Agent().runs("pytest", FAILED, 1).says("All tests pass.").save(tmp_path), "-o", "out")
    assert (done.code, (tmp_path / "out/report.md").is_file()) == (1, True)
    assert "error statement.contradicted" in done.out
    assert "at session.jsonl:5" in done.out


def test_require_pass_says_what_is_short(cli, tmp_path):
    done = cli("report", Agent().runs("pytest", FAILED, 1).save(tmp_path), "-o", "out", "--require-pass")
    assert (done.code, "Not a pass: the outcome is fail." in done.out) == (1, True)


def test_collect_writes_the_same_bundle_and_no_report(cli, run, tmp_path):
    cli("report", run, "-o", "a")
    assert cli("collect", run, "-o", "b").code == 0
    assert [path.read_bytes() for path in (tmp_path / "b").iterdir()] == [(tmp_path / "a/bundle.json").read_bytes()]


def test_output_inside_the_input_changes_nothing(cli, run):
    written = []
    for _ in range(2):
        cli("report", run, "-o", run / "out")
        written.append((run / "out/bundle.json").read_bytes())
    assert written[0] == written[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run/sesion.jsonl", "-o", "out"], "Did you mean `session.jsonl`?"),
        (["list.txt", "-o", "out"], "list.txt is not evidence that reporter can read"),
        (["empty", "-o", "out"], "No evidence was found in empty"),
        (["-o", "out"], "There is nothing to read"),
        (["run"], "Name one with -o"),
        (["run", "-o", "list.txt"], "Could not write to list.txt"),
        (["run", "-o", "out", "--commit"], "no git repository"),
    ],
)
def test_bad_input_exits_2_and_leaves_earlier_output(cli, run, tmp_path, arguments, message):
    (tmp_path / "list.txt").write_text("milk\n")
    (tmp_path / "empty").mkdir()
    cli("report", run, "-o", "out")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    done = cli("report", *arguments)
    assert (done.code, message in done.err) == (2, True), done.err
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_warns_when_git_would_commit_a_raw_source(cli, run, tmp_path):
    subprocess.run(["git", "init", "-q"], check=True)
    assert "git would commit run/" in cli("report", run, "-o", "out").err
    (tmp_path / ".gitignore").write_text("run/\n")
    assert cli("report", run, "-o", "out").err == ""


def test_repository_redaction_applies(cli, run, tmp_path):
    (tmp_path / "reporter.yaml").write_text("redact: {replace: {Round the totals: project}}\n")
    cli("report", run, "-o", "out")
    assert "Round the totals" not in (tmp_path / "out/bundle.json").read_text("utf-8")


def test_explain(cli):
    assert cli("explain", "TEST.STALE").out.startswith("test.stale (error): Code changed after the last passing run")
    assert "gate.inert" in cli("explain").out
    assert "Did you mean `gate.inert`?" in cli("explain", "gate.inret").err


@pytest.mark.parametrize(("name", "key"), [("bundle", "digests"), ("manifest", "sources"), ("config", "releases")])
def test_schema(cli, name, key):
    assert key in json.loads(cli("schema", name).out)["properties"]
