"""Each change of a release finds its evidence by content, however it landed."""

import pytest

from reporter.git.program import Repository
from tests.forge import FAILED, FIX, PASSED, TESTS

TAX = {"src/tax.py": "rate = 2\n"}
UNCOVERED, UNTESTED = ("error", "release.uncovered"), ("warning", "release.untested")


def test_a_squash_and_a_change_to_documentation(project):
    project.squash(project.work(("Fix", FIX)), "Fix the total").change("Explain", {"README.md": "# A shop\n"})
    found = project.tag("v1.1.0").release()
    assert found["states"] == [("Fix the total", "tested"), ("Explain", "needs none")]
    assert (found["answer"], found["rules"], found["previous"]) == ("yes", [], "v1.0.0")


def test_a_direct_commit_blocks_until_the_tagged_code_is_tested(project):
    project.squash(project.work(("Fix", FIX)), "Fix the total").change("Hotfix", TAX).tag("v1.1.0")
    assert project.release()["rules"] == [UNCOVERED]
    found = project.test(against=None).release()
    assert (found["answer"], found["rules"]) == ("yes", [("warning", "release.uncovered")])
    assert found["states"] == [("Fix the total", "tested"), ("Hotfix", "no evidence")]
    assert project.release("v1.1.0", "--strict")["code"] == 1
    assert project.test(FAILED, against=None).release()["rules"] == [("error", "release.failed"), UNCOVERED]
    assert project.test("1 passed in 0.01s", against=None).release()["answer"] == "no"


def test_branches_that_never_met_were_not_tested_as_a_whole(project):
    first, second = project.work(("Fix", FIX)), project.work(("Tax", TAX))
    project.squash(first, "Fix").merge(second, "Merge pull request #7 from shop/tax\n\nRaise the tax").tag("v1.1.0")
    found = project.release()
    assert found["states"] == [("Fix", "tested"), ("Raise the tax (#7)", "tested")]
    assert (found["answer"], found["rules"]) == ("not yet", [UNTESTED])


def test_a_run_from_before_a_rebase_did_not_see_the_new_base(project):
    branch = project.work(("Fix", FIX))
    project.change("Hotfix", TAX).switch(branch).git("rebase", "-q", "main")
    project.store_report().switch("main").git("merge", "-q", branch)
    found = project.tag("v1.1.0").release()
    assert (found["states"], found["rules"]) == ([("Hotfix", "no evidence"), ("Fix", "tested")], [UNCOVERED])


@pytest.mark.parametrize("way", ["squash", "merge", "rebase"])
def test_the_base_moved_in_the_same_file(project, way):
    first = project.work(("Low", project.rate(2, "low")))
    second = project.work(("Fix", FIX), ("High", project.rate(20, "high")))
    project.squash(first, "Low")
    project.rebase(second) if way == "rebase" else getattr(project, way)(second, "Fix")
    found = project.tag("v1.1.0").release()
    assert (found["states"], found["rules"]) == ([("Low", "tested"), ("Fix", "tested")], [UNTESTED])
    assert (found["changes"][0]["fit"], found["changes"][0]["differing"]) == ("same edit", ["src/rates.py"])


def test_another_edit_in_a_moved_file_is_other_code(project):
    branch = project.work(("High", project.rate(20, "high") | FIX))
    project.squash(project.work(("Low", project.rate(2, "low"))), "Low")
    project.switch(branch).change("More", project.rate(25, "more")).switch("main").squash(branch, "High")
    found = project.tag("v1.1.0").release()
    assert (found["states"][1], found["rules"]) == (("High", "other code"), [UNCOVERED])


def test_a_rebased_series_is_one_change_and_its_earlier_failure_is_history(project):
    project.branch("fix").change("Try", {"src/cart.py": "total = 9\n", "src/debug.py": "x = 1\n"}).test(FAILED)
    project.change("Mend", FIX).git("rm", "-q", "src/debug.py")
    project.change("Tidy").change("Explain", {"README.md": "# Fixed\n"}).tested().store_report().switch("main")
    found = project.change("Hotfix", TAX).rebase("fix").tag("v1.1.0").release()
    assert found["states"] == [("Hotfix", "no evidence"), ("Try", "tested")]
    assert [each["subject"] for each in found["changes"][0]["series"]] == ["Try", "Mend", "Tidy", "Explain"]


def test_a_tested_change_does_not_vouch_for_an_earlier_one_to_its_file(project):
    project.change("Hotfix", {"src/cart.py": "total = 9\n"}).squash(project.work(("Fix", FIX)), "Fix")
    found = project.tag("v1.1.0").release()
    assert found["states"] == [("Hotfix", "no evidence"), ("Fix", "tested")]
    assert (found["answer"], found["rules"]) == ("yes", [("warning", "release.uncovered")])


def test_part_of_a_tested_branch_is_not_tested(project):
    project.git("cherry-pick", project.work(("Fix", FIX), ("Tax", TAX)))
    assert project.tag("v1.1.0").release()["rules"] == [UNCOVERED]


def test_a_cherry_pick_onto_a_maintenance_branch(project):
    project.squash(project.work(("Low", project.rate(2, "low"))), "Low")
    project.squash(project.work(("High", project.rate(20, "high"))), "High").tag("v1.1.0")
    project.git("switch", "-q", "-c", "maintenance", "v1.0.0")
    project.git("cherry-pick", "main")
    found = project.tag("v1.0.1", "-a", "-m", "A fix").release("v1.0.1")
    assert (found["previous"], found["states"], found["rules"]) == ("v1.0.0", [("High", "tested")], [UNTESTED])


def test_a_reverted_change_does_not_ship_until_it_is_made_again(project):
    project.squash(project.work(("High", project.rate(20, "high")), output=FAILED), "High")
    project.squash(project.work(("Low", project.rate(2, "low"))), "Low").git("revert", "--no-edit", "HEAD~")
    found = project.tag("v1.1.0").release()
    assert ([state for _, state in found["states"]], found["rules"]) == (["reverted", "tested", "reverted"], [UNTESTED])
    project.git("revert", "--no-edit", "HEAD")
    found = project.tag("v1.1.0", "-f").release()
    assert (found["states"][-1][1], found["rules"]) == ("failed", [("warning", "release.failed")])


def test_reverting_what_was_released_needs_evidence(project):
    project.squash(project.work(("Fix", FIX)), "Fix").tag("v1.1.0").git("revert", "--no-edit", "HEAD")
    assert project.tag("v1.1.1").release("v1.1.1")["rules"] == [UNCOVERED]


def test_a_merge_of_many_changes_is_taken_apart(project):
    project.branch("develop")
    project.squash(project.work(("Fix", FIX), base="develop"), "Fix").change("Hotfix", TAX)
    found = project.switch("main").merge("develop", "Release").tag("v1.1.0").release()
    assert found["states"] == [("Fix", "tested"), ("Hotfix", "no evidence")]


def test_what_a_merge_changes_by_itself_has_no_evidence(project):
    project.git("merge", "-q", "--no-ff", "--no-commit", project.work(("Fix", FIX)))
    found = project.change("Merge", TAX).tag("v1.1.0").release()
    assert (found["states"], found["rules"]) == ([("Fix", "tested"), ("Merge", "no evidence")], [UNCOVERED])
    assert (found["changes"][0]["kind"], found["changes"][0]["needs_evidence"]) == ("resolution", ["src/tax.py"])


def test_a_merge_that_changes_only_documentation_by_itself_is_listed(project):
    project.git("tag", "v1.0.1", project.work(("Fix", FIX), output=None))
    project.git("merge", "-q", "--no-ff", "--no-commit", "v1.0.1")
    found = project.change("Merge", {"README.md": "# Fixed\n"}).tag("v1.1.0").release()
    assert found["states"] == [("Merge", "needs none")]


@pytest.mark.parametrize("output", [None, FAILED])
def test_a_fix_that_another_branch_released_is_not_listed_again(project, output):
    stable = project.work(("Fix", FIX), output=output)
    project.git("tag", "v1.0.1", stable)
    project.switch(stable).change("Explain", {"README.md": "# Fixed\n"}).switch("main").change("Hotfix", TAX)
    found = project.merge(stable, "Merge stable").tag("v1.1.0").release()
    assert found["states"] == [("Hotfix", "no evidence"), ("Explain", "needs none")]


def test_a_fix_that_was_merged_before_its_own_release_is_not_listed_again(project):
    stable = project.work(("Fix", FIX), ("Tax", TAX), output=None)
    project.merge(stable, "Merge stable").switch(stable).git("switch", "-q", "--detach", "HEAD~")
    project.change("Release 1.0.1").tag("v1.0.1").switch("main").change("Explain")
    assert project.tag("v1.1.0").release()["states"] == [("Tax", "no evidence"), ("Explain", "needs none")]


def test_a_merge_that_drops_a_released_fix_needs_evidence(project):
    project.git("tag", "v1.0.1", project.work(("Fix", FIX)))
    project.git("merge", "-q", "--no-ff", "-s", "ours", "v1.0.1")
    (change,) = project.tag("v1.1.0").release()["changes"]
    assert (change["kind"], change["needs_evidence"]) == ("resolution", ["src/cart.py"])


@pytest.mark.parametrize(("is_tested", "state"), [(True, "tested"), (False, "no evidence")])
def test_the_conflict_of_a_released_fix_is_the_merges_own(project, is_tested, state):
    project.git("tag", "v1.0.1", project.work(("Fix", FIX), output=None))
    project.change("Hotfix", {"src/cart.py": "total = 5\n"}).branch("merging")
    project.git("merge", "-q", "--no-commit", "-s", "ours", "v1.0.1")
    project.change("Merge stable", {"src/cart.py": "total = 6\n"})
    (project.test() if is_tested else project).switch("main").git("merge", "-q", "merging")
    assert project.tag("v1.1.0").release()["states"] == [("Hotfix", "no evidence"), ("Merge stable", state)]


@pytest.mark.parametrize(("output", "states"), [(None, ["Merge"]), (PASSED, ["Fix", "Round"])])
def test_what_a_branch_merged_from_main_is_listed_once(project, output, states):
    branch = project.work(("Fix", FIX), output=output)
    project.squash(project.work(("Tax", TAX)), "Tax").switch(branch).merge("main", "Catch up")
    project.change("Round", {"src/round.py": "digits = 2\n"}).switch("main").merge(branch, "Merge")
    assert [subject for subject, _ in project.tag("v1.1.0").release()["states"]] == ["Tax", *states]


@pytest.mark.parametrize("own", [{}, {"src/round.py": "digits = 2\n"}])
def test_an_octopus_is_taken_apart(project, own):
    project.git("merge", "-q", "--no-ff", "--no-commit", project.work(("Fix", FIX)), project.work(("Tax", TAX)))
    states = project.change("Merge", own).tag("v1.1.0").release()["states"]
    assert states == [("Fix", "tested"), ("Tax", "tested"), *[("Merge", "no evidence")] * len(own)]


@pytest.mark.parametrize(
    ("output", "rules"), [(PASSED, []), (FAILED, [("error", "release.failed")]), ("no tests ran in 0.01s", [UNCOVERED])]
)
def test_evidence_must_pass(project, output, rules):
    project.squash(project.work(("Fix", FIX), output=output), "Fix").tag("v1.1.0")
    assert [each for each in project.release()["rules"] if each[0] == "error"][-1:] == rules
    assert project.test(against=None).release()["answer"] == "yes"


def test_a_teammates_later_failure_is_not_hidden(project):
    branch = project.work(("Fix", FIX))
    project.switch(branch).test(FAILED).switch("main").squash(branch, "Fix")
    found = project.tag("v1.1.0").release()
    assert (found["answer"], found["states"]) == ("no", [("Fix", "failed")])


def test_a_weakened_test_is_called_out_with_or_without_evidence(project):
    project.change("Skip", {"tests/test_cart.py": "import pytest\n@pytest.mark.skip\n" + TESTS})
    project.change("Restore", {"tests/test_cart.py": TESTS + "\n"})
    branch = project.work(("Drop", FIX | {"tests/test_cart.py": "def test_total():\n    total([1, 2])\n"}))
    project.squash(branch, "Drop\n\nReporter-Waive: test.weakened It moves to billing.").tag("v1.1.0")
    waivers = [[finding["waiver"] for finding in each["weakened"]] for each in project.release()["changes"]]
    assert waivers == [["It moves to billing."], [], [None]]
    assert "It moves to billing." in project.reporter("check").out


def test_a_committed_bundle_counts(project):
    project.branch("fix").change("Fix", FIX).tested()
    assert project.reporter("report", *project.captures, "-o", "evidence/fix").code == 0
    project.change("Add the evidence").switch("main").squash("fix", "Fix")
    found = project.tag("v1.1.0").release()
    assert (found["answer"], found["states"]) == ("yes", [("Fix", "tested")])
    assert "reports/fix/" in project.pages()["releases/v1.1.0"]


def test_more_changes_take_no_more_git_processes(project, monkeypatch):
    def processes(tag):
        for number in range(len(tag) - 1):
            project.merge(project.work((tag, {f"src/{tag}_{number}.py": "x = 1\n"})), "Merge")
            project.change("Hotfix", {"tests/test_cart.py": f"{TESTS}# {tag} {number}\n"})
        project.tag(tag)
        started, start = [], Repository.start
        with monkeypatch.context() as patch:
            patch.setattr(Repository, "start", lambda *given, **named: started.append(1) or start(*given, **named))
            assert len(project.release(tag)["changes"]) == 2 * (len(tag) - 1)
        return len(started)

    assert processes("v2") == processes("v3.0.0")
