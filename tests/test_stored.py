"""What was stored in format 1 opens whole."""

import json
from pathlib import Path

import pytest

from reporter import api
from reporter.model.bundle import stored_form
from reporter.storage.config import load_config

FROZEN = Path(__file__).parent / "format1"
FINDING_KEYS = ("rule", "severity", "waived", "waiver", "message", "refs")
VERDICTS = json.loads((FROZEN / "verdicts.json").read_bytes())


@pytest.mark.parametrize("name", VERDICTS)
def test_bundle_opens_whole(name):
    bundle, stored = api.load(FROZEN / name), json.loads((FROZEN / name / "bundle.json").read_bytes())
    assert bundle.intact
    assert stored_form(bundle.evidence) == stored["evidence"]
    assert stored_form(bundle.declarations) == stored["declarations"]
    assert api.render(bundle).startswith("# ")


@pytest.mark.parametrize("name", VERDICTS)
def test_bundle_keeps_its_whole_verdict(cli, name):
    """Later releases may add keys, rules that pass, and warnings that are marked as later."""
    (now,) = json.loads(cli("check", FROZEN / name, "--format", "json").out)["bundles"]
    then = VERDICTS[name]
    findings = [{key: each[key] for key in FINDING_KEYS} for each in now["findings"] if not each["later"]]
    assert now | {"findings": findings, "rules": then["rules"]} == now | then
    assert set(then["rules"]["passed"]) <= {*now["rules"]["passed"], *(each["rule"] for each in now["findings"])}


def test_manifest_means_what_it_meant():
    now, then = api.collect(FROZEN / "authored/evidence.yaml"), api.load(FROZEN / "authored")
    assert now.declarations.model_copy(update={"read_with": []}) == then.declarations  # Format 1 has no such digests.
    assert api.check(now).outcome == "pass"
    assert b"gateway-one" not in now.data


def test_settings_open():
    assert [each.by for each in load_config(FROZEN).releases[0].signoffs] == ["release-team"]


def test_signature_verifies(cli):
    assert cli("verify", FROZEN / "captured", "--key", FROZEN / "captured/signer.pub").code == 0
