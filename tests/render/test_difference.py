import pytest

from reporter import api
from tests.world import Agent

MANIFEST = """
sources: [session.jsonl]
assertions: [{says: The tests pass, found: {command: pytest, exit: 0}}]
"""


@pytest.fixture
def run(tmp_path):
    def save(name, agent, manifest=MANIFEST):
        agent.save(tmp_path / name)
        (tmp_path / name / "evidence.yaml").write_text(manifest)
        api.save(api.collect(tmp_path / name), tmp_path / name)
        return name

    return save


def test_each_kind_of_change_is_listed(cli, run):
    old = run("old", Agent().runs("pytest", "FAILED t.py::test_sum - no\n1 failed, 3 passed in 0.10s", 1))
    new = run("new", Agent().runs("pytest", "4 passed in 0.10s").replies(model="large"))
    done = cli("diff", old, new)
    lines = [line.partition(": The assertion")[0] for line in done.out.splitlines()]
    assert (done.code, lines) == (
        0,
        [
            *("Verdict", "  evidence: inconsistent → consistent", "  outcome: fail → pass"),
            *("Findings", "  - error assertion.failed"),
            *("Assertions", "  The tests pass: failed → holds"),
            *("Tests", "  passed: 3 → 4", "  failed: 1 → 0", "  - failing: t.py::test_sum"),
            *("Versions", "  model: mock/small → mock/large, mock/small"),
        ],
    )


def test_no_change_is_said_in_words(cli, run):
    old = run("old", Agent().runs("pytest", "4 passed in 0.10s"))
    new = run("new", Agent().runs("ls").runs("pytest", "4 passed in 0.12s"))
    assert cli("diff", old, old).out == "The two bundles are the same.\n"
    assert cli("diff", old, new).out.startswith("The bundles differ, but not in")
