"""An assertion's excerpt must let in nothing that is otherwise kept out."""

import json

import pytest

from reporter.collect.assertions import patterns
from tests.manifests import asserted, judgement, refusal, write_manifest
from tests.world import Agent, write_json

PRIVATE = "quiet harbour"
DUMP = f"HOME=/home/wren\nPATH=/bin\nLANG=C\nSHOP_REGION={PRIVATE}\n"
AS_JSON = json.dumps(dict(line.split("=") for line in DUMP.splitlines()) | {"lower": PRIVATE}, indent=1)


@pytest.mark.parametrize(
    ("command", "output", "narrowing"),
    [
        ("env", DUMP, {}),
        ("env", DUMP, {"exit": 3}),
        ("env", DUMP, {"text": "SHOP_REGION"}),
        ("env", DUMP, {"text": "harb"}),
        ("printenv SHOP_REGION", PRIVATE, {"text": "harb"}),
        ("./show-config", DUMP, {"text": "harb"}),
        ("node -p 'JSON.stringify(process.env)'", AS_JSON, {"at": "$.lower"}),
        ("node -p 'JSON.stringify(process.env)'", AS_JSON, {"at": "$"}),
    ],
)
def test_environment_values_stay_hidden(tmp_path, command, output, narrowing):
    Agent().runs(command, output).save(tmp_path)
    bundle = asserted(tmp_path, found={"command": "*", **narrowing})
    assert judgement(bundle).sightings
    assert PRIVATE not in bundle.data.decode()


@pytest.mark.parametrize("content", [DUMP, AS_JSON])
def test_line_of_a_saved_dump_stays_hidden_unless_it_is_kept(tmp_path, content):
    (tmp_path / "env.txt").write_text(content)
    keys, found = {"sources": {"path": "env.txt", "kind": "text"}}, {"source": "env.txt", "text": "SHOP_REGION"}
    assert PRIVATE not in asserted(tmp_path, keys, found=found).data.decode()
    assert PRIVATE in asserted(tmp_path, keys | {"redact": {"keep_env": "SHOP_REGION"}}, found=found).data.decode()


@pytest.fixture
def configured(tmp_path):
    plugins = {"entries": {"gate": {"enabled": True, "config": {"mode": "warn"}}}}
    write_json(tmp_path / "openclaw.json", {"channels": {"chat": {"room": PRIVATE}}, "plugins": plugins})
    return tmp_path


@pytest.mark.parametrize(
    "narrowing",
    [{"at": "$"}, {"at": "$..room"}, {"at": "$.channels", "equals": 1}, {"at": "$.none"}, {"text": "room"}],
    ids=str,
)
def test_settings_that_the_bundle_leaves_out_stay_out(configured, narrowing):
    bundle = asserted(configured, found={"source": "openclaw.json", **narrowing})
    assert judgement(bundle).sightings
    assert PRIVATE not in bundle.data.decode()


def test_setting_that_the_bundle_keeps_is_shown(configured):
    bundle = asserted(configured, found={"source": "openclaw.json", "at": "$..mode", "equals": "block"})
    assert 'has `"mode": "warn"`' in judgement(bundle).why


def test_tool_payloads_stay_out(tmp_path):
    Agent().calls("read", {"path": "plan.txt"}).gets("read", PRIVATE).save(tmp_path)
    bundle = asserted(tmp_path, never={"source": "session.jsonl", "text": "harb"})
    assert judgement(bundle).status == "failed"
    assert PRIVATE not in bundle.data.decode()


@pytest.mark.parametrize("narrowing", [{"at": "$.db.password"}, {"at": "$.argv[1]"}, {"text": "Xk4"}], ids=str)
def test_secret_known_by_its_surroundings_is_masked(tmp_path, narrowing):
    first, second = "Xk4" + "vq81LmZp", "Rt7" + "wn52QbYc"
    output = json.dumps({"db": {"password": first}, "argv": ["--api-key", second]}, indent=1)
    Agent().runs("show", "line\n" * 2000 + output + "\n" + "line\n" * 2000).save(tmp_path)
    bundle = asserted(tmp_path, found={"command": "show", **narrowing})
    assert judgement(bundle).status == "holds"
    assert first not in bundle.data.decode()
    assert second not in bundle.data.decode()


def test_line_of_a_key_block_is_masked(tmp_path):
    body = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" + f"BKcwggSjAgEAAoIBAQC7VJTUt9Us8cK{n}" for n in range(4)]
    kind = "PRIVATE " + "KEY"
    (tmp_path / "a.log").write_text("\n".join([f"-----BEGIN {kind}-----", *body, f"-----END {kind}-----"]))
    bundle = asserted(
        tmp_path, {"sources": {"path": "a.log", "kind": "text"}}, never={"source": "a.log", "text": "cK2"}
    )
    assert judgement(bundle).status == "failed"
    assert body[2] not in bundle.data.decode()


def test_match_inside_a_long_secret_shows_none_of_it(tmp_path):
    secret = "".join(f"Xk{n}vQ" for n in range(100))
    (tmp_path / "a.log").write_text(f"{'word ' * 100}password={secret}{' word' * 100}")
    bundle = asserted(
        tmp_path, {"sources": {"path": "a.log", "kind": "text"}}, found={"source": "a.log", "text": "k50v"}
    )
    assert "left out" in judgement(bundle).sightings[0].excerpt
    assert "Xk51vQ" not in bundle.data.decode()


def test_stored_facts_are_bounded(tmp_path):
    (tmp_path / "a.log").write_text(("word " * 2000 + "hit " + "word " * 2000 + "\n") * 50)
    bundle = asserted(
        tmp_path, {"sources": {"path": "a.log", "kind": "text"}}, found={"source": "a.log", "text": "hit"}
    )
    assert bundle.evidence.resolutions[0].selections[0].count == 50
    assert "hit" in judgement(bundle).sightings[0].excerpt
    assert len(bundle.data) < 4000


@pytest.mark.parametrize("narrowing", [{"text": "(a|aa)+$"}, {"at": "$[?match(@, '(a|aa)+')]"}], ids=str)
def test_explosive_pattern_is_refused(tmp_path, monkeypatch, narrowing):
    monkeypatch.setattr(patterns, "_SECONDS_AT_START", 0.05)
    Agent().runs("show", json.dumps({"x": "a" * 200 + "!"})).save(tmp_path)
    assertion = {"says": "It is so", "found": {"command": "show", **narrowing}}
    assert "takes too long" in refusal(write_manifest(tmp_path, assertions=[assertion]))


def test_deeply_nested_value_is_shown_in_part(tmp_path):
    Agent().runs("status", '{"a":' * 600 + "1" + "}" * 600).save(tmp_path)
    bundle = asserted(tmp_path, found={"command": "status", "at": "$.a", "equals": 1})
    assert judgement(bundle).status == "failed"
