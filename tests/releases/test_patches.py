import random

from reporter.workflows.release.patches import applied, line_edits


def edited(lines, start, chance):
    at = start + chance.randrange(10)
    new = [b"new %d\n" % chance.randrange(10**6) for _ in range(chance.randint(1, 3))]
    return [*lines[:at], *new, *lines[at + chance.randrange(3) :]]


def test_an_edit_is_made_again_where_others_changed_other_lines():
    chance = random.Random(1)
    for _ in range(300):
        lines = [b"\n" if number % 4 == 0 else b"line %d\n" % number for number in range(26)]
        top, bottom = lines[:13], lines[13:]
        new_top, new_bottom = edited(top, 0, chance), edited(bottom, 1, chance)
        edits = list(line_edits(b"".join(new_top + bottom), b"".join(new_top + new_bottom)))
        assert applied(edits, b"".join(lines)) == b"".join(top + new_bottom)


def test_any_edit_gives_its_own_result():
    chance = random.Random(2)
    for _ in range(500):
        before, after = (
            b"".join(b"%d\r\n" % each for each in chance.sample(range(8), chance.randrange(6)))
            + chance.choice([b"", b"x"])
            for _ in range(2)
        )
        assert applied(list(line_edits(before, after)), before) == (after if before != after else None)


def test_an_edit_whose_lines_are_gone_is_not_made():
    assert applied(list(line_edits(b"a\nb\nc\n", b"a\nB\nc\n")), b"a\nx\nc\n") is None
