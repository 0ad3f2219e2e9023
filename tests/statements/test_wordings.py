import pytest

from tests.statements.wordings import BATCHES, is_error


@pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch["batch"])
def test_an_asserted_pass_is_an_error_unless_it_is_a_known_miss(batch):
    assert [text for text in batch["asserts"] if not is_error(text)] == batch.get("missed", [])


@pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch["batch"])
def test_a_mention_is_never_an_error(batch):
    assert [text for text in batch["mentions"] if is_error(text)] == []
