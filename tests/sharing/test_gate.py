"""`check --against` on stored evidence."""

import json

import pytest

from tests.forge import FAILED, FIX, PASSED, TESTS, forged

SKIPPED = {"tests/test_cart.py": f"import pytest\n\n\n@pytest.mark.skip\n{TESTS}"}


def test_a_pushed_report_passes_and_links_to_the_whole(author, gate, tmp_path):
    entry = author.tested().share()
    done = gate("--require-pass", "--strict", "--comment", tmp_path / "c.md", "--report-url", "https://ci.test/a (1)")
    assert (done.code, done.out.startswith(entry.name)) == (0, True)
    comment = (tmp_path / "c.md").read_text()
    assert "`src/cart.py`" in comment
    assert "(https://ci.test/a%20%281%29)" in comment


def test_it_is_found_after_a_rebase_an_amend_and_a_new_name(forge, author, gate):
    author.tested().share()
    forge.clone().commit({"src/tax.py": "rate = 2\n"}).git("push", "-q")
    author.git("pull", "-q", "--rebase", "origin", "main")
    author.write({"README.md": "# Better\n"}).git("commit", "-qa", "--amend", "-m", "Reworded")
    author.git("push", "-q", "origin", "HEAD:renamed")
    done = gate(branch="renamed")
    assert (done.code, "outcome unknown" in done.out, "`src/tax.py`" in done.out) == (0, True, True)
    assert gate("--require-pass", branch="renamed").code == 1


@pytest.mark.parametrize(
    ("files", "options"), [({"src/cart.py": "total = 2\n"}, []), ({"Makefile": "all:\n"}, ["--require-pass"])]
)
@pytest.mark.parametrize("how", ["--no-edit", "--amend"])
def test_code_that_changed_since_is_stale(author, gate, files, options, how):
    author.tested().share()
    author.write(files).git("add", "-A")
    author.git("commit", "-q", how, "-m", "More")
    author.push()
    assert gate().code == (not options)
    done = gate(*options)
    assert (done.code, f"repo.stale: `{next(iter(files))}`" in done.out) == (1, True)


def test_a_part_that_was_taken_back_is_stale(author, gate):
    author.commit({"src/tax.py": "rate = 1\n"}).tested().share()
    author.commit({"src/tax.py": "rate = 0\n"}).push()
    assert "repo.stale: `src/tax.py`" in gate("--require-pass", "--comment", author.root / "c.md").out
    assert "| yes |" not in (author.root / "c.md").read_text()


def test_merged_evidence_says_nothing_of_a_new_branch_of_its_name(forge, author, gate):
    author.tested().share()
    author.git("push", "-q", "origin", "feature:main")
    forge.clone().branch().commit({"src/cart.py": "total = 2\n"}).push()
    done = gate()
    assert (done.code, "repo.missing" in done.out, "repo.stale" in done.out) == (1, True, False)


def test_each_branch_of_a_stack_has_its_own(author, gate):
    author.tested().share()
    author.branch("above").commit({"src/tax.py": "rate = 1\n"}).tested(FAILED).share()
    assert (gate("--require-pass").code, gate("--require-pass", branch="above").code) == (0, 1)


def test_a_report_of_no_work_is_no_evidence(author, gate):
    author.share()
    done = gate()
    assert (done.code, "repo.missing" in done.out) == (1, True)


@pytest.mark.parametrize(("files", "code"), [({"build.sh": "make\n"}, 1), ({"README.md": "# Better\n"}, 0)])
@pytest.mark.parametrize("reported", [False, True])
def test_a_required_pass_is_not_met_by_nothing(forge, gate, files, code, reported):
    author = forge.clone().branch().commit(files)
    author.share() if reported else author.push()
    assert (gate().code, gate("--require-pass").code) == (0, code)


def verdict(gate):
    (bundle,) = json.loads(gate("--format", "json").out)["bundles"]
    return bundle["outcome"], [(found["severity"], found["rule"]) for found in bundle["findings"]]


@pytest.mark.parametrize(("first", "second", "outcome"), [(PASSED, FAILED, "fail"), (FAILED, PASSED, "pass")])
def test_in_one_clone_the_later_run_decides(author, gate, first, second, outcome):
    author.tested(first).share()
    author.tested(second).share()
    assert verdict(gate) == (outcome, [])


@pytest.mark.parametrize("failed_first", [True, False])
def test_two_clones_that_disagree_until_the_one_that_failed_passes(forge, author, gate, failed_first):
    author.push()
    teammate = forge.clone("feature")
    for clone, output in [(teammate, FAILED), (author, PASSED)][:: 1 if failed_first else -1]:
        clone.tested(output).share()
    assert verdict(gate) == ("unknown", [("warning", "test.disputed")])
    assert "`tests/test_cart.py::test_total`" in gate().out
    author.tested().share()
    assert verdict(gate) == ("unknown", [("warning", "test.disputed")])
    teammate.tested().share()
    assert verdict(gate) == ("pass", [])


def test_a_teammates_pass_of_mended_code_is_no_dispute(forge, author, gate):
    author.tested(FAILED).share()
    forge.clone("feature").commit({"src/cart.py": "total = 3\n"}).tested().share()
    assert verdict(gate) == ("pass", [])


def test_a_stacked_branch_shows_only_its_own_work(forge, author, run, tmp_path):
    author.commit(SKIPPED).tested().share()
    author.branch("above").commit({"src/tax.py": "rate = 1\n"}).tested().share()
    run(ci := forge.clone("above"), "fetch")
    done = run(ci, "check", "--against", "origin/feature", "--strict", "--require-pass", "--comment", tmp_path / "c.md")
    comment = (tmp_path / "c.md").read_text()
    assert (done.code, "src/tax.py" in comment, "src/cart.py" in comment) == (0, True, False)


def test_records_of_an_unknown_kind_are_joined_whatever_their_shape(forge, author, gate):
    unknown = {"later": [3, {"ref": 4}], "odd": 5}
    author.share(forged(author.tested().bundle(), lambda stored: stored["evidence"]["records"].update(unknown)))
    forge.clone("feature").tested().share()
    assert gate("--require-pass").code == 0


def test_a_teammates_narrower_pass_hides_no_failure(forge, author, gate):
    author.tested(FAILED).share()
    forge.clone("feature").tested("1 passed in 0.01s", "tests/test_tax.py").share()
    assert gate("--require-pass").code == 1


def test_a_teammate_who_ran_nothing_hides_no_pass(forge, author, gate):
    author.tested().share()
    forge.clone("feature").commit({"README.md": "# Better\n"}).share()
    assert gate("--require-pass").code == 0


def test_a_teammates_edit_needs_a_run_and_then_both_count(forge, author, gate):
    author.tested().share()
    teammate = forge.clone("feature").commit({"src/tax.py": "rate = 1\n"})
    teammate.share()
    assert "test.stale" in gate().out
    teammate.tested().share()
    done = gate("--require-pass", "--format", "json")
    assert (done.code, json.loads(done.out)["bundles"][0]["counts"]["commands"]) == (0, 2)


def test_teammates_sources_of_one_name_both_count(forge, author, gate):
    for clone, output in ((author, PASSED), (None, FAILED)):
        one = (clone or forge.clone("feature")).tested(output)
        one.captures = [one.captures[0].replace(forge.folder / "run.json")]
        one.share()
    done = gate("--require-pass", "--format", "json")
    assert (done.code, json.loads(done.out)["bundles"][0]["counts"]["commands"]) == (1, 2)


def test_a_weakened_test_is_seen_with_no_bundle(forge, gate):
    forge.clone().branch().commit(SKIPPED).push()
    done = gate("--format", "github")
    assert (done.code, "::warning file=tests/test_cart.py" in done.out, gate("--strict").code) == (0, True, 1)


@pytest.mark.parametrize(
    "edit",
    [
        lambda stored: None,
        lambda stored: stored["evidence"]["records"]["changes"][0].pop("weakenings"),
        lambda stored: stored["declarations"].update(waivers=[{"rule": "test.weakened", "reason": "Unseen."}]),
        lambda stored: stored.update(ruleset=1),
    ],
    ids=["honest", "left out", "waived inside", "old rules"],
)
def test_no_bundle_hides_a_weakened_test(author, gate, edit):
    author.commit(SKIPPED).tested().share(forged(author.bundle(), edit))
    done = gate("--strict")
    assert (done.code, done.out.count("warning test.weakened")) == (1, 1)


@pytest.mark.parametrize(
    ("trailer", "unwaivable", "refusal"),
    [
        ("Reporter-Waive: test.weakened It is flaky,\n  and tracked.", "[]", None),
        ("reporter-waive:  `Test.Weakened` - It is flaky, and tracked.\r\n\r\nSquashed.", "[]", None),
        ("Reporter-Waive: test.weakened It is flaky.", "[test.*]", "cannot be waived"),
        ("Reporter-Waive: test.weakened", "[]", "no reason"),
        ("Reporter-Waive: test.weakend Typo.", "[]", "Did you mean `test.weakened`"),
    ],
)
def test_a_trailer_waives_under_the_bases_settings(forge, gate, trailer, unwaivable, refusal):
    author = forge.clone().commit({"reporter.yaml": f"unwaivable: {unwaivable}\n"})
    author.git("push", "-q")
    author.branch().commit(SKIPPED | {"reporter.yaml": "{}\n"})
    author.git("commit", "-q", "--allow-empty", "-m", f"Skip it\n\n{trailer}")
    author.push()
    done = gate("--strict", "--format", "json")
    (finding,) = json.loads(done.out)["findings"]
    assert (done.code, finding["waiver"]) == ((1, None) if refusal else (0, "It is flaky, and tracked."))
    assert (refusal or "") in done.err


def test_a_trailer_waives_a_bundles_finding_but_never_a_missing_bundle(author, gate):
    waivers = "Reporter-Waive: test.weakened Flaky.\nReporter-Waive: repo.missing Later."
    author.commit(SKIPPED).git("commit", "-q", "--amend", "-m", f"Skip it\n\n{waivers}")
    author.push()
    assert gate().code == 1
    author.tested().share()
    done = gate("--strict")
    assert (done.code, "waived test.weakened" in done.out) == (0, True)


def test_a_committed_bundle_counts_with_no_path(author, gate):
    author.evidence().commit().share()
    done = gate()
    assert (done.code, done.out.startswith("evidence/totals"), "2 bundles" in done.out) == (0, True, False)


@pytest.mark.parametrize("form", ["text", "json", "github", "junit", "sarif"])
def test_no_format_names_the_passing_copy(author, gate, form):
    entry = author.tested(FAILED).share()
    done = gate("--require-pass", "--format", form)
    assert (done.code, entry.name in done.out, "reporter-" in done.out) == (1, True, False)


def test_each_mishap_says_what_to_do(forge, author, run, cli, monkeypatch):
    author.tested().share()
    assert "reporter fetch" in run(forge.clone("feature"), "check", "--against", "origin/main").out
    assert "reporter fetch" in run(forge.clone("feature"), "check").err
    assert "reporter fetch" in run(forge.clone("feature"), "render").err
    shallow = forge.clone("feature", "--depth=1", "--no-single-branch")
    assert run(shallow, "fetch").code == 0
    assert "--unshallow" in run(shallow, "check", "--against", "origin/main").err
    assert "Did you mean `origin`" in run(author, "fetch", "orign").err
    monkeypatch.chdir(forge.folder)
    for command in (["check"], ["fetch"], ["render"], ["site", "-o", "out"], ["check", "--against", "main"]):
        done = cli(*command)
        assert (done.code, "git repository" in done.err) == (2, True)


def test_a_partial_clone_gets_whole_bundles(forge, author, run):
    author.tested().share()
    author.git("-C", forge.origin, "config", "uploadpack.allowFilter", "true")
    partial = forge.clone("feature", "--filter=blob:none")
    run(partial, "fetch")
    assert run(partial, "check", "--against", "origin/main", "--require-pass").code == 0


def test_render_and_the_site_show_stored_beside_committed(forge, author, run):
    author.tested(FAILED).share()
    entry = author.tested().share()
    other = forge.clone().branch("other").commit({"src/tax.py": "rate = 1\n"}).tested().commit(FIX).share()
    assert "`src/cart.py`" in run(author, "render").out
    assert run(author, "render", "--format", "pr").out.startswith("<!-- reporter: evidence -->")
    assert run(author, "render", entry.name).out.startswith("# ")
    main = forge.clone().evidence()
    run(main, "fetch")
    assert "3 bundles: 2 failed the check, 1 passed the check" in run(main, "check", "--require-pass").out
    assert run(main, "site", "--pages", "../pages").code == 0
    assert {each.name for each in (forge.folder / "pages/reports").iterdir()} == {"totals", entry.name, other.name}
