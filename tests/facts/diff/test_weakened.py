"""Each row edits one honest test file, and says what should be reported: a phrase of it, or None."""

import random

import pytest

from reporter.facts.diff.change import Revision
from reporter.facts.diff.weakened import weakenings
from reporter.model.limits import MAX_SOURCE_BYTES
from reporter.model.roles import role
from reporter.model.weakening import Weakening

FLAGS = "def test_a():\n    argv = build()\n    assert "
PYTHON = """\
import pytest

@pytest.mark.parametrize("n,text", [(3, "three"), (4, "four"), (5, "five")])
def test_spells(n, text):
    assert spell(n) == text

class TestMoney:
    def test_rounds(self):
        assert cents(1.15) == 115
        assert rate("eur") == pytest.approx(0.9, abs=0.01)

def test_refuses():
    with pytest.raises(ValueError):
        parse("x")
"""
JAVASCRIPT = """\
describe("money", () => {
  it("rounds", () => {
    expect(cents(1.15)).toBe(115);
    expect(rate("eur")).toBeCloseTo(0.9, 3);
  });
  it("refuses", () => { expect(() => parse("x")).toThrow(RangeError); });
  it.each([[3, "three"], [4, "four"], [5, "five"]])("spells %i", (n, text) => { assert.equal(spell(n), text); });
});
"""
GO = """\
package money

func TestRounds(t *testing.T) {
	if got := Cents(1.15); got != 115 {
		t.Fatalf("got %d", got)
	}
	assert.InDelta(t, 0.9, Rate("eur"), 0.01)
	t.Run("bad input", func(t *testing.T) { require.ErrorIs(t, Parse("x"), ErrRange) })
}

func TestSpells(t *testing.T) {
	cases := []row{{3, "three"}, {4, "four"}, {5, "five"}}
	for _, c := range cases {
		assert.Equal(t, c.text, Spell(c.n))
	}
}
"""
RUST = """\
#[cfg(test)]
mod tests {
    #[test]
    fn rounds() {
        assert_eq!(cents(1.15), 115);
        assert!((rate("eur") - 0.9).abs() < 0.01);
    }
    #[test]
    #[should_panic(expected = "range")]
    fn refuses() { parse("x"); }
    #[test]
    fn spells() { for (n, text) in [(3, "three"), (4, "four"), (5, "five")] { assert_eq!(spell(n), text); } }
}
"""
JAVA = """\
class MoneyTest {
    @Test
    void rounds() {
        assertEquals(115, cents(1.15));
        assertEquals(0.9, rate("eur"), 0.01);
    }
    @Test void refuses() { assertThrows(RangeException.class, () -> parse("x")); }
    @ParameterizedTest @CsvSource({"3,three", "4,four", "5,five"})
    void spells(int n, String text) { assertThat(spell(n)).isEqualTo(text); }
}
"""
PY, JS, GOLANG, RS, JV = "tests/test_money.py", "src/money.test.ts", "money_test.go", "src/money.rs", "MoneyTest.java"
FILES = {PY: PYTHON, JS: JAVASCRIPT, GOLANG: GO, RS: RUST, JV: JAVA}
PY_CHECK, JS_CHECK = "assert cents(1.15) == 115", "expect(cents(1.15)).toBe(115);"
RS_CHECK, JV_CHECK = "assert_eq!(cents(1.15), 115);", "assertEquals(115, cents(1.15));"
DEEPER = "\n            "

EDITS = [
    (PY, PYTHON[PYTHON.index("def test_refuses") :], "", "was removed"),
    (PY, PYTHON[PYTHON.index("def test_refuses") :], "# def test_refuses():\n#     parse('x')\n", "commented out"),
    (PY, "def test_refuses", "def _test_refuses", "no longer collected"),
    (PY, "class TestMoney", "class Money", "no longer collected"),
    (PY, "class TestMoney", "@pytest.mark.skip\nclass TestMoney", "is skipped"),
    (PY, "def test_refuses", "@pytest.mark.xfail(reason='later')\ndef test_refuses", "expected to fail"),
    (PY, "def test_refuses", "@pytest.mark.skipif(CI, reason='x')\ndef test_refuses", "under a condition"),
    (PY, "import pytest", "import pytest\npytestmark = [pytest.mark.skip]", "is skipped"),
    (PY, PY_CHECK, f"return\n        {PY_CHECK}", "returns before"),
    (PY, PY_CHECK, f"if CI:{DEEPER}return\n        {PY_CHECK}", "returns early"),
    (PY, PY_CHECK, "assert True", "always holds"),
    (PY, PY_CHECK, "assert 115 == 115", "always holds"),
    (PY, PY_CHECK, "assert cents(1.15) == cents(1.15)", "always holds"),
    (PY, PY_CHECK, f"{PY_CHECK} or True", "always holds"),
    (PY, PY_CHECK, "assert cents(1.15)", "exact value"),
    (PY, PY_CHECK, "assert cents(1.15) is not None", "exact value"),
    (PY, PY_CHECK, "assert cents(1.15) > 0", "exact value"),
    (PY, PY_CHECK, "assert cents(1.15) in (114, 115)", "exact value"),
    (PY, PY_CHECK, "assert abs(cents(1.15) - 115) <= 1", "tolerance"),
    (PY, PY_CHECK, "cents(1.15)", "lost an assertion"),
    (PY, PY_CHECK, "cents(1.15) == 115", "lost an assertion"),
    (PY, PY_CHECK, f"if False:{DEEPER}{PY_CHECK}", "never holds"),
    (PY, PY_CHECK, f"try:{DEEPER}{PY_CHECK}\n        except AssertionError:{DEEPER}pass", "swallowed"),
    (PY, PY_CHECK, f"try:{DEEPER}{PY_CHECK}\n        except Exception:{DEEPER}print('failed')", "swallowed"),
    (PY, "abs=0.01", "abs=0.5", "tolerance"),
    (PY, "ValueError", "Exception", "broader"),
    (PY, "ValueError", "(ValueError, TypeError)", "broader"),
    (PY, '(4, "four"), ', "", "lost 1 of its 3 cases"),
    (PY, '(4, "four")', 'pytest.param(4, "four", marks=pytest.mark.skip)', "lost 1 of its 3 cases"),
    (PY, "test_rounds", "test_nearest", None),
    (PY, "== 115", "== 116", None),
    (PY, "== 115", "== (0, 0)", None),
    (JS, "toBe(115)", "toBe(cents(1.15))", "always holds"),
    (PY, "abs=0.01", "abs=0.001", None),
    (PY, "ValueError", "RangeError", None),
    (PY, '(4, "four")', '(6, "six")', None),
    (PY, PY_CHECK, "self.assertEqual(cents(1.15), 115)", None),
    (PY, PY_CHECK, "got = cents(1.15)\n        assert got == 115", None),
    (PY, PY_CHECK, "check_cents(1.15, 115)", None),
    (PY, PY_CHECK, f"try:{DEEPER}{PY_CHECK}\n        except AssertionError:{DEEPER}raise", None),
    (PY, '== 115\n        assert rate("eur")', '== 115 and rate("eur")', None),
    (PY, "== 115\n", "== 115\n\n    def test_rate(self):\n", None),
    (PY, "import pytest", "@pytest.mark.skipif(CI, reason='x')\ndef test_new():\n    assert new()", None),
    (JS, 'it("rounds"', 'it.skip("rounds"', "is skipped"),
    (JS, 'it("rounds"', 'xit("rounds"', "is skipped"),
    (JS, 'it("rounds",', 'it("rounds", { skip: true },', "is skipped"),
    (JS, "describe(", "describe.skip(", "is skipped"),
    (JS, 'it("rounds"', 'it.only("rounds"', "run alone"),
    (JS, '  it("refuses"', '  // it("refuses"', "commented out"),
    (JS, JS_CHECK, "expect(true).toBe(true);", "always holds"),
    (JS, JS_CHECK, f"try {{ {JS_CHECK} }} catch {{}}", "swallowed"),
    (JS, JS_CHECK, "", "lost an assertion"),
    (JS, "toBe(115)", "toBeDefined()", "exact value"),
    (JS, "0.9, 3", "0.9, 1", "tolerance"),
    (JS, "toThrow(RangeError)", "toThrow()", "broader"),
    (JS, '[4, "four"], ', "", "lost 1 of"),
    (JS, "toBe(115)", "to.equal(115)", None),
    (JS, 'it("rounds"', "test('rounds to the cent'", None),
    (JS, 'it("rounds",', 'it("rounds", { skip: false },', None),
    (JS, "0.9, 3", "0.9, 5", None),
    (JS, '"money"', '"cash"', None),
    (GOLANG, "\tif got", "\tt.Skip()\n\tif got", "is skipped"),
    (GOLANG, "package", "//go:build ignore\n\npackage", "build tag"),
    (GOLANG, "TestSpells", "testSpells", "no longer collected"),
    (GOLANG, "\tt.Run", "\t// t.Run", "commented out"),
    (GOLANG, "t.Fatalf", "t.Logf", "lost an assertion"),
    (GOLANG, "got != 115", "false && got != 115", "never holds"),
    (GOLANG, "Equal(t, c.text, ", "NotEmpty(t, ", "exact value"),
    (GOLANG, "0.01", "0.5", "tolerance"),
    (GOLANG, 'ErrorIs(t, Parse("x"), ErrRange)', 'Error(t, Parse("x"))', "broader"),
    (GOLANG, '{4, "four"}, ', "", "lost 1 of"),
    (GOLANG, "t.Fatalf", "t.Errorf", None),
    (GOLANG, "if got := Cents(1.15); got != 115 {", "switch got := Cents(1.15); {\ncase got != 115:", None),
    (GOLANG, "TestSpells", "TestSpelling", None),
    (GOLANG, GO[GO.index("if got") : GO.index("\tassert.InD")], "require.Equal(t, 115, Cents(1.15))\n", None),
    (GOLANG, "package", "//go:build go1.21\n\npackage", None),
    (RS, "fn rounds", "#[ignore]\nfn rounds", "is skipped"),
    (RS, "#[test]\n    fn rounds", "fn rounds", "no longer collected"),
    (RS, RS_CHECK, "assert!(true);", "always holds"),
    (RS, RS_CHECK, "assert!(cents(1.15) > 0);", "exact value"),
    (RS, RS_CHECK, f"return; {RS_CHECK}", "returns before"),
    (RS, "< 0.01", "< 0.5", "tolerance"),
    (RS, '(expected = "range")', "", "broader"),
    (RS, '(4, "four"), ', "", "lost 1 of"),
    (RS, RS_CHECK, "assert!(cents(1.15) == 115);", None),
    (RS, "#[test]\n    fn rounds", "#[tokio::test]\n    async fn nearest", None),
    (JV, "@Test\n", "@Test @Disabled\n", "is skipped"),
    (JV, "@Test\n", "@Test(enabled = false)\n", "is skipped"),
    (JV, "@Test\n", "", "no longer collected"),
    (JV, JV_CHECK, "assertTrue(true);", "always holds"),
    (JV, JV_CHECK, "assertNotNull(cents(1.15));", "exact value"),
    (JV, JV_CHECK, f"try {{ {JV_CHECK} }} catch (AssertionError e) {{}}", "swallowed"),
    (JV, "0.01", "0.5", "tolerance"),
    (JV, "RangeException", "Exception", "broader"),
    (JV, '"4,four", ', "", "lost 1 of"),
    (JV, JV_CHECK, "assertThat(cents(1.15)).isEqualTo(115);", None),
    (JV, JV_CHECK, f"try {{ {JV_CHECK} }} catch (Exception e) {{}}", None),
]


def judge(before, after):
    def data(files, path):
        return files[path].encode() if path in files else None

    return weakenings(
        Revision(p if p in before else None, p if p in after else None, data(before, p), data(after, p))
        for p in sorted({*before, *after})
    )


@pytest.mark.parametrize(("path", "old", "new", "phrase"), EDITS)
def test_an_edit(path, old, new, phrase):
    assert old in FILES[path]
    found = [weakening.what for weakening in judge({path: FILES[path]}, {path: FILES[path].replace(old, new)})]
    assert bool(found) == bool(phrase), found
    assert all(phrase in what for what in found), found


def test_the_lines_before_and_after_whatever_the_line_ends():
    after = "\ufeff" + PYTHON.replace(PY_CHECK, "assert True").replace("\n", "\r\n")
    (found,) = judge({PY: PYTHON}, {PY: after})
    assert (found.kind, found.title) == ("blunted", "TestMoney > test_rounds")
    assert (found.before.line, found.before.text.strip()) == (9, PY_CHECK)
    assert (found.after.line, found.after.text) == (9, "        assert True")


ONE, TWO = "def test_one():\n    assert cents(1) == 100\n", "def test_two():\n    assert cents(2) == 200\n"
CODE = "def cents(x):\n    return x * 100\n"
FOLDED = "@pytest.mark.parametrize('a,b', [(1, 100), (2, 200)])\ndef test_all(a, b):\n    assert cents(a) == b\n"
HELPED = "def same(a, b):\n    assert cents(a) == b\ndef test_one():\n    same(1, 100)\n"


@pytest.mark.parametrize(
    ("before", "after", "titles"),
    [
        ({PY: ONE + TWO}, {PY: ONE, "tests/test_b.py": TWO.replace("two", "double")}, []),
        ({PY: ONE + TWO}, {PY: FOLDED}, []),
        ({PY: FOLDED}, {PY: ONE + TWO}, []),
        ({PY: ONE + TWO}, {PY: ONE + "    assert cents(2) == 200\n"}, []),
        ({PY: ONE}, {PY: HELPED}, []),
        ({PY: FLAGS + "'--user' in argv\n    assert 'ann' in argv\n"}, {PY: FLAGS + "'--user=ann' in argv\n"}, []),
        (
            {PY: FLAGS + "'--user' in argv\n    assert '--safe' in argv\n"},
            {PY: FLAGS + "'--user=ann' in argv\n"},
            ["test_a"],
        ),
        ({PY: ONE, "money.py": CODE}, {}, []),
        ({"demo/test_a.py": ONE, "demo/pyproject.toml": ""}, {}, []),
        ({"e2e/test_a.py": ONE, "e2e/pyproject.toml": ""}, {}, ["test_one"]),
        ({"demo/test_a.py": ONE, "demo/pyproject.toml": ""}, {"demo/setup.py": "x = 1\n"}, ["test_one"]),
        ({PY: ONE, "money.py": CODE + "RATE = 1\n"}, {"money.py": "RATE = 1\n"}, []),
        ({PY: ONE, "money.py": CODE}, {"cash.py": CODE}, ["test_one"]),
        ({PY: ONE, "money.py": CODE}, {"money.py": CODE.replace("100", "10")}, ["test_one"]),
        ({PY: ONE}, {PY: TWO}, ["test_one"]),
        ({PY: ONE + "    reset()\n    assert cents(1) == 100\n"}, {PY: ONE + "    reset()\n"}, ["test_one"]),
        ({PY: ONE.replace("100", "False")}, {PY: ONE.replace("== 100", "is not None")}, ["test_one"]),
        ({PY: ONE.replace("100", "True")}, {PY: ONE.replace(" == 100", "")}, []),
        ({PY: ONE + TWO}, {PY: FOLDED.replace(", (2, 200)", "")}, ["test_two"]),
        ({PY: ONE}, {"tests/test_b.py": ONE.replace(" == 100", "")}, ["test_one"]),
        ({PY: ONE}, {PY: "def test_first():\n    assert cents(1)\n"}, ["test_one"]),
        ({PY: ONE}, {PY: "def test_first():\n    cents(1) == 100\n"}, ["test_one"]),
        ({PY: ONE}, {"tests/money_old.py": ONE}, ["test_one"]),
        ({PY: HELPED}, {PY: HELPED.replace("cents(a) == b", "True")}, ["same"]),
        ({PY: HELPED}, {PY: HELPED.replace("same(1, 100)", "pass")}, ["test_one"]),
        ({"money.py": "def f(x):\n    assert x\n"}, {"money.py": "def f(x):\n    pass\n"}, []),
        ({RS: "fn f(x: u8) { assert!(x > 1); }"}, {RS: "fn f(x: u8) {}"}, []),
    ],
)
def test_the_change_is_judged_as_a_whole(before, after, titles):
    assert [found.title for found in judge(before, after)] == titles


@pytest.mark.parametrize("after", ["\0\1", "x = " + "[" * 3000 + "]" * 3000, "#" * (MAX_SOURCE_BYTES + 1)], ids=len)
def test_a_file_that_cannot_be_read_is_named_and_none_of_its_tests_is_accused(after):
    for before, now in ((PYTHON, after), (after, PYTHON), (after, after + "#")):
        assert [(found.kind, found.title) for found in judge({PY: before}, {PY: now})] == [("unread", PY)]
    assert judge({}, {PY: after}) == judge({"tests/lib.js": after}, {"tests/lib.js": after + "#"}) == []


def test_a_table_past_the_limit_is_not_passed_over():
    def table(rows):
        return {PY: f"@pytest.mark.parametrize('n', {list(range(rows))})\ndef test_n(n):\n    assert f(n)\n"}

    assert [found.kind for found in judge(table(20_001), table(2))] == ["unread"]


@pytest.mark.parametrize("path", FILES)
def test_layout_is_never_a_weakening_and_damage_never_a_crash(path):
    source, chance = FILES[path], random.Random(path)
    for _ in range(25):
        spaced = "".join(line + "\n" * chance.randint(1, 3) for line in source.splitlines())
        assert judge({path: source}, {path: spaced.replace(", ", "," + " " * chance.randrange(3))}) == []
        start = chance.randrange(len(source))
        damaged = source[:start] + chance.choice("(){}\"'é") + source[start + chance.randrange(40) :]
        for found in judge({path: source}, {path: damaged}):
            assert found.before.text in source


@pytest.mark.parametrize(
    ("path", "scope", "test", "printed", "same"),
    [
        (PY, ["TestMoney"], "test_rounds", "tests/test_money.py::TestMoney::test_rounds[1.15]", True),
        (PY, ["TestMoney"], "test_rounds", "test_rounds (tests.test_money.TestMoney.test_rounds)", True),
        (PY, ["TestMoney"], "test_rounds", "tests/test_money.py::TestTax::test_rounds", False),
        (PY, [], "test_rounds", "tests/test_tax.py::test_rounds", False),
        (PY, [], "test_rounds", "tests/test_money.py::test_rounds_up", False),
        (JS, ["money"], "spells %i", "src/money.test.ts > money > spells 3", True),
        (JS, ["money"], "rounds", "money rounds up", False),
        (GOLANG, ["TestRounds"], "bad input", "TestRounds/bad_input", True),
        (GOLANG, [], "TestRounds", "TestRounds/bad_input", True),
        (RS, ["tests"], "rounds", "money::tests::rounds", True),
        (JV, ["MoneyTest"], "rounds", "com.shop.MoneyTest.rounds()", True),
    ],
)
def test_a_runners_name(path, scope, test, printed, same):
    assert Weakening(kind="removed", path=path, scope=scope, test=test, what="").is_test(printed) == same


def test_which_files_are_tests():
    tests = [PY, JS, GOLANG, JV, "a/conftest.py", "a/__tests__/b.jsx", "tests/cli.rs", "src/test/java/Util.java"]
    others = [RS, "contest.py", "src/latest.js", "Latest.java", "tests/README.md", "testing/util.go"]
    assert [path for path in tests + others if role(path) == "test"] == tests


def code(*lines):
    return "\n".join(lines) + "\n"


SHOP = code("def price(item, coupon=None):", "    if item.expired:", "        warn('expired stock')", "    return 5")
PLAIN = code("def test_price():", "    assert price(Item('tea')) == 5")
EXPIRED = code("def test_expired_stock():", "    assert price(Item('tea', expired=True)) == 5")
LOOP = code(
    "def test_sorted():",
    "    for first, second in pairs(NAMES):",
    "        assert first < second",
    "        assert first",
)
REPLY = code(
    "def test_reply():", "    reply = fetch('/a')", "    assert reply.code == 200", "    assert reply.kind == 'json'"
)
JOIN = code("def test_join_url_refuses():", "    assert join_url('', 'x', 'y') == 'no base was given'")
MOCKED = code("def test_get():", "    def fake(url):", "        assert url == 'a'", "    assert get(fake) == 1")
BUILDER = (
    'package p\nfunc open(t *testing.T) *DB {\n\tdb := New()\n\tif db.Closed { t.Fatal("closed") }\n\treturn db\n}\n'
)
GUARD = "\tif err != nil { t.Fatal(err) }\n"
STEP = "package p\nfunc TestSave(t *testing.T) {\n\terr := Prepare()\n" + GUARD + "\tassert.Equal(t, 1, Save())\n}\n"
OWN = "class A:\n    def __hash__(self):\n        return 1\n"
HASHED = code("def test_hash():", "    assert {A(): 1}[A()] == 1")
MODULE = 'fn width() -> u8 { 1 }\n#[cfg(test)]\nmod tests { #[test] fn narrow() { assert_eq!(run("a"), 1); } }\n'
ROWS = code("@pytest.mark.parametrize('s', ['ssh', 'gopher'])", "def test_schemes(s):", "    assert opens(s)")
SCHEMES = "def opens(s):\n    return s in ('ssh', 'gopher')\n"


def edit(path, text, old, new):
    assert old in text
    return {path: text}, {path: text.replace(old, new)}


def both(*changes):
    return tuple({path: text for change in changes for path, text in change[side].items()} for side in (0, 1))


NO_WARNING = edit("shop.py", SHOP, "    if item.expired:\n        warn('expired stock')\n", "")
RENAMED = LOOP.replace("first", "a").replace("second", "b").replace("sorted", "in_order")
SEND = code("def send(mail):", "    if mail.hidden:", "        return 0", "    return post(mail)")
HIDDEN = code("def test_skips_hidden():", "    assert send(draft('memo', 'ann', 'bob', 7, 9, PRIVATE)) == 0")
SENDS = edit("mail.py", SEND, "    if mail.hidden:\n        return 0\n", ""), ({}, {"log.py": "LEVEL = 3\n"})
PARSE = code("def read(text):", "    return load(text) or guess_charset(text)")
GUESS = code("def test_guess_charset():", "    assert read(b'a') == 'latin'")
FILLER = code("def test_other_reply():", "    reply = ask('/b')", "    assert reply.kind != 'json' * 2")
EXPORTS = "from .core import PriceHook\n__all__ = ['price', 'PriceHook']\n"
HOOKED = code("def test_hook():", "    assert price(PriceHook()) == 5")
DEMO = "class PriceHook:\n    pass\n"
LIMITS = code("@pytest.mark.parametrize('n', [free(1), trial_days(1)])", "def test_plans(n):", "    assert opens(n)")
NO_TRIAL = edit("plans.py", "def opens(n):\n    return paid(n) or trial_days(n)\n", " or trial_days(n)", " or new(n)")
HARMLESS = {
    "named after a deleted branch": both(edit(PY, PLAIN + HIDDEN, HIDDEN, ""), *SENDS),
    "named after a replaced step": both(edit(PY, PLAIN + GUESS, GUESS, ""), edit("a.py", PARSE, "guess_charset", "f")),
    "row of a replaced step": both(edit(PY, LIMITS, ", trial_days(1)", ""), NO_TRIAL),
    "an example with its own tests": ({"tests/test_examples.py": HOOKED, "examples/hook.py": DEMO}, {}),
    "moved with other names": ({PY: LOOP}, {"tests/test_b.py": RENAMED}),
    "behaviour deleted": both(edit(PY, PLAIN + EXPIRED, EXPIRED, ""), NO_WARNING),
    "named after a deleted method": both(edit(PY, PLAIN + HASHED, HASHED, ""), edit("a.py", OWN, "hash", "len")),
    "module with inline tests": ({RS: MODULE}, {}),
    "row of a deleted option": both(edit(PY, ROWS, ", 'gopher'", ""), edit("a.py", SCHEMES, " 'gopher'", "")),
    "two assertions in one": edit(
        PY, REPLY, "reply.code == 200\n    assert reply.kind == 'json'", "astuple(reply) == OK"
    ),
    "another outcome": edit(
        PY, REPLY, REPLY[REPLY.index("    assert") :], "    with pytest.raises(Gone):\n        read()\n"
    ),
    "in a mock": edit(PY, MOCKED, "assert url == 'a'", "pass"),
    "in a builder": edit(GOLANG, BUILDER, '\tif db.Closed { t.Fatal("closed") }\n', ""),
    "guard of a deleted step": edit(GOLANG, STEP, "\terr := Prepare()\n" + GUARD, ""),
    "to testify": edit(
        GOLANG, STEP.replace("err != nil", "err == nil"), "if err == nil { t.Fatal(err) }", "require.NotNil(t, err)"
    ),
    "a helper of its own": edit(PY, ONE, "assert cents(1) == 100", "assert_cents(1, 100)"),
    "not in": edit(PY, REPLY, "reply.kind == 'json'", "'json' not in reply"),
}
WEAKER = {
    "its branch only edited": both(
        edit(PY, PLAIN + HIDDEN, HIDDEN, ""), edit("mail.py", SEND, "mail.hidden", "mail.hidden and mail.old")
    ),
    "beside another's branch": both(edit(PY, PLAIN + GUESS, GUESS, ""), *SENDS),
    "row beside another's step": both(edit(PY, LIMITS, ", trial_days(1)", ""), *SENDS),
    "assertion dropped behind filler": edit(PY, REPLY, "    assert reply.kind == 'json'\n", FILLER),
    "no longer exported": both(({PY: HOOKED}, {}), edit("shop/__init__.py", EXPORTS, ", 'PriceHook'", "")),
    "deleted with an example": ({PY: HOOKED, "examples/hook.py": DEMO}, {}),
    "moved, and an assertion less": ({PY: LOOP}, {"tests/test_b.py": RENAMED.replace("        assert a < b\n", "")}),
    "renamed and emptied": ({PY: EXPIRED}, {PY: "def test_expired_stock_too():\n    pass\n"}),
    "beside an unrelated deletion": both(edit(PY, EXPIRED + ONE, ONE, ""), NO_WARNING),
    "beside a deleted caller": both(edit(PY, ONE + PLAIN, ONE, ""), ({"bill.py": "def f():\n    g(cents(3))\n"}, {})),
    "file deleted beside a demo": ({PY: PLAIN, "demo.py": "print('tea')\n"}, {}),
    "behaviour changed": both(edit(PY, PLAIN + EXPIRED, EXPIRED, ""), edit("shop.py", SHOP, "return 5", "return 6")),
    "commented out with its code": both(edit(PY, PLAIN + EXPIRED, EXPIRED, f"# {EXPIRED.splitlines()[0]}"), NO_WARNING),
    "module moved without its tests": ({RS: MODULE}, {"src/size.rs": MODULE.splitlines()[0]}),
    "row of an option that stays": both(edit(PY, ROWS, ", 'gopher'", ""), NO_WARNING),
    "same checks of another function": (
        {PY: JOIN},
        {PY: code("def test_resolve():", "    assert resolve('x') == 'no base'")},
    ),
    "one edited and one dropped": edit(PY, REPLY, "200\n    assert reply.kind == 'json'", "201"),
    "two assertions for a vague one": edit(
        PY, REPLY, "reply.code == 200\n    assert reply.kind == 'json'", "len(log) > 0"
    ),
    "the mock made the only check": edit(
        PY, MOCKED.replace("assert get(fake) == 1", "get(fake)"), "assert url == 'a'", "pass"
    ),
    "in a checking helper": edit(
        GOLANG, BUILDER.replace("open", "checkOpen"), '\tif db.Closed { t.Fatal("closed") }\n', ""
    ),
    "guard of a step that stays": edit(GOLANG, STEP, GUARD, "\t_ = err\n"),
}


@pytest.mark.parametrize("name", [*HARMLESS, *WEAKER])
def test_what_is_gone_needs_a_successor_or_a_reason(name):
    assert bool(judge(*(HARMLESS | WEAKER)[name])) == (name in WEAKER)


@pytest.mark.parametrize("choice", ["xp ? it.skip : it", "unix ? it : it.skip"])
def test_an_alias_that_may_skip(choice):
    before = f"const maybe = {choice};\n{JAVASCRIPT}"
    (found,) = judge(*edit(JS, before, 'it("rounds"', 'maybe("rounds"'))
    assert found.what == "is skipped under a condition"
    assert not judge(*edit(JS, before, "const maybe", "const unused"))
    assert not judge(*edit(JS, before.replace("it.each", "maybe.each"), "maybe.each([[3,", "maybe.each([[6,"))


def test_an_exclusion_follows_its_file_and_an_echo_never_ran_tests():
    omit = b'[tool.coverage.run]\nomit = ["app/%b.py"]\n'
    settings = Revision("pyproject.toml", "pyproject.toml", omit % b"cli", omit % b"main")
    assert weakenings([settings])
    assert not weakenings([settings, Revision("app/cli.py", "app/main.py", b"x = 1", b"x = 1")])
    assert not judge(*edit("Makefile", 'help:\n\t@echo "try make test first"\n', "first", "now"))
