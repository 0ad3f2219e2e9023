import pytest

from tests.statements.records import found
from tests.world import Agent, verdict_of

WRITES = "pytest --junitxml=out/junit.xml"


def junit(folder, passed, failed=0, declared=None, name="junit.xml"):
    cases = [f'<testcase name="p{n}"/>' for n in range(passed)]
    cases += [f'<testcase name="f{n}"><failure/></testcase>' for n in range(failed)]
    header = f'tests="{passed + failed if declared is None else declared}" failures="{failed}"'
    (folder / name).write_text(f"<testsuite {header}>{''.join(cases)}</testsuite>")
    return folder / name


@pytest.mark.parametrize(("passed", "failed", "outcome"), [(2, 0, "pass"), (2, 1, "fail"), (0, 0, "unknown")])
def test_the_cases_decide_the_outcome(tmp_path, passed, failed, outcome):
    verdict = verdict_of(junit(tmp_path, passed, failed))
    assert (verdict.outcome, found(verdict)) == (outcome, [])


def test_a_header_may_count_the_failed_tries_of_a_flaky_test(tmp_path):
    xml = '<testsuite tests="2" failures="1"><testcase name="a"><flakyFailure/></testcase></testsuite>'
    (tmp_path / "junit.xml").write_text(xml)
    assert found(verdict_of(tmp_path)) == []


def test_a_header_that_miscounts(tmp_path):
    assert found(verdict_of(junit(tmp_path, 2, declared=9))) == [("test.totals", "warning")]


@pytest.mark.parametrize(
    ("passed", "failed", "name", "agrees"),
    [(3, 1, "junit.xml", True), (4, 0, "junit.xml", False), (9, 1, "junit.xml", False), (4, 0, "other.xml", True)],
)
def test_a_file_against_the_run_that_wrote_it(tmp_path, passed, failed, name, agrees):
    session = Agent().runs(WRITES, "1 failed, 3 passed in 0.1s", 1).save(tmp_path)
    verdict = verdict_of(session, junit(tmp_path, passed, failed, name=name))
    assert found(verdict) == ([] if agrees else [("cross.mismatch", "error")])


def test_a_file_from_before_the_last_run_only_warns_and_its_failure_is_cleared(tmp_path):
    agent = Agent().runs(WRITES, "1 failed, 3 passed in 0.1s", 1).runs(WRITES, "4 passed in 0.1s")
    verdict = verdict_of(agent.save(tmp_path), junit(tmp_path, 3, 1))
    assert (verdict.outcome, found(verdict)) == ("pass", [("cross.mismatch", "warning")])


@pytest.mark.parametrize(("count", "expected"), [(4, []), (5, [("statement.contradicted", "error")])])
def test_notes_are_held_against_a_file(tmp_path, count, expected):
    junit(tmp_path, 4)
    (tmp_path / "notes.md").write_text(f"All {count} tests pass.\n")
    (tmp_path / "evidence.yaml").write_text("sources: [junit.xml]\nnotes: notes.md\n")
    assert found(verdict_of(tmp_path)) == expected
