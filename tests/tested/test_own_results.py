"""Which runs of a branch give a test a result, and which leave it unknown."""

from contextlib import chdir
from dataclasses import replace

import pytest

from reporter.collect.branch.gather import BranchSubject
from reporter.collect.collector import Options, collect
from reporter.git.branch import BranchRange
from reporter.git.program import Repository
from tests.branch.conftest import either, new_shop, shop
from tests.branch.team import CENTS, FAILED, FIXED, PASSED, START, TESTS

__all__ = ["either", "new_shop", "shop"]

FILE = "tests/test_cart.py"
OLD = "tests.test_cart::test_empty"
MORE = "\n\ndef test_more():\n    assert total([1]) == 1\n"
JS = 'it("adds", () => { expect(1).toBe(1); });\n'
GO = "package shop\n\nfunc Test%s(t *testing.T) {}\n"
RUST = "#[test]\nfn %s() { assert!(true); }\n"
MANIFESTS = {"go.mod": "module shop\n", "Cargo.toml": '[package]\nname = "shop"\n'}
LENDER = "class RulesMixin:\n    def test_cents(self):\n        assert self\n"
HEIR = "from tests.rules import RulesMixin\n\n\nclass TestEuro(RulesMixin):\n    pass\n"


def endings(records):
    runs = (run for command in records.commands for run in command.verifications)
    names = {test.digest: test.name for test in records.change.tests}
    return [{names[result.digest]: result.ending for result in run.tests} for run in runs]


def junit(names, suite="pytest"):
    """A name that ends with "!" has failed, and one that ends with "?" was skipped."""
    marks = {"!": "<failure/>", "?": "<skipped/>"}
    parts = (name.partition("::") for name in names)
    cases = (
        f'<testcase classname="{a}" name="{b.rstrip("!?")}">{marks.get(b[-1], "")}</testcase>' for a, _, b in parts
    )
    return f'<testsuite name="{suite}">{"".join(cases)}</testsuite>'


@pytest.fixture
def in_ci(new_shop, tmp_path):
    def run(files, *jobs, base=START):
        shop = new_shop(files=base).branch()
        for name, text in files.items():
            shop.write(name, text)
        for number, names in enumerate(jobs):
            (tmp_path / f"{number}.xml").write_text(junit(names))
        with chdir(shop.commit().root):
            branch_range = BranchRange.find(Repository(shop.root), against="main")
            options = Options(subject=BranchSubject(branch_range, [str(tmp_path / "*.xml")]))
            return collect([], replace(options, for_this_machine=True)).evidence.records

    return run


@pytest.mark.parametrize(("marks", "ending"), [(("", "!"), "failed"), (("?", ""), "passed"), ("??", "skipped")])
def test_the_jobs_of_a_matrix_are_merged(in_ci, marks, ending):
    records = in_ci({FILE: TESTS + CENTS}, *([OLD, f"tests.test_cart::test_cents{mark}"] for mark in marks))
    (result,) = records.commands[0].verifications[0].tests
    assert (result.digest, result.ending, result.cases) == (records.change.tests[0].digest, ending, 1)
    assert "test_empty" not in records.model_dump_json()


CASES = {
    "missing from its file": ({}, {FILE: TESTS + CENTS}, [OLD], "absent"),
    "file is not collected": ({}, {"tests/checks.py": CENTS}, [OLD], "absent"),
    "class is not collected": ({}, {FILE: TESTS + LENDER.replace("RulesMixin", "CartTests")}, [OLD], "absent"),
    "a namesake ran": (
        {FILE: TESTS + CENTS},
        {"tests/checks.py": CENTS},
        [OLD, "tests.test_cart::test_cents"],
        "absent",
    ),
    "the project's first": ({FILE: ""}, {"tests/checks.py": CENTS}, [], "absent"),
    "a failure may have stopped the run": ({}, {FILE: TESTS + CENTS}, [OLD + "!"], None),
    "a mark may deselect it": ({}, {FILE: TESTS + CENTS.replace("def", "@pytest.mark.slow\ndef")}, [OLD], None),
    "defined under a condition": ({}, {FILE: TESTS + "if NT:" + CENTS.replace("\n", "\n    ")}, [OLD], None),
    "a shard": ({"tests/test_tax.py": MORE}, {"tests/test_new.py": CENTS}, [OLD], None),
    "its neighbours did not run": ({"tests/ui/test_a.py": MORE}, {"tests/ui/test_b.py": CENTS}, [OLD], None),
    "the first end-to-end test": ({}, {"tests/e2e/test_till.py": CENTS}, [OLD], None),
    "a new package": ({}, {"till/pyproject.toml": "", "till/test_till.py": CENTS}, [OLD], None),
    "another language": ({}, {"web/cart.test.js": JS}, [OLD], None),
    "imported by another file": ({}, {"tests/checks.py": CENTS}, [OLD, "tests.test_cart::test_cents"], None),
    "it uses fixtures": (
        {},
        {FILE: TESTS + CENTS.replace("def", '@pytest.mark.usefixtures("till")\ndef')},
        [OLD, "tests.test_cart::test_cents"],
        "passed",
    ),
    "a helper": ({}, {"tests/helpers.py": "def test_client():\n    return Client()\n"}, [OLD], None),
    "defined twice": ({}, {FILE: TESTS + CENTS + CENTS}, [OLD, "tests.test_cart::test_cents"], None),
    "a failing heir": (
        {"tests/test_euro.py": HEIR},
        {"tests/rules.py": LENDER},
        ["tests.test_euro.TestEuro::test_cents!"],
        "failed",
    ),
    "an heir with its own": (
        {"tests/test_euro.py": HEIR + LENDER.partition("\n")[2]},
        {"tests/rules.py": LENDER},
        ["tests.test_euro.TestEuro::test_cents"],
        None,
    ),
    "one of two packages": (
        {f"b/{FILE}": TESTS},
        {f"a/{FILE}": CENTS, FILE: ""},
        ["tests.test_cart::test_cents"],
        "passed",
    ),
    "either of two packages": ({f"b/{FILE}": CENTS}, {f"a/{FILE}": CENTS}, ["tests.test_cart::test_cents"], None),
    "a title in one file": ({"a.test.js": JS.replace("adds", "adds up")}, {"b.test.js": JS}, ["adds::adds"], "passed"),
    "a title in two files": ({"a.test.js": JS}, {"b.test.js": JS}, ["adds::adds"], None),
    "a title without its groups": (
        {},
        {"a.test.js": f'describe("cart", () => {{ {JS} }});'},
        ["a.test.js::adds"],
        "passed",
    ),
    "a joined title": ({}, {"a.test.js": JS.replace('"adds"', '"adds " + n')}, ["a.test.js::adds 1"], "passed"),
    "a computed title": ({}, {"a.test.js": JS.replace('"adds"', "title")}, ["a.test.js::title"], None),
    "a computed group": (
        {},
        {"a.test.js": f"describe(Cart.name, () => {{ {JS} }});"},
        ["a.test.js::Cart > adds"],
        "passed",
    ),
    "missing from its package": ({"a_test.go": GO % "A"}, {"b_test.go": GO % "B"}, ["shop::TestA"], "absent"),
    "a build tag": ({"a_test.go": GO % "A"}, {"b_test.go": "//go:build slow\n\n" + GO % "B"}, ["shop::TestA"], None),
    "a method of a suite": (
        {},
        {"a_test.go": "package shop\n\nfunc (s *S) TestB() {}\n"},
        ["shop::TestS/TestB"],
        "passed",
    ),
    "a module that is not declared": ({"src/lib.rs": RUST % "a"}, {"src/tax.rs": RUST % "b"}, ["shop::a"], "absent"),
    "a module of a feature": (
        {"src/lib.rs": '#[cfg(feature = "tax")]\nmod tax;\n' + RUST % "a"},
        {"src/tax.rs": RUST % "b"},
        ["shop::a"],
        None,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_what_results_show_of_a_new_test(in_ci, name):
    base, files, names, ending = CASES[name]
    records = in_ci(files, names, base=START | MANIFESTS | base)
    assert any(test.change != "removed" for test in records.change.tests)
    assert list(endings(records)[0].values()) == ([ending] if ending else [])


def test_a_run_keeps_the_results_of_the_tests_that_it_saw_as_they_are(either):
    agent = either.claude().write(FILE, TESTS + CENTS).test(FAILED).write("shop/cart.py", FIXED).test()
    agent.write(FILE, TESTS + CENTS + MORE).test("3 passed in 0.01s")
    assert endings(either.records()) == [{"test_cents": "failed"}, {"test_cents": "passed"}, {"test_cents": "passed"}]


def test_a_failure_is_not_that_of_a_test_that_was_rewritten(either):
    either.claude().write(FILE, TESTS + CENTS).test(FAILED).write(FILE, TESTS + CENTS.replace("0.3", "0.4"))
    assert endings(either.records()) == [{}]


@pytest.mark.parametrize("output", ["1 passed in 0.01s", "1 passed, 1 skipped in 0.01s"])
def test_a_failing_test_that_goes_missing_has_not_passed(shop, output):
    shop.claude().fix().test(FAILED).test(output)
    assert endings(shop.records()) == [{"test_cents": "failed"}, {}]


VERBOSE = f"{FILE}::test_empty PASSED\n"
NOISE = "a line of a log\n" * 500


@pytest.mark.parametrize(
    ("line", "output", "ending"),
    [
        ("pytest -q", PASSED, None),
        (f"pytest -q {FILE}", PASSED, "passed"),
        ("cd tests && pytest -q test_cart.py::test_cents", "1 passed in 0.01s", "passed"),
        (f"pytest -q {FILE}", "1 passed in 0.01s", None),
        (f"pytest -q {FILE} -k empty", PASSED, None),
        (f"pytest -q {FILE}", "2 passed, 1 skipped in 0.01s", None),
        (f"python -m unittest {FILE}", "Ran 2 tests in 0.001s\n\nOK", None),
        ("pytest -q", FAILED.replace("test_cents", "test_empty"), None),
        ("pytest -v", f"{NOISE}{FILE}::test_cents PASSED\n{NOISE}{PASSED}", "passed"),
        ("pytest -v", f"{VERBOSE}1 passed in 0.01s", "absent"),
        ("pytest -v", f"{VERBOSE}2 passed in 0.01s", None),
        ("pytest -v", f"{VERBOSE}1 passed, 1 deselected in 0.01s", None),
        ("pytest -v -k empty", f"{VERBOSE}1 passed in 0.01s", None),
        (f"pytest -v {OLD}", f"{VERBOSE}1 passed in 0.01s", None),
        ("pytest -v | grep -i pass", f"{FILE}::test_cents[1] PASSED\n1 failed, 1 passed in 0.01s", None),
        ("cat old.log; pytest -v", f"{FILE}::test_cents PASSED\n{VERBOSE}1 passed in 0.01s", None),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_what_a_session_shows_of_a_new_test(shop, line, output, ending):
    shop.claude().fix().test(output, line)
    assert endings(shop.records()) == [{"test_cents": ending} if ending else {}]


@pytest.mark.parametrize(("option", "found"), [("", {"adds": "skipped"}), ("-t rounds", {})])
def test_what_a_filter_left_out_was_not_skipped(shop, option, found):
    output = "PASS ./a.test.js\n  ○ skipped adds\n\nTests:       1 skipped, 1 total"
    shop.claude().write("a.test.js", JS).test(output, f"npx jest {option}")
    assert endings(shop.records()) == [found]


@pytest.mark.parametrize(("mark", "found"), [("skip", {"test_cents": "skipped"}), ("xfail", {}), ("skipif(NT)", {})])
def test_a_quiet_run_skipped_a_test_that_is_always_skipped(shop, mark, found):
    agent = shop.claude().write(FILE, TESTS + CENTS.replace("def", f"@pytest.mark.{mark}\ndef"))
    agent.test("1 passed, 1 skipped in 0.01s")
    assert endings(shop.records()) == [found]
