import pytest

from tests.tracked_run import TrackedRun, hook_probe, inspection, plugin_config
from tests.world import finding, fired, verdict_of, write_json

HOOKS = ["after_tool_call", "before_prompt_build"]


def verdict_on(folder, **documents):
    for name, document in documents.items():
        write_json(folder / f"{name}.json", document)
    return verdict_of(folder)


@pytest.mark.parametrize(
    ("scores", "settings", "breach"),
    [
        ((3, 2), {"maxBlast": 2}, "blast radius is 3"),
        ((2, 3), {"maxReviewRisk": 2}, "review risk is 3"),
        ((2, 2), {"activePrd": "v2"}, "the active one is `v2`"),
        ((2, 2), {"maxBlast": 2, "maxReviewRisk": 2, "activePrd": "default"}, None),
    ],
)
def test_claim_against_the_ceilings(tmp_path, scores, settings, breach):
    verdict = TrackedRun.honest(tmp_path, scores=scores).with_file("openclaw.json", plugin_config(**settings)).verdict()
    assert fired(verdict, "error") == ({"gate.ceiling"} if breach else set())
    assert not breach or breach in verdict.errors[0].message


def test_ceiling_from_the_agents_environment_alone(tmp_path):
    run = TrackedRun(tmp_path, scores=(5, 1))
    run.agent.runs("env", "ANVIL_MAX_BLAST=2\nLANG=C")
    assert fired(run.claims().verdict()) == {"gate.ceiling"}


def test_without_a_session_the_claimant_may_be_someone_else(tmp_path):
    run = TrackedRun.honest(tmp_path, scores=(5, 5)).with_file("openclaw.json", plugin_config(maxBlast=2))
    assert finding(run.verdict(session=False), "gate.ceiling").severity == "warning"


@pytest.mark.parametrize(
    ("env", "fires"), [({"ANVIL_MAX_BLAST": "5"}, True), ({}, True), ({"ANVIL_MAX_BLAST": "2"}, False)]
)
def test_config_against_probe(tmp_path, env, fires):
    verdict = verdict_on(tmp_path, openclaw=plugin_config(maxBlast=2), probe=hook_probe(**env))
    assert fired(verdict) == ({"cross.mismatch"} if fires else set())


@pytest.mark.parametrize(("command", "fires"), [("env | sort | grep '^ANVIL_'", True), ("env | grep PRD", False)])
def test_limit_that_never_reached_the_agent(tmp_path, command, fires):
    run = TrackedRun(tmp_path).with_file("openclaw.json", plugin_config(maxBlast=2))
    run.agent.runs(command, "ANVIL_PRD=default")
    assert fired(run.verdict()) == ({"cross.mismatch"} if fires else set())


def test_loaded_is_not_proof_that_code_ran(tmp_path):
    assert fired(verdict_on(tmp_path, listed=inspection())) == {"plugin.unproven"}
    assert fired(verdict_on(tmp_path, runtime=inspection(HOOKS))) == set()


def test_probe_proves_its_own_plugin_only(tmp_path):
    probe = hook_probe(ANVIL_PRD="v1")
    verdict = verdict_on(tmp_path, anvil=inspection(), other=inspection(id="weather"), probe=probe)
    assert "`weather` as loaded" in finding(verdict, "plugin.unproven").message


@pytest.mark.parametrize(("hooks", "fires"), [(HOOKS[:1], True), (HOOKS[::-1], False)])
def test_hooks_of_runtime_and_probe(tmp_path, hooks, fires):
    verdict = verdict_on(tmp_path, runtime=inspection(hooks), probe=hook_probe())
    assert fired(verdict) == ({"cross.mismatch"} if fires else set())


@pytest.mark.parametrize(
    ("paths", "fires"),
    [
        (["/srv/old/anvil/packaging/openclaw/plugin", "/srv/fresh/packaging/openclaw/plugin"], True),
        (["/srv/old/finish-gate", "/srv/new/finish-gate/"], True),
        (["/srv/router/openclaw/plugin", "/srv/gate/openclaw/plugin"], False),
        (["/srv/anvil/intent-router", "/srv/anvil/packaging/openclaw/plugin"], False),
    ],
)
def test_two_load_paths_for_one_plugin(tmp_path, paths, fires):
    assert fired(verdict_on(tmp_path, openclaw=plugin_config(paths))) == ({"plugin.shadowed"} if fires else set())


def test_config_is_json5_and_only_its_plugins_are_kept(tmp_path):
    text = "// mine\n{gateway: {bind: 'lan-only'}, plugins: {entries: {weather: {config: {units: 'si',},},},},}"
    (tmp_path / "openclaw.json").write_text(text)
    records = verdict_of(tmp_path).case.records
    assert [(each.id, each.settings) for each in records.plugin_configs] == [("weather", {"units": "si"})]
    assert "lan-only" not in records.model_dump_json()
