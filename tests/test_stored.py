"""What each released version stored opens whole, and no upgrade turns it red."""

import json
from pathlib import Path

import pytest

from reporter import api
from reporter.model.bundle import stored_form
from reporter.storage.config import load_config

STORED = Path(__file__).parent / "stored"
FROZEN = STORED / "format1"
VERDICTS = {
    f"{file.parent.name}/{name}": verdict
    for file in sorted(STORED.glob("*/verdicts.json"))
    for name, verdict in json.loads(file.read_bytes()).items()
}
MIGRATED = {"input_tokens", "code_seen"}


def lost(stored, opened, path=""):
    """The paths of what is stored and was not opened. A migration may add fields."""
    if isinstance(stored, dict):
        return [at for key in stored.keys() - MIGRATED for at in lost(stored[key], opened.get(key), f"{path}/{key}")]
    if isinstance(stored, list):
        return [at for pair in zip(stored, opened or [], strict=True) for at in lost(*pair, path)]
    return [] if stored == opened else [path]


@pytest.mark.parametrize("name", VERDICTS)
def test_bundle_opens_whole(name):
    bundle, data = api.load(STORED / name), (STORED / name / "bundle.json").read_bytes()
    stored = json.loads(data)
    assert (bundle.intact, bundle.data, list(bundle.unknown_fields)) == (True, data, [])
    assert lost(stored["evidence"], stored_form(bundle.evidence)) == []
    assert stored_form(bundle.declarations) == stored["declarations"]
    assert len(bundle.evidence.records.snapshots) == len(stored["evidence"]["records"].get("code_seen", []))
    assert api.render(bundle).startswith("# ")


@pytest.mark.parametrize("name", VERDICTS)
def test_bundle_keeps_its_outcome_and_gains_no_finding_that_fails_it(cli, name):
    (now,) = json.loads(cli("check", STORED / name, "--format", "json").out)["bundles"]
    then = VERDICTS[name]
    binding = {(found["rule"], found["severity"]) for found in now["findings"] if not found["later"]}
    assert (now["outcome"], now["acceptance"]) == (then["outcome"], then["acceptance"])
    assert binding <= {(found["rule"], found["severity"]) for found in then["findings"]}


@pytest.mark.parametrize("name", ["format1/inconsistent", "format2/1-blunted"])
def test_a_contradiction_stays_one(name):
    assert not api.check(api.load(STORED / name)).consistent


def test_an_untested_edit_of_format_2_still_fails_a_required_pass(cli):
    done = cli("check", STORED / "format2/2-stale", "--require-pass")
    assert (done.code, "error test.stale: `prices.py` changed" in done.out) == (1, True)


def test_manifest_means_what_it_meant():
    now, then = api.collect(FROZEN / "authored/evidence.yaml"), api.load(FROZEN / "authored")
    assert now.declarations.model_copy(update={"read_with": []}) == then.declarations  # Format 1 has no such digests.
    assert api.check(now).outcome == "pass"
    assert b"gateway-one" not in now.data


def test_settings_open():
    assert [each.by for each in load_config(FROZEN).releases[0].signoffs] == ["release-team"]


def test_signature_verifies(cli):
    assert cli("verify", FROZEN / "captured", "--key", FROZEN / "captured/signer.pub").code == 0
