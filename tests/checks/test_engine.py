import json

import pytest

from reporter import api
from reporter.checks.judge import judge
from reporter.checks.rule import all_rules
from reporter.checks.settings import Settings
from reporter.model.bundle import Bundle
from tests.tracked_run import FAILED, TrackedRun
from tests.world import finding, fired


def overridden(folder, manifest=""):
    run = TrackedRun(folder).claims().edits("total.py").tests(FAILED, 1).submits().reviewed()
    (run.save() / "evidence.yaml").write_text(f"sources: [session.jsonl, events.jsonl]\n{manifest}\n")
    return api.collect(folder)


@pytest.mark.parametrize(
    ("narrowing", "waived"),
    [("", True), ("source: events.jsonl", True), ("message: accepted T001", True), ("source: other.jsonl", False)],
)
def test_waiver(tmp_path, narrowing, waived):
    verdict = api.check(overridden(tmp_path, f"waivers: [{{rule: gate.overridden, reason: Agreed, {narrowing}}}]"))
    assert finding(verdict, "gate.overridden").waiver == ("Agreed" if waived else None)
    assert fired(verdict) == (set() if waived else {"gate.overridden", "waiver.unused"})


def test_repository_can_forbid_a_waiver(tmp_path):
    bundle = overridden(tmp_path, "waivers: [{rule: gate.overridden, reason: Agreed}]")
    assert not judge(bundle, Settings(unwaivable=["gate.*"])).consistent


def test_integrity_cannot_be_waived_by_editing_the_bundle(tmp_path):
    stored = json.loads(overridden(tmp_path).data)
    stored["declarations"]["waivers"] = [{"rule": "integrity.digest", "reason": "Trust me"}]
    stored["ruleset"] = 0
    assert fired(api.check(Bundle.parse(json.dumps(stored).encode())), "error") == {"integrity.digest"}


def test_rule_newer_than_the_bundle_only_warns(tmp_path):
    stored = json.loads(overridden(tmp_path).data)
    old = Bundle.seal(stored["declarations"], stored["evidence"], ruleset=0)
    assert finding(api.check(old), "gate.overridden").severity == "warning"
    assert finding(api.check(old, latest_rules=True), "gate.overridden").severity == "error"


@pytest.mark.parametrize(("result", "fires"), [("pass", True), ("fail", False)])
def test_declared_result(tmp_path, result, fires):
    assert ("result.mismatch" in fired(api.check(overridden(tmp_path, f"result: {result}")))) == fires


def test_released_rule_ids_stay():
    released = """
        assertion.failed assertion.unproven cross.mismatch cross.undeclared cross.unwitnessed envelope.incoherent
        envelope.partial envelope.route envelope.schema gate.ceiling gate.inert gate.mismatch gate.overridden
        gate.self-review gate.vacuous integrity.digest integrity.sequence integrity.signature plugin.shadowed
        plugin.unproven policy.violated release.awaiting release.missing repo.leak repo.missing repo.report repo.stale
        repo.untied repo.untouched result.mismatch source.damaged statement.contradicted statement.unsupported
        test.empty test.masked test.shrunk test.stale test.totals time.order time.skew time.window waiver.unused
    """
    assert set(released.split()) <= all_rules().keys()
