import json
import shutil

import pytest

from reporter import api
from reporter.model.declarations import Declarations, Waiver
from reporter.workflows.check import bundle_check
from reporter.workflows.check import parallel as workers
from tests.git_world import sealed
from tests.world import Agent


@pytest.fixture
def good(tmp_path):
    session = Agent().runs("pytest", "4 passed in 0.10s").save(tmp_path / "raw")
    api.save(api.collect(session), tmp_path / "evidence/good")
    return tmp_path / "evidence/good"


def save(folder, **declared):
    api.save(sealed(declarations=Declarations(**declared)), folder)
    return folder


def rules(done):
    return [each["rule"] for bundle in json.loads(done.out)["bundles"] for each in bundle["findings"]]


def test_exit_codes(cli, good, tmp_path):
    doubtful = save(tmp_path / "doubtful", waivers=[Waiver(rule="test.empty", reason="Unused.")])
    assert cli("check", good, "--strict", "--require-pass").code == 0
    assert cli("check", good, save(tmp_path / "bad", result="pass")).code == 1
    assert cli("check", doubtful).code == 0
    assert cli("check", doubtful, "--strict").code == 1
    short = cli("check", doubtful, "--require-pass")
    assert (short.code, "A pass is required, but the outcome is unknown." in short.out) == (1, True)


@pytest.mark.parametrize("form", ["text", "json", "github", "junit", "sarif"])
def test_an_unreadable_bundle_hides_no_other(cli, tmp_path, form):
    (save(tmp_path / "evidence/a-torn") / "bundle.json").write_text("{")
    save(tmp_path / "evidence/b-bad", result="pass")
    done = cli("check", "evidence", "--format", form)
    assert done.code == 2
    assert "a-torn/bundle.json is not valid JSON" in done.err
    assert "result.mismatch" in done.out


def test_nor_does_one_that_meets_a_bug(cli, good, monkeypatch):
    save(good.parent / "buggy", title="Bug")
    assess = bundle_check.assess
    monkeypatch.setattr(bundle_check, "assess", lambda bundle: {}[0] if bundle.declarations.title else assess(bundle))
    printed = json.loads(cli("check", "evidence", "--format", "json").out)
    assert [each["path"] for each in printed["bundles"]] == ["evidence/good"]
    assert "KeyError" in printed["unreadable"][0]["problem"]


def test_workers_give_what_one_process_does(cli, good, monkeypatch):
    for number in range(70):
        shutil.copytree(good, good.parent / f"run-{number}")
    save(good.parent / "run-40", result="fail")
    monkeypatch.setattr(workers, "_cores", lambda: 1)
    alone = cli("check", "evidence")
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    assert cli("check", "evidence") == alone
    assert alone.out.endswith("71 bundles: 1 failed the check, 70 passed the check.\n")


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda text: text.replace(b"4 passed", b"5 passed"), ["repo.report"]),
        (lambda text: text + b"Approved.\n", ["repo.report"]),
        (lambda text: text[: len(text) // 2], ["repo.report"]),
        (lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"), []),
        (lambda text: text.rstrip(), []),
    ],
)
def test_a_report_must_be_what_its_bundle_renders_to(cli, good, change, found):
    (good / "report.md").write_bytes(change((good / "report.md").read_bytes()))
    assert rules(cli("check", good, "--format", "json")) == found


def test_a_missing_report_or_another_versions_is_no_finding(cli, good):
    (good / "bundle.json").write_bytes(sealed(tool_version="0.0.1").data)
    assert rules(cli("check", good, "--format", "json")) == []
    (save(good) / "report.md").unlink()
    assert rules(cli("check", good, "--format", "json")) == []


def test_leaks_are_found_without_being_repeated(cli, good, tmp_path):
    leaky = save(tmp_path / "leaky", title="Run with DB_PASSWORD=" + "hunter2-" * 2)
    assert cli("check", good, "--leaks").code == 0
    assert cli("check", leaky).code == 0
    done = cli("check", leaky, "--leaks", "--format", "github", "--comment", "comment.md")
    assert (done.code, "repo.leak" in done.out, "/declarations/title" in done.out) == (1, True, True)
    assert "hunter2" not in done.out + (tmp_path / "comment.md").read_text()


def test_the_repositorys_policy_applies_and_leaves_the_report_alone(cli, good, tmp_path):
    (tmp_path / "reporter.yaml").write_text("policy: {model: mock/large}\n")
    (tmp_path / "other.yaml").write_text("policy: {model: mock/small}\n")
    assert rules(cli("check", good, "--format", "json")) == ["policy.violated"]
    assert cli("check", good, "--config", "other.yaml").code == 0


def test_a_misspelt_unwaivable_rule_is_refused(cli, good, tmp_path):
    (tmp_path / "reporter.yaml").write_text("unwaivable: [test.maskd]\n")
    done = cli("check", good)
    assert (done.code, "Did you mean `test.masked`?" in done.err) == (2, True)


def test_a_release_counts_only_its_current_bundles(cli, good, tmp_path):
    (tmp_path / "reporter.yaml").write_text("releases: [{name: v1, required_tasks: [T1]}]\n")
    save(good.parent / "other", release="v0", result="pass")
    save(good.parent / "first", release="v1", task="T1", result="pass")
    done = cli("check", "evidence", "--release", "v1")
    assert (done.code, "release.missing" in done.out, "evidence/other" in done.out) == (1, True, False)
    second = Declarations(release="v1", task="T1", supersedes="first")
    api.save(sealed(api.load(good).evidence.records, second), good)
    assert cli("check", "evidence", "--release", "v1").code == 0
    assert cli("check", "evidence", "--release", "v2").code == 2


def test_the_home_folder_stays_out_of_the_log(cli, good, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir("raw")
    assert cli("check", good).out.startswith("~/evidence/good: ")


def test_the_step_summary_is_added_to_within_its_limit(cli, good, tmp_path, monkeypatch):
    summary = tmp_path / "summary.md"
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    summary.write_text("Earlier.\n")
    cli("check", good, "--format", "github")
    assert summary.read_text().startswith("Earlier.\n<!-- reporter")
    assert "4 passed" in summary.read_text()
    summary.write_text("\n" * (2**20 - 200))
    cli("check", good, "--format", "github")
    assert 2**20 - 200 < summary.stat().st_size <= 2**20
