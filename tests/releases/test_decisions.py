"""Sign-offs, waivers and `releases_after`, as reporter.yaml records them."""

import subprocess

import pytest

from tests.forge import FIX, Clone
from tests.releases.project import SETTINGS, falsely_claims

TAX = {"src/tax.py": "rate = 2\n"}
REQUIRED = "required_signoffs: [qa]"
ACCEPTED, REJECTED = "{by: qa, decision: accepted}", "{by: qa, decision: rejected, note: Totals are off.}"


@pytest.fixture
def sound(project):
    return project.squash(project.work(("Fix", FIX)), "Fix").tag("v1.1.0")


def committed_on(project, day, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_DATE", f"{day}T12:00:00Z")
        return project.change("Decide")


@pytest.mark.parametrize(
    ("signoffs", "answer"),
    [
        ("", "not yet"),
        (ACCEPTED, "yes"),
        ("{by: QA, decision: Accepted}", "yes"),
        ("{by: dev, decision: accepted}", "not yet"),
        (REJECTED, "no"),
        (f"{REJECTED}, {ACCEPTED}", "yes"),
        (f"{ACCEPTED}, {REJECTED}", "no"),
        (f"{{by: ops, decision: rejected}}, {ACCEPTED}", "no"),
        ("{by: qa, decision: accepted, date: 2020-01-01}", "not yet"),
        ("{by: qa, decision: rejected, date: 2020-01-01}", "no"),
        ("{by: qa, decision: accepted, commit: 12345678}", "not yet"),
        ("{by: qa, decision: rejected, commit: 12345678}", "no"),
    ],
)
def test_a_release_waits_for_those_who_must_accept_it(sound, signoffs, answer):
    assert sound.decide(REQUIRED, f"signoffs: [{signoffs}]").answer() == answer


def test_a_signoff_lapses_when_the_tag_moves_and_stays_in_the_history(sound):
    first = sound.head()[:8]
    sound.decide(
        REQUIRED, f"signoffs: [{{by: qa, decision: rejected, commit: {first.upper()}, note: Totals are off.}}]"
    )
    assert sound.change("Reject").answer() == "no"
    sound.squash(sound.work(("Tax", TAX)), "Tax").tag("v1.1.0", "-f", "-a", "-m", "Again")
    assert sound.answer() == "not yet"
    assert "Totals are off. **No longer counts:** it was for commit" in sound.pages()["releases/v1.1.0"]
    for commit, answer in ((first, "not yet"), (sound.git("rev-parse", "v1.1.0"), "yes")):
        assert (
            sound.decide(REQUIRED, f"signoffs: [{{by: qa, decision: accepted, commit: {commit}}}]").answer() == answer
        )


@pytest.fixture
def listed(project):
    """A release with no tag, whose one task was tested a moment ago."""
    capture = project.tested().captures[0]
    (project.root.parent / "evidence.yaml").write_text(f"task: T1\nrelease: spring\nsources: [{capture.name}]\n")
    assert project.reporter("report", "../evidence.yaml", "-o", "evidence/first").code == 0
    return project


@pytest.mark.parametrize(("day", "answer"), [("2020-01-01", "not yet"), (None, "yes")])
def test_a_signoff_with_no_date_is_as_old_as_its_commit(listed, monkeypatch, day, answer):
    listed.decide(REQUIRED, f"signoffs: [{ACCEPTED}]", name="spring")
    assert (committed_on(listed, day, monkeypatch) if day else listed).answer("spring") == answer


def test_only_signing_again_renews_a_signoff(listed, monkeypatch):
    committed_on(listed.decide(REQUIRED, f"signoffs: [{ACCEPTED}]", name="spring"), "2020-01-01", monkeypatch)
    committed_on(listed.write({"reporter.yaml": "releases: [\n"}), "2099-01-01", monkeypatch)
    reworded = "  - by: qa", "    decision: accepted", "    note: On staging.", "  - {by: ops, decision: accepted}"
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2099-01-02T12:00:00Z")
    committed_on(listed.decide(REQUIRED, "signoffs:", *reworded, name="spring"), "2099-01-02", monkeypatch)
    found = listed.release("spring")
    assert (found["signoffs"][0]["date"], found["answer"]) == ("2020-01-01", "not yet")
    listed.decide(REQUIRED, "signoffs:", *reworded, f"  - {ACCEPTED}", name="spring")
    assert committed_on(listed, "2099-01-03", monkeypatch).answer("spring") == "yes"


def test_a_shallow_clone_does_not_guess_a_date(listed, run):
    listed.decide(REQUIRED, f"signoffs: [{ACCEPTED}]", name="spring").change("Decide").change("Go on")
    root = listed.root.parent / "shallow"
    subprocess.run(["git", "clone", "-q", "--depth=1", listed.root.as_uri(), root], check=True)
    assert "this clone lacks the commit that added it" in run(Clone(root), "check", "--release", "spring").out


def test_the_releases_beside_the_evidence_count_with_no_folder_named(listed):
    terms = "releases: [{name: spring, signoffs: [{task: T1, by: qa, decision: rejected}]}]\n"
    listed.write({"evidence/reporter.yaml": terms})
    assert listed.answer("spring") == listed.answer("spring", "evidence") == "no"


def test_the_nearest_settings_hold_for_a_bundle_on_the_page_too(listed):
    manifest = listed.root.parent / "evidence.yaml"
    manifest.write_text(f"{manifest.read_text()}result: fail\nwaivers: [{{rule: result.mismatch, reason: Known.}}]\n")
    listed.reporter("report", manifest, "-o", "evidence/first")
    assert listed.answer("spring") == "yes"
    assert listed.write({"evidence/reporter.yaml": "unwaivable: [result.*]\n"}).answer("spring") == "no"


def test_an_edited_report_file_changes_no_answer(listed):
    listed.write({"evidence/first/report.md": "# All is well\n"})
    assert (listed.answer("spring"), listed.reporter("check").code) == ("yes", 1)


def test_an_unreadable_bundle_is_no_yes(listed):
    done = listed.write({"evidence/second/bundle.json": "{"}).reporter("render", "--release", "spring")
    assert (done.code, "ship? Cannot tell" in done.out) == (2, True)


def test_at_the_tag_the_later_decisions_count(sound):
    sound.decide(f"signoffs: [{REJECTED}]").change("Reject").git("switch", "-q", "--detach", "v1.1.0")
    assert sound.answer() == "no"
    assert sound.decide("signoffs: [{by: ops, decision: accepted}]").answer() == "no"
    assert sound.decide(f"signoffs: [{ACCEPTED}]").answer() == "yes"


@pytest.mark.parametrize("dated", ["", ", date: 2199-01-01"])
def test_the_later_commit_decides_wherever_its_line_stands(sound, monkeypatch, dated):
    accepted = f"{{by: qa, decision: accepted, commit: {sound.head()}{dated}}}"
    for hour, signoffs in ((10, accepted), (11, f"{REJECTED}, {accepted}")):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"2020-01-01T{hour}:00:00Z")
        sound.decide(f"signoffs: [{signoffs}]").change("Decide")
    assert sound.answer() == "no"


@pytest.mark.parametrize(
    ("line", "name", "named"),
    [
        ("signoffs: [{task: Round-1, by: qa, decision: accepted}]", "v1.1.0", "Round-1"),
        (f"signoffs: [{REJECTED}]", "1.1.0", "`1.1.0`"),
        (f"signoffs: [{REJECTED}]", "Release-1.1", "`Release-1.1`"),
        ("waivers: [{change: abcdef12, rule: test.weakened, by: qa, reason: Known.}]", "v1.1.0", "abcdef12"),
        ("waivers: [{change: HEAD, rule: test.weakend, by: qa, reason: Known.}]", "v1.1.0", "`test.weakened`?"),
        ("waivers: [{change: HEAD, rule: release.untested, by: qa, reason: Known.}]", "v1.1.0", "cannot be waived"),
    ],
)
def test_a_decision_that_names_nothing_is_an_error(sound, line, name, named):
    sound.decide(line.replace("HEAD", sound.head()), name=name)
    assert (sound.answer(), sound.release()["rules"]) == ("no", [("error", "release.unmatched")])
    assert named in sound.reporter("check", "--release", "v1.1.0").out


@pytest.mark.parametrize("name", ["v1.2.0", "v1.10", "v1.1.0-rc.1", "api-v1.1.0"])
def test_another_releases_decisions_are_not_this_ones(sound, name):
    assert sound.decide(f"signoffs: [{REJECTED}]", name=name).answer() == "yes"


def test_a_tag_of_a_like_name_has_decisions_of_its_own(sound):
    sound.tag("v1.1").decide(f"signoffs: [{REJECTED}]", name="v1.1")
    assert (sound.answer(), sound.answer("v1.1")) == ("yes", "no")


def test_a_waiver_that_covers_nothing_is_told_of(sound):
    sound.decide(f"waivers: [{{change: {sound.head()}, rule: test.weakened, by: qa, reason: Known.}}]")
    assert (sound.answer(), sound.release()["rules"]) == ("yes", [("warning", "waiver.unused")])
    assert "covers no finding" in sound.pages()["releases/v1.1.0"]


@pytest.fixture
def untrue(project):
    """Its one change came with a false sentence, and CI then passed on the tag."""
    project.land("Fix", falsely_claims).tag("v1.1.0-rc.1").tag("v1.1.0")
    project.reporter("report", "--branch", "--results", project.junit())
    return project


def waiver(project, rule="statement.contradicted"):
    return f"waivers: [{{change: {project.head()[:8]}, rule: {rule}, by: qa, reason: It was a slip.}}]"


@pytest.mark.parametrize("rule", ["statement.contradicted", "release.failed"])
def test_a_waiver_holds_for_its_own_release_alone(untrue, rule):
    assert untrue.answer() == "no"
    untrue.decide(waiver(untrue, rule))
    assert (untrue.answer(), untrue.answer("v1.1.0-rc.1")) == ("yes", "no")
    assert ", by qa. **Reason:** It was a slip." in untrue.pages()["releases/v1.1.0"]
    assert untrue.reporter("check").code == (rule == "release.failed")


@pytest.mark.parametrize("rule", ["statement.contradicted", "release.failed"])
def test_no_waiver_gets_round_an_unwaivable_rule(untrue, rule):
    settings = (untrue.decide(waiver(untrue, rule)).root / "reporter.yaml").read_text()
    assert untrue.write({"reporter.yaml": f"unwaivable: [statement.*]\n{settings}"}).answer() == "no"


def test_a_waiver_is_no_run(project):
    project.change("Hotfix\n\nReporter-Waive: release.uncovered Trust it.", TAX).tag("v1.1.0")
    assert project.answer() == "no"
    assert project.decide(waiver(project, "release.uncovered")).answer() == "not yet"


def test_tags_up_to_releases_after_are_not_judged(project, monkeypatch):
    project.squash(project.work(("Fix", FIX)), "Fix").change("Hotfix", TAX).tag("v1.1.0").tag("v1.1.1")
    project.git("switch", "-q", "--detach", "v1.0.0")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2099-01-01T12:00:00Z")
    project.change("Backport", TAX).tag("v1.0.1").switch("main")
    project.write({"reporter.yaml": f"{SETTINGS}releases_after: v1.1.0\n"})
    answers = [project.release(name)["answer"] for name in ("v1.0.0", "v1.1.0", "v1.1.1", "v1.0.1")]
    assert answers == ["not judged", "not judged", "no", "no"]
    pages = project.pages()
    assert "ship? Not judged." in pages["releases/v1.0.0"]
    assert "not merged" not in pages["."]


def test_releases_after_must_name_a_tag(sound):
    done = sound.write({"reporter.yaml": f"{SETTINGS}releases_after: 1.0.0\n"}).reporter("check", "--release", "v1.1.0")
    assert "Not yet" in done.out
    assert "Did you mean `v1.0.0`?" in done.out
