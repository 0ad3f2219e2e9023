"""`check --against`, on real repositories."""

import json
import shutil
from datetime import timedelta

import pytest

from reporter import api
from reporter.model.base import Ref
from reporter.model.bundle import Bundle
from reporter.model.declarations import Waiver
from reporter.model.evidence import Records
from reporter.model.session import Command, Edit, Run, Session
from reporter.model.verification import Verification
from tests.git_world import Repo
from tests.world import START

FIX = {"src/cart.py": "total = 1\n"}
REF = Ref(source="session.jsonl", line=1)
STALE, MISSING = (1, {"repo.stale"}), (1, {"repo.missing"})
IN_ORDER = (0, set())


@pytest.fixture
def repo(tmp_path):
    """A branch whose base requires evidence for src/."""
    return Repo(tmp_path).commit({"reporter.yaml": "require_evidence: [src/]\n"}).branch()


@pytest.fixture
def review(cli):
    def run(*options, against="main", path="evidence"):
        done = cli("check", path, "--against", against, "--format", "json", *options)
        assert done.code != 2, done.err
        printed = json.loads(done.out)
        run.findings = printed["findings"] + [each for bundle in printed["bundles"] for each in bundle["findings"]]
        return done.code, {each["rule"] for each in run.findings if not each["waived"]}

    return run


def session_that_edited(path):
    edit = Edit(ref=REF, path=path, tool="write", cwd="~/shop")
    return Records(sessions=[Session(ref=REF, id="s", runtime="OpenClaw")], edits=[edit])


def test_evidence_holds_before_and_after_it_is_committed(repo, review):
    repo.write(FIX | {"src/new.py": "x"}).evidence()
    assert review() == IN_ORDER
    repo.commit()
    assert review() == IN_ORDER


@pytest.mark.parametrize(
    "later",
    [{"src/cart.py": "total = 2\n"}, {"src/cart.py": "total = 0\n"}, {"src/tax.py": "rate = 1\n"}, {"setup.py": "x"}],
    ids=["edited", "reverted", "another file", "new file"],
)
def test_code_that_changes_afterwards_makes_it_stale(repo, review, later):
    repo.commit(FIX).evidence().commit(later)
    assert review() == STALE
    assert f"`{next(iter(later))}` changed after" in review.findings[0]["message"]


@pytest.mark.parametrize("command", [("mv", "src/cart.py", "src/basket.py"), ("rm", "src/tax.py")])
def test_so_does_a_rename_or_a_deletion_that_is_not_even_committed(repo, review, command):
    repo.commit(FIX).evidence().commit().git(*command)
    assert review() == STALE


def test_a_rename_before_the_evidence_does_not(repo, review):
    repo.git("mv", "src/cart.py", "src/basket.py")
    repo.evidence().commit()
    assert review() == IN_ORDER


def test_a_tested_change_that_was_never_committed_is_stale(repo, review):
    repo.commit(FIX).write({"src/tax.py": "rate = 1\n"}).evidence().git("restore", "src/tax.py")
    assert review() == STALE


def test_scratch_files_do_not_count(repo, review):
    repo.commit(FIX).write({"scratch.py": "x"}).evidence()
    (repo.root / "scratch.py").unlink()
    repo.commit().write({"left-by-ci.py": "x"})
    assert review() == IN_ORDER


@pytest.mark.parametrize("name", ["README.md", "src/__pycache__/cart.cpython-311.pyc"])
def test_later_documentation_or_bytecode_only_warns(repo, review, name):
    repo.commit(FIX).evidence().commit({name: "New"})
    assert review() == (0, {"repo.untouched"})


def test_the_evidences_own_files_are_not_code(repo, review):
    repo.commit_on_main({"reporter.yaml": "require_evidence: ['**']\n"}).commit(FIX).evidence()
    own = ("evidence.yaml", "notes.md", "sources/.gitignore", "sources/run.jsonl")
    repo.commit({f"evidence/totals/{name}": "x" for name in own})
    assert review() == IN_ORDER


@pytest.mark.parametrize("rewrite", ["rebase", "squash"])
def test_evidence_outlives_its_commit(repo, review, rewrite):
    old = repo.commit(FIX).git("rev-parse", "HEAD")
    repo.evidence().commit().commit_on_main({"src/tax.py": "rate = 1\n"})
    if rewrite == "rebase":
        repo.git("rebase", "main")
    else:
        repo.git("reset", "--soft", "HEAD~2")
    repo.commit().forget_old_commits()
    assert old not in repo.git("cat-file", "--batch-all-objects", "--batch-check")
    assert review() == IN_ORDER
    repo.commit({"src/cart.py": "total = 2\n"})
    assert review() == STALE


def test_so_it_does_where_the_trunk_has_an_unusual_name(tmp_path, review):
    repo = Repo(tmp_path, trunk="stable").branch().commit(FIX).evidence()
    repo.git("reset", "--soft", "stable")
    repo.commit().forget_old_commits()
    assert review(against="stable") == IN_ORDER


def test_a_rebase_that_changes_the_branchs_file_is_stale(repo, review):
    lines = "\n" * 10
    repo.commit_on_main({"src/cart.py": f"a{lines}b\n"}).git("rebase", "main")
    repo.commit({"src/cart.py": f"A{lines}b\n"}).evidence().commit()
    repo.commit_on_main({"src/cart.py": f"a{lines}B\n"}).git("rebase", "main")
    assert review() == STALE


def test_what_another_base_changes_later_does_not_count(repo, review):
    repo.branch("release").commit({"src/tax.py": "rate = 1\n"}).branch("fix").commit(FIX).evidence().commit()
    repo.git("switch", "release")
    repo.commit({"src/tax.py": "rate = 2\n"}).git("rebase", "release", "fix")
    assert review(against="release") == IN_ORDER


def test_line_endings_and_odd_names_are_no_change(repo, review):
    repo.git("config", "core.autocrlf", "true")
    repo.write({"src/cart.py": "total = 1\r\n", "src/-é, [x].py": "a\r\n"}).evidence().commit()
    shutil.rmtree(repo.root / "evidence")
    repo.git("restore", ".")
    assert b"\r\n" in (repo.root / "evidence/totals/report.md").read_bytes()
    assert review() == IN_ORDER
    repo.commit({"src/-é, [x].py": "b\r\n"})
    assert review() == STALE


def test_a_second_bundle_covers_later_work(repo, review):
    repo.commit(FIX).evidence("first").commit({"src/tax.py": "rate = 1\n"}).evidence("second")
    assert review() == IN_ORDER
    repo.commit({"src/cart.py": "total = 2\n"}).evidence("second")
    assert review() == STALE
    repo.evidence("second", supersedes="first")
    assert review() == IN_ORDER


def test_a_bundle_supersedes_the_one_beside_it_and_no_other_of_that_name(repo, review):
    repo.commit(FIX).evidence("shop/first").commit({"src/cart.py": "total = 2\n"}).evidence("tax/first")
    repo.evidence("tax/second", supersedes="first")
    assert review() == STALE
    repo.evidence("shop/second", supersedes="first")
    assert review() == IN_ORDER


def test_two_stale_bundles_cannot_excuse_each_other(repo, review):
    repo.commit(FIX).evidence("a", supersedes="b").evidence("b", supersedes="a").commit({"src/cart.py": "total = 2"})
    assert review() == STALE


def test_collecting_later_does_not_freshen_a_test_run(repo, review):
    tests = Verification(kind="test", tool="pytest", text="pytest")
    run = Command(ref=Ref(source="tests.json"), text="pytest", at=START, verifications=[tests])
    lint = Command(ref=Ref(source="lint.json"), text="ruff check", at=START + timedelta(hours=1))
    tested = repo.commit(FIX).state()
    linted = repo.commit({"src/cart.py": "total = 2\n"}).state().model_copy(update={"ref": lint.ref})
    repo.evidence(records=Records(commands=[run, lint], code=[tested, linted]), when="collection")
    assert "repo.stale" in review()[1]


def test_a_file_that_no_session_edited_is_named(repo, review):
    repo.commit(FIX).evidence(records=session_that_edited("src/cart.py"), when="collection")
    assert review() == IN_ORDER
    repo.commit({"src/tax.py": "rate = 1\n"}).evidence(records=session_that_edited("src/cart.py"), when="collection")
    assert review() == (0, {"repo.untouched"})
    assert [each["source"] for each in review.findings[0]["refs"]] == ["src/tax.py"]


def test_required_evidence_must_exist_and_be_tied(repo, review):
    repo.commit({"tools/build.py": "x"})
    assert review() == IN_ORDER
    repo.commit(FIX)
    assert review() == MISSING
    repo.evidence(tied=False)
    assert review() == (1, {"repo.missing", "repo.untied"})


@pytest.mark.parametrize("touch", ["nothing", "reformat", "amend", "move"])
def test_an_old_bundle_is_neither_stale_nor_evidence_for_new_work(repo, review, touch):
    repo.commit(FIX).evidence().commit().git("branch", "-f", "main")
    file = repo.root / "evidence/totals/bundle.json"
    stored = json.loads(file.read_bytes())
    if touch == "reformat":
        file.write_text(json.dumps(stored, indent=4))
    elif touch == "amend":
        api.save(Bundle.seal({"title": "Renamed"}, stored["evidence"]), file.parent)
    elif touch == "move":
        repo.git("mv", "evidence/totals", "evidence/new")
    repo.commit({"tools/build.py": "x"})
    assert review() == IN_ORDER
    repo.commit({"src/cart.py": "total = 2\n"})
    assert review() == MISSING


def test_an_old_report_cannot_be_edited_unseen(repo, review):
    repo.evidence().commit().git("branch", "-f", "main")
    repo.commit({"evidence/totals/report.md": "# All is well\n"})
    assert review() == (1, {"repo.report"})


def test_the_branch_cannot_change_its_settings(repo, review):
    repo.commit(FIX | {"reporter.yaml": "", "evidence/reporter.yaml": "require_evidence: []\n"})
    assert review() == MISSING
    assert review("--config", "reporter.yaml") == MISSING


def test_settings_are_the_bases_newest(repo, review):
    repo.commit({"tools/build.py": "x"}).commit_on_main({"reporter.yaml": "require_evidence: [./tools/*.py]\n"})
    assert review() == MISSING


def test_staleness_cannot_be_waived(repo, review):
    repo.commit(FIX).evidence(waivers=[Waiver(rule="repo.stale", reason="Trust me.")]).commit({"src/tax.py": "x"})
    assert review() == STALE


def test_the_base_says_what_else_cannot(repo, review):
    repo.evidence(result="pass", waivers=[Waiver(rule="result.mismatch", reason="Known.")]).commit()
    assert review() == IN_ORDER
    repo.commit_on_main({"reporter.yaml": "unwaivable: [result.*]\n"})
    assert review() == (1, {"result.mismatch"})


def test_the_base_caps_the_clock_tolerance(repo, review, cli):
    backwards = Run(ref=REF, id="r", session="s", started_at=START, ended_at=START - timedelta(minutes=5))
    repo.evidence(records=Records(runs=[backwards]), clock_tolerance=3600).commit()
    assert cli("check", "evidence").code == 0
    assert review() == (1, {"time.order"})
    repo.commit_on_main({"reporter.yaml": "clock_tolerance: 600\n"})
    assert review() == IN_ORDER


def test_an_old_ruleset_or_version_does_not_soften_the_check(repo, review, cli):
    file = repo.evidence(result="pass").root / "evidence/totals/bundle.json"
    stored = json.loads(file.read_bytes())
    file.write_bytes(Bundle.seal(stored["declarations"], stored["evidence"], ruleset=0, tool_version="0.0.1").data)
    assert cli("check", "evidence").code == 0
    assert cli("check", "evidence", "--rules", "latest").code == 1
    assert review() == (1, {"result.mismatch", "repo.report"})


def test_a_bundle_cannot_name_head_as_its_commit(repo, review):
    state = repo.commit(FIX).state().model_copy(update={"commit": "HEAD", "base": None, "files": []})
    repo.evidence(tied=False, records=Records(code=[state]))
    assert review() == STALE


def test_a_bundle_among_code_does_not_hide_that_code(repo, review):
    repo.commit_on_main({"reporter.yaml": ""}).commit(FIX).evidence()
    shutil.move(repo.root / "evidence/totals/bundle.json", repo.root / "src")
    shutil.rmtree(repo.root / "evidence")
    repo.commit({"src/cart.py": "total = 2\n"})
    assert review(path=".") == STALE


def test_a_shallow_clone_works_if_it_reaches_the_merge_base(repo, review, cli, tmp_path_factory):
    repo.commit(FIX).evidence().commit()
    clone = tmp_path_factory.mktemp("clone")
    repo.git("clone", "--depth=1", "--no-single-branch", repo.root.as_uri(), clone)
    refused = cli("check", clone / "evidence", "--against", "origin/main")
    assert (refused.code, "fetch-depth: 0" in refused.err) == (2, True)
    Repo(clone).git("fetch", "--depth=3")
    assert review(path=clone / "evidence", against="origin/main") == IN_ORDER


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["evidence", "--against", "mian"], "Did you mean `main`?"),
        (["evidence", "--against=--output=written"], "no branch, tag or commit"),
        (["evidence", "--against", ""], "no branch, tag or commit"),
        (["evidnce", "--against", "main"], "Did you mean `evidence`?"),
        (["evidence", "--against", "main", "--config", "lax.yaml"], "`main` has no lax.yaml"),
    ],
)
def test_mistakes_are_refused(repo, cli, arguments, words):
    repo.evidence().commit({"lax.yaml": ""})
    done = cli("check", *arguments)
    assert done.code == 2
    assert words in done.err


def test_a_folder_outside_git_is_refused(cli):
    done = cli("check", ".", "--against", "main")
    assert (done.code, "needs a git repository" in done.err) == (2, True)
