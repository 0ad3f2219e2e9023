import shlex

from hypothesis import given
from hypothesis import strategies as st

from reporter.redact.clipping import cut
from reporter.text.argv import simple_commands, values_of
from reporter.text.replies import same_reply

WORDS = st.lists(st.text("ab -'\"$=", min_size=1, max_size=6), min_size=1, max_size=4)


@given(WORDS, WORDS, st.sampled_from([" && ", ";", "\n", " | "]))
def test_a_shell_line_comes_apart_into_its_commands(first, second, operator):
    assert simple_commands(["bash", "-lc", shlex.join(first) + operator + shlex.join(second)]) == [first, second]


def test_both_spellings_of_a_value():
    assert values_of("--fallback", ["--fallback", "a/b", "--fallback=c/d", "--fallback", "--json"]) == ["a/b", "c/d"]


@given(st.lists(st.text("abc", min_size=1, max_size=5), min_size=80, max_size=120), st.integers(0, 9))
def test_replies_agree_wherever_their_cuts_fall(words, shift):
    text = " ".join(words)
    assert same_reply(cut(text, 40, 40), cut(text, 40 + shift, 40 - shift))
    assert not same_reply(cut(text, 40, 40), cut(f"{text} not", 40 + shift, 40 - shift))
