import json
import re
from pathlib import Path

import pytest

from reporter import api
from reporter.model.bundle import Bundle
from reporter.workflows.verify.comparison import alike
from tests.agents import Store
from tests.world import Agent


@pytest.fixture
def agent(cli):
    agent = Agent().runs("pytest", "on acme-gw\n1 failed in 0.10s", 1)
    api.save(api.collect(agent.save(Path("raw")).parent), "run")
    return agent


@pytest.fixture
def verify(cli):
    def run(*sources):
        done = cli("verify", "run", "--sources", *(sources or ["raw"]))
        return done.code, re.findall(r"^.{6}(.*?):", done.out, re.MULTILINE)[1:]

    return run


def reseal(old, new, **header):
    stored = json.loads(Path("run/bundle.json").read_text().replace(old, new))
    api.save(Bundle.seal(stored["declarations"] | {"title": "Amended"}, stored["evidence"], **header), "run")


def test_the_same_sources_reproduce_it_wherever_they_are(agent, verify):
    assert verify() == (0, ["unchanged", "reproduced"])
    Path("raw/session.jsonl").rename("moved.jsonl")
    assert verify("moved.jsonl") == (0, ["unchanged", "reproduced"])


def test_a_log_that_grew_is_read_as_far_as_it_was(agent, verify):
    agent.runs("pytest", "1 passed in 0.10s").save(Path("raw"))
    assert verify() == (0, ["grew", "reproduced"])


def test_growth_does_not_hide_a_change_or_a_forgery(agent, verify):
    file = agent.says("Done.").save(Path("raw"))
    reseal('"exit_code": 1', '"exit_code": 0')
    assert verify() == (1, ["grew", "not reproduced"])
    file.write_text(file.read_text().replace("1 failed", "1 passed"))
    assert verify() == (1, ["changed"])


def test_other_sources_are_missing_and_new(agent, verify):
    Agent(session="other").save(Path("other"), "other.jsonl")
    assert verify("other") == (1, ["missing", "new"])
    assert verify("raw", "other") == (1, ["unchanged", "new"])


def test_another_version_matters_only_if_it_reads_otherwise(agent, verify):
    reseal("", "", tool_version="0.0.1")
    assert verify() == (0, ["unchanged", "reproduced"])
    reseal("on acme-gw", "", tool_version="0.0.1")
    assert verify() == (1, ["unchanged", "read by another version"])


def test_a_database_is_judged_by_its_rows(cli, verify):
    agent = Agent().runs("pytest", "1 failed in 0.10s", 1).calls("exec", {"command": "ls"})
    api.save(api.collect(Store(Path("then")).add(agent).path), "run")
    store = Store(Path("now")).add(agent.gets("exec", "cart.py").says("Done."))
    assert verify(store.path) == (0, ["grew", "reproduced"])
    store.execute("UPDATE transcript_events SET event_json = replace(event_json, '1 failed', '1 passed')")
    assert verify(store.path) == (1, ["changed"])


def test_an_amended_bundle_still_verifies(cli, agent, verify):
    Path("evidence.yaml").write_text("title: New\nsources: [raw/]\nredact: {replace: {acme-gw: gateway}}")
    assert cli("amend", "run", "evidence.yaml", "--why", "A host's name showed.").code == 0
    assert "acme-gw" not in Path("run/bundle.json").read_text()
    assert verify() == (0, ["unchanged", "reproduced"])


def test_assertions_are_verified_through_the_manifest(agent, verify):
    Path("raw/evidence.yaml").write_text(
        "sources: [session.jsonl]\nassertions: [{says: Ran, found: {command: pytest}}]"
    )
    api.save(api.collect("raw"), "run")
    assert verify() == (0, ["unchanged", "reproduced"])
    assert verify("raw/session.jsonl") == (1, ["unchanged", "not reproduced"])


@pytest.mark.parametrize(
    ("stored", "fresh", "same"),
    [
        ("<host-1> and <secret-2>", "<host-2> and abc", True),
        ("<host-1> passed", "gateway failed", False),
        ("aa<x>aa", "aaa", False),
    ],
)
def test_texts_are_alike_only_apart_from_their_masks(stored, fresh, same):
    assert alike(stored, fresh) is same
