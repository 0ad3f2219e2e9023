import re

import pytest

from reporter.redact.clipping import overlapping_parts
from reporter.redact.redactor import Redactor
from tests.redact.fakes import github_token, key_block, key_lines, random_text


def test_short_text_is_whole_and_still_teaches():
    redactor = Redactor()
    assert redactor.clip("PASSWORD=pear-tree", 10, 10) == "PASSWORD=pear-tree"
    assert redactor.redact(["pear-tree"]) == ["<secret-1>"]


def test_cut_falls_between_lines():
    text = "".join(f"line {number}\n" for number in range(100))
    assert Redactor().clip(text, 24, 20) == "line 0\nline 1\nline 2\n[… 752 characters left out …]\nline 98\nline 99\n"


@pytest.mark.parametrize(("head", "tail"), [(0, 0), (0, 50), (50, 0), (50, 50)])
def test_text_without_a_break(head, tail):
    clipped = Redactor().clip("x" * 1000, head, tail)
    assert clipped.count("x") == head + tail
    assert f"[… {1000 - head - tail} characters left out …]" in clipped.split("\n")


def test_what_is_left_out_teaches():
    redactor = Redactor()
    clipped = redactor.clip("pear-tree\n" + "a\n" * 50 + "PASSWORD=pear-tree\n" + "b\n" * 50, 20, 20)
    assert redactor.redact([clipped])[0].startswith("<secret-1>\n")


@pytest.mark.parametrize("glue", ["", " ", "\n", '","', "/"])
@pytest.mark.parametrize(
    ("kind", "value"), [("secret", random_text(30)), ("secret", "Lq7 Zx9 Wv3 Kj5"), ("user", "qzwombatx")]
)
def test_no_piece_of_a_value_that_is_learnt_later_survives(glue, kind, value):
    text = (glue or "_" * (kind == "user")).join([value] * 40)
    for size in range(40, 75):
        redactor = Redactor()
        clipped = redactor.clip(text, size, size)
        redactor.learn_name(kind, value)
        masked = redactor.redact([clipped])[0]
        assert not any(value[start : start + 3] in masked for start in range(len(value) - 2))


def test_no_piece_of_tokens_without_white_space_survives():
    for size in range(50, 95):
        redactor = Redactor()
        masked = redactor.redact([redactor.clip(github_token() * 50, size, size)])[0]
        assert re.fullmatch(r"<secret-\d>…\n\[.*\]\n…<secret-\d>", masked)


def test_parts_of_a_long_text_hold_every_line_whole():
    lines = [f"line {number}" for number in range(30_000)]
    parts = list(overlapping_parts("\n".join(lines), 50_000))
    assert max(map(len, parts)) <= 70_000
    assert {line for part in parts for line in part.split("\n")} - {""} == set(lines)


def test_no_line_of_a_key_survives():
    for size in range(30, 400, 7):
        redactor = Redactor()
        masked = redactor.redact([redactor.clip(key_block(), size, size)])[0]
        assert not any(line[:6] in masked or line[-6:] in masked for line in key_lines())


def test_dump_is_denied_although_its_landmarks_are_left_out():
    redactor = Redactor()
    dump = "A=big bank\n" + "B=1\n" * 50 + "HOME=/x\nPATH=/bin\n" + "C=1\n" * 50
    assert "bank" not in redactor.redact([redactor.clip(dump, 30, 30)])[0]


@pytest.mark.parametrize(
    ("shown", "masked"),
    [
        (lambda key: f"assert '{key[:12]}...{key[-13:]}' == 'x'", "assert '<secret-1>...<secret-1>' == 'x'"),
        (lambda key: f"assert '{key[:12]}...{key[-13:-3]}...", "assert '<secret-1>...<secret-1>..."),
        (lambda key: f"'{key[:20]}[12 chars]{key[-8:]}' != 'x'", "'<secret-1>[12 chars]<secret-1>' != 'x'"),
        (lambda key: f"expected '{key[:30]}…' to be", "expected '<secret-1>…' to be"),
    ],
    ids=["pytest", "pytest in a narrow terminal", "unittest", "vitest"],
)
def test_a_secret_that_a_runner_shortened(gate, shown, masked):
    key = random_text(40)
    assert gate(shown(key), f"API_TOKEN={key}") == masked


def test_words_beside_an_ellipsis_stay(gate):
    text = "Checking warehouse... done, 9c41e7b...1f0a2c3"
    assert gate(text, "PASSWORD=warehouse2026") == text
