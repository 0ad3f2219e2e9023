import re

from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.text.literals import Literals

words = st.lists(st.sampled_from([b"a", b"b", b"\0", b"\xff", b"."]), min_size=1, max_size=8).map(b"".join)
haystacks = st.lists(words).map(b"".join)


@settings(deadline=None)
@given(st.lists(words, max_size=5), haystacks)
def test_every_occurrence_is_found(texts, haystack):
    places = [(number, start) for number in range(len(texts)) for start in range(len(haystack))]
    expected = [(n, start, start + len(texts[n])) for n, start in places if haystack.startswith(texts[n], start)]
    assert sorted(Literals(texts).find(haystack)) == expected


@settings(deadline=None)
@given(st.lists(words, min_size=1, max_size=5, unique=True), haystacks)
def test_the_leftmost_and_longest_wins(texts, haystack):
    pattern = b"|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
    expected = [(texts.index(found[0]), *found.span()) for found in re.finditer(pattern, haystack)]
    assert Literals(texts, longest=True).find(haystack) == expected


def test_long_texts_that_differ_only_at_the_end_are_told_apart():
    opening = b" ".join(b"%d" % number for number in range(20_000))
    literals = Literals([opening + b"a", opening + b"b"])
    assert literals.find(b"> " + opening + b"b " + opening) == [(1, 2, len(opening) + 3)]


def test_more_texts_than_one_database_holds_are_searched_as_one():
    hosts = [b"host-%d.corp.example" % number for number in range(4500)]
    haystack = b" ".join(reversed(hosts))
    hits = Literals([b"host-", *hosts], longest=True).find(haystack)
    assert [number for number, _, _ in hits] == list(range(len(hosts), 0, -1))
