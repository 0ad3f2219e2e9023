import json

import pytest

from reporter import api
from reporter.model.bundle import Bundle
from tests.manifests import write_manifest
from tests.world import Agent

ASSERTIONS = [{"says": "The tests pass", "tests": {"passed": 4}}]


@pytest.fixture
def amend(cli, tmp_path):
    """Collects a bundle, deletes its raw file, and gives a function that amends it with changed keys."""
    keys = {"title": "Tpyo", "release": "v1", "notes": "notes.md", "assertions": ASSERTIONS, "sources": "session.jsonl"}
    agent = Agent().runs("pytest -q", "4 passed in 0.10s").runs("login", "zenith-db DB_PASSWORD=" + "Xk4" + "vq81LmZp")
    session = agent.save(tmp_path)
    (tmp_path / "notes.md").write_text("We typed Xk4" + "vq81LmZp, and it wroked.\n")
    api.save(api.collect(write_manifest(tmp_path, **keys)), tmp_path)
    session.unlink()
    return lambda **changed: cli("amend", ".", write_manifest(tmp_path, **keys | changed), "--why", "A late fix")


def test_declarations_change_and_the_evidence_does_not(amend, tmp_path):
    before = api.load(tmp_path)
    done = amend(title="Typo", release=None, waivers={"rule": "time.skew", "reason": "Known"})
    after = api.load(tmp_path)
    (erratum,) = after.declarations.errata
    assert (done.code, after.intact, after.declarations.title, after.declarations.release) == (0, True, "Typo", None)
    assert after.content.digests.evidence == before.content.digests.evidence
    assert (erratum.changed, erratum.previous_digest) == (
        ["title", "release", "waivers"],
        before.content.digests.bundle,
    )
    assert "untouched" in done.out
    assert "| A late fix | `title`, `release`, `waivers` | Untouched |" in (tmp_path / "report.md").read_text()


def test_errata_add_up_and_a_repeat_changes_nothing(amend, tmp_path):
    amend(title="One")
    amend(title="Two")
    before = api.load(tmp_path)
    assert "Nothing to amend" in amend(title="Two").out
    assert (api.load(tmp_path).data, len(before.declarations.errata)) == (before.data, 2)


def test_late_leak_is_masked(amend, tmp_path):
    before = api.load(tmp_path)
    done = amend(redact={"replace": {"zenith-db": "database"}})
    (erratum,) = api.load(tmp_path).declarations.errata
    assert "zenith" not in (tmp_path / "bundle.json").read_text() + (tmp_path / "report.md").read_text()
    assert (erratum.changed, erratum.previous_evidence_digest) == (["redact"], before.content.digests.evidence)
    assert "Only masking changed the evidence" in done.out


def test_what_the_raw_files_got_masked_stays_masked(amend, tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text(notes.read_text().replace("wroked", "worked") + "\nAgain: Xk4" + "vq81LmZp\n")
    amend()
    assert api.load(tmp_path).declarations.notes.text == "We typed <secret-1>, and it worked.\n\nAgain: <secret-1>\n"


def test_ruleset_and_version_are_kept(amend, tmp_path):
    stored = json.loads(api.load(tmp_path).data)
    api.save(Bundle.seal(stored["declarations"], stored["evidence"], ruleset=0, tool_version="0.0.1"), tmp_path)
    amend(title="Typo")
    content = api.load(tmp_path).content
    assert (content.ruleset, content.tool_version, content.declarations.title) == (0, "0.0.1", "Typo")


@pytest.mark.parametrize(
    "changed",
    [
        {"assertions": []},
        {"assertions": [{"says": "The tests pass", "tests": {"passed": 5}}]},
        {"assertions": [*ASSERTIONS, {"says": "More", "manual": "Seen"}]},
        {"earlier_attempts": {"name": "old", "why": "Red", "sources": "old"}},
        {"clock_tolerance": 600},
        {"scope": "T001"},
        {"sources": ["session.jsonl", "more.jsonl"]},
        {"sources": {"path": "session.jsonl", "kind": "text"}},
        {"sources": None},
        {"test_commands": "./verify"},
        {"values": {"n": {"command": "pytest*", "text": "4"}}},
        {"excerpts": {"n": {"command": "pytest*"}}},
    ],
    ids=str,
)
def test_change_that_needs_the_raw_files_is_refused(amend, tmp_path, changed):
    before = api.load(tmp_path).data
    done = amend(title="Typo", **changed)
    assert (done.code, api.load(tmp_path).data) == (2, before)
    assert f"`{next(iter(changed))}` differs" in done.err


def test_a_summary_is_added_and_checked(amend):
    assert amend(summary="All 4 tests pass.", sources=["./session.jsonl"]).code == 0
    assert "The summary says" in amend(summary="All 9 tests pass.").out


@pytest.fixture
def format1(amend, tmp_path):
    stored = json.loads(api.load(tmp_path).data)
    del stored["declarations"]["read_with"]
    api.save(Bundle.seal(stored["declarations"], stored["evidence"], format=1, ruleset=1), tmp_path)
    return amend


@pytest.mark.parametrize("sources", ["other.jsonl", ["session.jsonl", "more/"], "*.xml"], ids=str)
def test_changed_sources_are_told_by_their_names_in_format_1(format1, sources):
    assert "`sources` differs" in format1(title="Typo", sources=sources).err


def test_format_1_stays_until_it_gains_what_that_format_lacks(format1, tmp_path):
    assert (format1(title="Typo", sources="*.jsonl").code, api.load(tmp_path).content.format) == (0, 1)
    format1(summary="A run.")
    assert (api.load(tmp_path).content.format, api.load(tmp_path).content.ruleset) == (2, 1)


def test_edited_bundle_is_not_sealed_again(amend, tmp_path):
    file = tmp_path / "bundle.json"
    file.write_text(file.read_text().replace("4 passed", "5 passed"))
    done = amend(title="Typo")
    assert (done.code, api.load(tmp_path).intact) == (2, False)
    assert "edited" in done.err


def test_void_signature_is_pointed_out(amend, tmp_path):
    assert "void" not in amend(title="One").err
    (tmp_path / "bundle.dsse.json").write_text("{}")
    assert "void" in amend(title="Two").err


def test_amended_result_is_still_checked(amend):
    done = amend(result="fail")
    assert done.code == 1
    assert "result.mismatch" in done.out
