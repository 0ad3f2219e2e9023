"""A team on two versions: bundles of earlier rules, and of later fields."""

import json
from dataclasses import replace

import pytest

from reporter import api
from reporter.checks.case import Signal
from reporter.checks.catalogue import INTEGRITY_DIGEST, TEST_EMPTY, TEST_STALE
from reporter.checks.judge import assess
from reporter.checks.settings import Settings
from reporter.model.bundle import Bundle
from reporter.model.version import FORMAT_VERSION, RULESET
from tests.tracked_run import TrackedRun


@pytest.fixture
def stored(tmp_path):
    (TrackedRun.honest(tmp_path / "run").save() / "evidence.yaml").write_text("title: Totals\n")
    return json.loads(api.collect(tmp_path / "run").data)


def sealed(stored, **header):
    return Bundle.seal(stored["declarations"], stored["evidence"], **header)


@pytest.mark.parametrize("rule", [TEST_STALE, TEST_EMPTY])
def test_sharper_rule_fails_nothing_in_an_archive(stored, rule):
    old, sharper = assess(sealed(stored, ruleset=RULESET - 1)), rule.broken("A case that was missed.", since=RULESET)
    verdict = old.verdict(None, [sharper])
    assert [(each.severity, each.later) for each in verdict.findings] == [("warning", True)]
    assert not verdict.fails(strict=True, require_pass=True)
    assert old.verdict(Settings(latest_rules=True), [sharper]).fails(require_pass=True)
    assert assess(sealed(stored)).verdict(None, [sharper]).fails(require_pass=True)


def test_what_a_sharper_rule_always_failed_still_fails(stored):
    old = assess(sealed(stored, ruleset=RULESET - 1))
    assert not old.verdict(None, [TEST_STALE.broken("A case that was known.")]).consistent
    assert not old.verdict(None, [INTEGRITY_DIGEST.broken("Integrity never ages.", since=RULESET)]).consistent


def test_later_signal_leaves_an_archives_outcome(stored):
    old = assess(sealed(stored, ruleset=RULESET - 1))
    old = replace(old, outcome_signals=[*old.outcome_signals, Signal("unknown", "a new doubt", since=RULESET)])
    assert (old.verdict().outcome, old.verdict(Settings(latest_rules=True)).outcome) == ("pass", "unknown")


@pytest.mark.parametrize(
    ("ruleset", "options", "said"),
    [
        (RULESET - 1, [], "Later rules exist"),
        (RULESET + 1, [], "Upgrade reporter"),
        (RULESET, [], None),
        (RULESET - 1, ["--rules", "latest"], None),
    ],
)
def test_output_says_when_other_rules_exist(cli, stored, ruleset, options, said):
    api.save(sealed(stored, ruleset=ruleset), "old")
    (verdict,) = json.loads(cli("check", "old", "--format", "json", *options).out)["bundles"]
    assert len(verdict["notes"]) == bool(said)
    assert all(said in note and note in cli("check", "old", *options).out for note in verdict["notes"])


@pytest.fixture
def later(stored):
    records = stored["evidence"]["records"]
    records["commands"][0]["energy"] = {"joules": 3}
    records["submissions"][0]["mood"] = "calm"
    records["screencasts"] = [{"ref": {"source": "a.webm"}, "frames": 9}]
    stored["declarations"]["sponsor"] = "Platform"
    return sealed(stored, origin="a later header", tool_version="9.0.0")


def test_what_is_unknown_is_ignored_and_mentioned(cli, later):
    verdict = api.save(Bundle.parse(later.data), "later")
    names = {"commands.energy", "submissions.mood", "screencasts", "declarations.sponsor", "origin"}
    assert (set(verdict.unknown), verdict.findings, verdict.outcome) == (names, [], "pass")
    checked = cli("check", "later", "--strict", "--leaks")
    assert checked.code == 0
    for text in (checked.out, api.render(later), cli("render", "later", "--format", "pr").out):
        assert all(name in text for name in names)


def test_what_is_unknown_outlives_an_amendment(cli, later, tmp_path):
    api.save(later, "later")
    (tmp_path / "run/evidence.yaml").write_text("title: Sums\n")
    assert cli("amend", "later", "run/evidence.yaml", "--why", "A better title").code == 0
    amended = api.load("later")
    assert (amended.intact, amended.content.digests.evidence) == (True, later.content.digests.evidence)
    assert set(amended.unknown_fields) == set(later.unknown_fields)


@pytest.mark.parametrize("text", [b"calm", b"a.webm", b"Platform", b"a later header"])
def test_what_is_unknown_cannot_be_edited_unseen(later, text):
    assert [each.rule for each in api.check(Bundle.parse(later.data.replace(text, b"other"))).errors] == [
        "integrity.digest"
    ]


def test_unknown_field_is_no_excuse_for_a_wrong_one(later):
    with pytest.raises(api.ReporterError, match="/submissions/0/witness"):
        Bundle.parse(
            later.data.replace(
                b'"submissions": [', b'"submissions": [{"ref": {"source": "a"}, "id": "", "witness": 1},'
            )
        )


def test_format_1_has_no_unknown_fields(later):
    with pytest.raises(api.ReporterError, match="not a valid bundle"):
        Bundle.parse(later.data.replace(b'"format": %d' % FORMAT_VERSION, b'"format": 1'))
