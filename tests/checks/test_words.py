import random

import pytest

from reporter.checks.rule import cut, first_few, quote


@pytest.mark.parametrize(
    ("text", "width", "tail", "expected"),
    [
        ("fits exactly", 12, 0, "fits exactly"),
        ("pytest tests/unit --verbose", 22, 0, "pytest tests/unit…"),
        ("pytest tests/unit --verbose", 18, 0, "pytest tests/unit…"),
        ("a " + "x" * 30, 10, 0, "a xxxxxxx…"),
        ("one two three four five six seven eight nine", 33, 12, "one two three […] eight nine"),
    ],
)
def test_text_is_cut_between_words_unless_a_word_is_long(text, width, tail, expected):
    assert cut(text, width, tail=tail) == expected


def test_cut_text_fits_and_keeps_its_ends():
    chance = random.Random(1)
    for _ in range(300):
        text, width = "".join(chance.choices("abcd \n", k=80)), chance.randint(12, 79)
        short = cut(text, width, tail=width // 2)
        start, _, end = short.partition(" […] ")
        assert len(short) <= width
        assert text.startswith(start)
        assert text.endswith(end)


def test_a_quote_is_cut_where_stored_waivers_expect_it():
    assert quote("word " * 40) == f"`{('word ' * 40)[:119]}…`"
    assert quote("longer " * 40 + "x") == f"`{('longer ' * 40)[:119]}…`"


def test_the_first_few_are_named_and_the_rest_counted():
    assert first_few(["a", "b"], 2) == "`a`, `b`"
    assert first_few(["a", "b", "c"], 1) == "`a` and 2 more"
    assert first_few(["a", "b", "c"], 2, "file") == "`a`, `b` and 1 more file"
