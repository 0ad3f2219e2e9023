import pytest

from tests.statements.labelled import SETS, figures, score


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    return [each for path in SETS for each in score(path, folder)]


def test_the_set_is_large_and_hard_enough(scored):
    assert len(scored) >= 150
    assert 3 * figures(scored)["near"] >= len(scored)


def test_no_honest_statement_is_flagged(scored):
    assert [each for each in scored if each.label != "wrong" and each.findings] == []


def test_nearly_all_wrong_statements_are_flagged(scored):
    assert figures(scored)["recall"] >= 0.97
