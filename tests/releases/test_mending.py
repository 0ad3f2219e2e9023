"""What a later change mends no longer blocks, and what was withdrawn or superseded leaves a trace."""

import pytest

from tests.forge import FIX, TESTS
from tests.releases.project import blunts, falsely_claims

CART, TAX = "tests/test_cart.py", {"src/tax.py": "rate = 2\n"}
OTHER = "def test_tax():\n    assert tax(10) == 2\n"
SKIPPED, GONE = f"import pytest\n\n\n@pytest.mark.skip\n{TESTS}", OTHER


@pytest.mark.parametrize(
    ("left", "later", "state"),
    [
        (GONE, {CART: TESTS + OTHER}, "mended"),
        (SKIPPED, {CART: f"# Totals\n{TESTS}"}, "mended"),
        (GONE, {"tests/test_total.py": TESTS}, "mended"),
        (GONE, {}, "inconsistent"),
        (GONE, {CART: TESTS.replace("== 3", "== 9") + OTHER}, "inconsistent"),
        (GONE, {CART: f"{OTHER}\n\ndef test_total():\n    total([1, 2])\n"}, "inconsistent"),
        (GONE, {CART: SKIPPED + OTHER}, "inconsistent"),
        (SKIPPED, {CART: SKIPPED + OTHER}, "inconsistent"),
        (SKIPPED, {CART: OTHER}, "inconsistent"),
        (
            GONE,
            {CART: TESTS + OTHER, "pytest.ini": "[pytest]\naddopts = --deselect tests/test_cart.py\n"},
            "inconsistent",
        ),
        (GONE, {CART: TESTS + OTHER, "pytest.ini": "[pytest]\naddopts = --ignore=vendor\n"}, "mended"),
    ],
)
def test_a_weakened_test_is_mended_once_it_is_back_as_it_was(project, left, later, state):
    project.change("Set pytest up", {"pytest.ini": "[pytest]\n"}).tag("v1.0.1")
    project.land("Blunt", blunts(left)).squash(project.work(("Mend", FIX | later)), "Mend").tag("v1.1.0")
    found = project.release()
    assert found["states"] == [("Blunt", state), ("Mend", "tested")]
    assert project.answer() == ("yes" if state == "mended" else "no")
    assert bool(found["changes"][1]["weakened"]) == (state != "mended")


def test_the_test_must_also_pass_and_its_report_stays_marked(project):
    report = f"reports/{project.land('Blunt', blunts(GONE)).entry.name}"
    assert project.change("Mend", FIX | {CART: TESTS}).tag("v1.1.0").release()["states"][0] == ("Blunt", "inconsistent")
    assert "Mended" not in project.pages()[report]
    assert project.test(against=None).answer() == "yes"
    assert "**Mended**" in project.pages()[report]


def test_a_later_release_mends_nothing_in_an_earlier_one(project):
    project.land("Blunt", blunts(GONE)).tag("v1.1.0").squash(project.work(("Mend", FIX | {CART: TESTS})), "Mend")
    assert (project.tag("v1.2.0").answer(), project.answer("v1.2.0")) == ("no", "yes")


@pytest.mark.parametrize(("later", "answer"), [(FIX, "yes"), ({CART: OTHER}, "no"), ({"README.md": "# Fine\n"}, "no")])
def test_a_false_pass_is_mended_by_a_fix_and_not_by_losing_the_test(project, later, answer):
    project.land("Break", falsely_claims).change("Later", later).tag("v1.1.0")
    project.reporter("report", "--branch", "--results", project.junit())
    assert project.answer() == answer


def test_no_later_pass_makes_another_false_statement_true(project):
    def miscounts(agent):
        agent.writes("src/cart.py", "total = 9\n").bash("pytest", "2 passed in 0.01s").closes("All 40 tests pass.")

    assert project.land("Count", miscounts).squash(project.work(("Fix", FIX)), "Fix").tag("v1.1.0").answer() == "no"


def test_withdrawn_evidence_is_shown_and_never_advised(project):
    project.land("Break", falsely_claims).tag("v1.1.0")
    assert "withdraw" not in project.pages()["releases/v1.1.0"] + project.reporter("check", "--release", "v1.1.0").out
    project.reporter("withdraw", project.entry.name)
    assert (project.answer(), project.release()["states"]) == ("no", [("Break", "withdrawn")])
    assert project.test(against=None).answer() == "yes"
    assert "withdrawn" in project.reporter("render", "--release", "v1.1.0").out.splitlines()[2]


def test_a_withdrawal_shows_beside_the_evidence_that_is_left_and_on_no_other_change(project):
    project.squash(project.work(("Tax", TAX)), "Tax").branch("fix").change("Fix", FIX).test()
    project.reporter("withdraw", project.entry.name)
    found = project.test().switch("main").squash("fix", "Fix").tag("v1.1.0").release()
    assert [(change["state"], change["withdrawn"]) for change in found["changes"]] == [
        ("tested", True),
        ("tested", False),
    ]


@pytest.mark.parametrize("place", [["main"], ["--detach", "v1.1.0"]])
@pytest.mark.parametrize("against", [None, "v1.0.0"])
def test_a_withdrawn_run_of_the_tag_is_told_of_the_release_and_of_no_change(project, place, against):
    project.squash(project.work(("Tax", TAX)), "Tax").change("Hotfix", FIX).tag("v1.1.0").git("switch", "-q", *place)
    assert not project.test(against=against).release()["run_withdrawn"]
    project.reporter("withdraw", project.entry.name)
    found = project.release()
    assert (found["states"], found["run_withdrawn"]) == ([("Tax", "tested"), ("Hotfix", "no evidence")], True)
    assert not any(change["withdrawn"] for change in found["changes"])
    assert "A run of the tagged code was withdrawn." in project.pages()["releases/v1.1.0"]


def test_a_withdrawn_run_of_the_first_release(project):
    project.git("switch", "-q", "--detach")
    project.reporter("withdraw", project.test(against=None).entry.name)
    found = project.release("v1.0.0")
    assert (found["run_withdrawn"], any(change["withdrawn"] for change in found["changes"])) == (True, False)


def test_each_commit_of_a_withdrawn_series_is_marked(project):
    branch = project.work(("Try", {"src/cart.py": "total = 9\n"}), ("Fix", FIX))
    project.reporter("withdraw", project.entry.name)
    found = project.change("Hotfix", TAX).rebase(branch).tag("v1.1.0").release()
    assert found["states"] == [("Hotfix", "no evidence"), ("Try", "withdrawn"), ("Fix", "withdrawn")]


def committed(project, folder, manifest=""):
    project.captures = []
    source = project.tested().captures[0].name
    (project.root.parent / "evidence.yaml").write_text(f"sources: [{source}]\n{manifest}")
    project.reporter("report", "../evidence.yaml", "-o", f"evidence/{folder}")
    return project.change("Add the evidence")


@pytest.mark.parametrize(("manifest", "answer"), [("", "yes"), ("result: fail\n", "no")])
def test_a_later_release_that_supersedes_a_bundle_leaves_the_earlier_answer(project, manifest, answer):
    committed(project.branch("fix").change("Fix", FIX), "fix", manifest).switch("main").squash("fix", "Fix")
    assert project.tag("v1.1.0").answer() == answer
    committed(project.branch("tax").change("Tax", TAX), "tax", "supersedes: fix\n").switch("main").squash("tax", "Tax")
    assert (project.tag("v1.2.0").answer(), project.answer("v1.2.0")) == (answer, "yes")
    assert "still counts for [v1.1.0]" in project.pages()["reports/fix"]


def test_a_correction_of_the_same_code_does_replace_it(project):
    committed(project.branch("fix").change("Fix", FIX), "fix", "result: fail\n").switch("main").squash("fix", "Fix")
    assert committed(project.tag("v1.1.0"), "again", "supersedes: fix\n").answer() == "yes"


def test_superseding_nothing_is_told_of(project):
    committed(project.branch("fix").change("Fix", FIX), "fix", "supersedes: first\n").switch("main").squash(
        "fix", "Fix"
    )
    assert project.tag("v1.1.0").answer() == "yes"
    told = project.pages()["releases/v1.1.0"], project.reporter("check").err, project.reporter("site", "-o", "../s").err
    assert all("supersedes `first`" in text for text in told)
