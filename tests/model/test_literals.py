import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.text.literals import Literals, PortableLiterals

letters = st.text("ab\0", min_size=1, max_size=8).map(str.encode)


@pytest.mark.parametrize("kind", [Literals, PortableLiterals])
@given(st.lists(letters, max_size=5), st.lists(letters).map(b"".join))
def test_every_occurrence_is_found(kind, texts, haystack):
    places = [(number, start) for number in range(len(texts)) for start in range(len(haystack))]
    expected = [(n, start, start + len(texts[n])) for n, start in places if haystack.startswith(texts[n], start)]
    assert sorted(kind(texts).find(haystack)) == expected


def test_longest_wins():
    assert Literals([b"ab", b"abcd", b"cde"], longest=True).find(b"abcde ab") == [(1, 0, 4), (0, 6, 8)]


@given(st.lists(letters, max_size=5, unique=True), st.lists(letters).map(b"".join))
def test_the_longest_are_the_same_without_the_library(texts, haystack):
    assert PortableLiterals(texts, longest=True).find(haystack) == Literals(texts, longest=True).find(haystack)
