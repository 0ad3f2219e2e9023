from hypothesis import given, seed, settings
from hypothesis import strategies as st

from reporter.facts.diff.hunks import first_hunks

LINES = st.lists(st.sampled_from(["a", "b", "c", "", "-d"]), min_size=1, max_size=30)


def content(lines):
    return "".join(f"{line}\n" for line in lines).encode()


@seed(1)
@settings(max_examples=50, deadline=None, database=None)
@given(LINES, LINES)
def test_it_shows_only_lines_that_its_sides_have(old, new):
    hunk = first_hunks(content(old), content(new))
    assert (hunk is None) == (old == new)
    for line in set(hunk.text.split("\n") if hunk else ()) - {"…", "-…"}:
        assert all(line[1:] in side for side in {"-": [old], "+": [new], " ": [old, new]}[line[0]])


def test_a_change_far_into_a_long_file():
    old = [f"line {number}" for number in range(1, 5001)]
    hunk = first_hunks(content(old), content([*old[:2999], "new", *old[2999:]]))
    assert (hunk.line, hunk.text) == (3000, " line 2998\n line 2999\n+new\n line 3000\n line 3001")


def test_line_endings_are_no_change_and_a_long_removal_is_cut():
    assert first_hunks(b"a\r\nb", b"\xef\xbb\xbfa\nb\n") is None
    assert first_hunks(content(range(20)), b"new\n").text.split("\n")[-3:] == ["-6", "-…", "+new"]
