import pytest
from pydantic import ValidationError

from reporter.checks.workers.policy import policy_observations
from reporter.model.policy import Policy
from tests.workers import (
    REPLY,
    WORKER,
    capture,
    exchange,
    exec_envelope,
    failed_exec,
    har,
    judge,
    registry,
    severities,
    version,
)
from tests.world import Agent, finding

RULE = "policy.violated"


def worker(*more, argv=WORKER):
    return capture([*argv, *more], exec_envelope())


@pytest.mark.parametrize(
    ("model", "source", "expected"),
    [
        ("mock/small", exec_envelope(), []),
        ("small", exec_envelope(), []),
        ("mock/*", Agent().says(REPLY), []),
        ("mock/lab/small", har(exchange()), []),
        ("mock/large", exec_envelope(), ["error"]),
        ("broker/small", Agent().says(REPLY), ["error"]),
        ("mock/large", capture(WORKER, failed_exec() | {"model": None, "provider": None}, 1), ["error"]),
        ("mock/small", version(), ["warning"]),
    ],
)
def test_model(tmp_path, model, source, expected):
    assert severities(judge(tmp_path, source, policy=f"{{model: {model}}}"), RULE) == expected


@pytest.mark.parametrize(
    ("wanted", "installed", "expected"),
    [
        ("2026.9.6", "2026.9.6", []),
        ("v2026.9.*", "2026.9.6", []),
        ("2026", "2026.9.6", []),
        ("2026.10", "2026.10.1", []),
        ("2026.10", "2026.1.5", ["error"]),
        ("2026.1", "2026.10.1", ["error"]),
        ("2026.9.6", "2026.9.6-beta.1", ["error"]),
        ("2026.9.6", None, ["warning"]),
    ],
)
def test_version(tmp_path, wanted, installed, expected):
    source = version(installed) if installed else worker()
    assert severities(judge(tmp_path, source, policy=f"{{versions: {{OpenClaw: {wanted}}}}}"), RULE) == expected


@pytest.mark.parametrize("wanted", [2026.10, ">=2026", ""])
def test_version_that_could_be_misread_is_refused(wanted):
    with pytest.raises(ValidationError):
        Policy(versions={"openclaw": wanted})


@pytest.mark.parametrize(
    ("flags", "source", "expected"),
    [
        ("require: [--isolated], forbid: [--fallback]", worker(), []),
        ("require: [--model=mock/small, --cwd /srv/*, exec]", worker(), []),
        ("require: [--thinking low]", worker("--thinking=low"), []),
        ("require: [--thinking=low]", worker("--thinking", "high"), ["error"]),
        ("require: --auth-env-only", worker(), ["error"]),
        ("forbid: [--fallback]", worker("--fallback=mock/tiny"), ["error"]),
        ("forbid: [--reply-*]", worker("--reply-to", "me"), ["error"]),
        ("forbid: [--to]", worker("--token-file", "t", "--message", "Never pass --to"), []),
        ("forbid: [--deliver]", worker(argv=["sh", "-c", "cd x &&\nopenclaw agent --deliver; true"]), ["error"]),
        ("forbid: [--rm]", worker(argv=["docker", "run", "--rm", "openclaw:1", *WORKER]), []),
        ("forbid: [--yolo]", capture(["otherbot", "run", "--yolo"]), ["error"]),
        ("require: [--isolated]", worker(argv=["./worker.sh"]), ["warning"]),
        ("require: [--isolated]", exec_envelope(), ["warning"]),
    ],
)
def test_flags_of_the_worker_and_not_of_the_probe_beside_it(tmp_path, flags, source, expected):
    assert severities(judge(tmp_path, source, version(), policy=f"{{argv: {{{flags}}}}}"), RULE) == expected


def test_a_policy_from_outside_the_bundle(tmp_path):
    (found,) = policy_observations(judge(tmp_path, worker()).case, Policy(model="mock/large"))
    assert found.message == "The policy requires the model `mock/large`, but the run used `mock/small`."


@pytest.mark.parametrize("bound", ["2026.9.6", "*"])
def test_a_run_that_keeps_its_profile_and_no_other(tmp_path, bound):
    assert RULE in judge(tmp_path, registry(bound), worker(), version()).rules_passed


def test_profile_binds_the_version(tmp_path):
    found = finding(judge(tmp_path, registry("2026.10.1"), worker(), version()), RULE)
    assert found.message == "The profile `direct` is bound to `openclaw 2026.10.1`, but the version is `2026.9.6`."
    assert found.refs[1].pointer.endswith("/direct/supportedVersions")


@pytest.mark.parametrize(
    ("argv", "words"),
    [
        ([*WORKER, "--deliver"], "adds `--deliver`"),
        ([word for word in WORKER if word not in ("exec", "--isolated")], "lacks `exec`, `--isolated`"),
        ([word.replace("mock/small", "mock/auto") for word in WORKER], "pins nothing"),
        ([word.replace("mock/small", "small") for word in WORKER], "pins nothing"),
    ],
)
def test_profile_fixes_the_command_line(tmp_path, argv, words):
    assert words in finding(judge(tmp_path, registry(), worker(argv=argv), version()), RULE).message


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ([registry()], []),
        ([registry(), exec_envelope()], ["warning", "warning"]),
        ([registry(">=2026"), worker(), version()], ["warning"]),
    ],
)
def test_what_no_source_shows_of_a_profile_is_a_doubt(tmp_path, sources, expected):
    assert severities(judge(tmp_path, *sources), RULE) == expected
