"""Real runners' output on toy projects, of which every test is new. Stack traces were taken out."""

import re
from pathlib import Path

import pytest

from reporter.collect.intake import Clipper, Intake
from reporter.facts.own_results.project import Project
from reporter.facts.own_results.results import OwnResults
from reporter.model.base import Ref
from reporter.model.packages import language_of
from reporter.model.session import Command
from reporter.sources.results import run_of_ci
from reporter.sources.source import Source

CART = {
    "cart > cart > adds": "passed",
    "cart > cart > adds up": "failed",
    "cart > cart > when empty > adds": "failed",
    "cart > cart > when empty > costs 0.00 (net) > nothing": "passed",
    "cart > cart > later": "skipped",
    "cart > cart > holds ${n} items": "passed 2",
    'cart > cart > says "hi" \\\\ bye': "passed",
    "cart > stands alone": "passed",
    "tax > tax > adds": "passed",
}
EACH = {"cart > spells %i as %s": "failed 2", "cart > in $unit > weighs": "passed 2", "cart > some day": "skipped"}
TRUTH = {
    "py": {
        "tax/test_money > test_plain": "failed",
        "test_money > test_plain": "passed",
        "test_money > test_wrong": "failed",
        "test_money > test_table": "passed 3",
        "test_money > test_later": "skipped",
        "test_money > test_known": "expected failure",
        "test_money > TestOuter > test_plain": "failed",
        "test_money > TestOuter > TestInner > test_plain": "passed",
        "test_money > Rules > test_lent": "passed 2",
        "test_money > EuroTest > test_told": "passed",
        "test_money > EuroTest > test_parts": "failed",
        "test_money > EuroTest > test_put_off": "skipped",
        "test_money > EuroTest > test_hoped": "expected failure",
    },
    "jest": CART | EACH,
    "vitest": CART | EACH,
    "mocha": CART,
    "node": CART | {"cart > parent": "passed", "cart > parent > child": "passed"},
    "go": {
        "money_test > TestPlain": "passed",
        "money_test > TestRounds": "failed",
        "money_test > TestRounds > good input": "passed",
        "money_test > TestRounds > bad input": "failed",
        "money_test > TestRounds > a/b": "passed",
        "money_test > TestRounds > a/b > deep": "passed",
        "money_test > TestRounds > again": "passed 2",
        "money_test > TestLater": "skipped",
        "tax/tax_test > TestPlain": "failed",
    },
    "rust": {
        "lib > tests > plain": "passed",
        "money > tests > plain": "failed",
        "money > tests > later": "skipped",
        "money > tests > refuses": "passed",
        "money > tests > rows": "passed 2",
        "till > plain": "passed",
    },
    "java": {
        "shop/MoneyTest > MoneyTest > plain": "passed",
        "shop/MoneyTest > MoneyTest > wrong": "failed",
        "shop/MoneyTest > MoneyTest > later": "skipped",
        "shop/MoneyTest > MoneyTest > named": "passed",
        "shop/MoneyTest > MoneyTest > table": "passed 2",
        "shop/MoneyTest > MoneyTest > WhenEmpty > plain": "failed",
        "tax/MoneyTest > MoneyTest > wrong": "passed",
    },
}


def recorded(toy):
    parts = re.split(r"(?m)^-- (\S+) --\n", (Path(__file__).parent / "recorded" / f"{toy}.txt").read_text("utf-8"))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def run_of(line, *printed):
    """With no line, each text is one job's JUnit file."""
    intake = Intake(Clipper(), (), keeps_test_names=True)
    if not line:
        return run_of_ci([Source("junit.xml", text.encode(), intake) for text in printed]).verifications[0]
    intake.add(command := Command(ref=Ref(source="session"), text=line, output=printed[0]))
    return command.verifications[0]


def joined(toy, line, names, under="", spelled=str):
    files = {under + path: text.replace('"/shop/', f'"/shop/{under}') for path, text in recorded(toy).items()}
    project = Project(files, lambda path: files[path].encode())
    units = [unit for path in project.test_files for unit in project.tests(path)]
    run = run_of(line, *(spelled(files[f"{under}printed/{name}"]) for name in names.split()))
    found = {}
    for result in OwnResults(project, language_of(units[0].path), units, set(units)).of(run, ""):
        file = re.sub(r"^(src/test/java/com|tests?|src)/|\..*", "", result.test.path.removeprefix(under))
        found[" > ".join([file, *result.test.scope, result.test.name])] = result
    return found


@pytest.mark.parametrize(("under", "spelled"), [("", str), ("apps/till/", lambda text: text.replace("\n", "\r\n"))])
@pytest.mark.parametrize(
    ("toy", "line", "names", "unnamed"),
    [
        ("py", "", "pytest.xml", None),
        ("py", "", "pytest.xml pytest.xml", None),
        ("py", "pytest -v", "pytest-v.txt", None),
        ("py", "pytest -v -n2", "pytest-xdist.txt", None),
        ("py", "pytest -vs", "pytest-s.txt", "^test_money > test_plain"),
        ("py", "pytest -q -rA", "pytest-rA.txt", "later|put_off"),
        ("py", "python -m unittest -v", "unittest.txt", "money > (test_|TestOuter)"),
        ("jest", "", "jest.xml", None),
        ("jest", "npx jest --verbose", "jest.txt", None),
        ("jest", "npm test", "jest-quiet.txt", "^(?!.*(adds up|empty > adds|spells))"),
        ("vitest", "", "vitest.xml", None),
        ("vitest", "npx vitest run --reporter=verbose", "vitest.txt", None),
        ("vitest", "npx vitest run", "vitest-default.txt", "^(?!.*(adds up|empty > adds|spells))"),
        ("mocha", "", "mocha.xml", None),
        ("mocha", "npx mocha", "mocha.txt", None),
        ("node", "", "node.xml", "parent$"),
        ("node", "node --test", "node-spec.txt", None),
        ("node", "node --test", "node-spec20.txt", None),
        ("node", "node --test", "node-tap.txt", None),
        ("go", "", "go.xml", None),
        ("go", "go test -v ./...", "go-v.txt", None),
        ("go", "go test -json ./...", "go-json.txt", None),
        ("go", "go test ./...", "go-quiet.txt", "^(?!tax|.*(Rounds|bad input)$)"),
        ("go", "gotestsum", "gotestsum.txt", "^(?!.*(Rounds|bad input)$)"),
        ("rust", "cargo test --no-fail-fast", "cargo.txt", None),
        ("rust", "cargo nextest run", "nextest.txt", "later"),
        ("rust", "", "nextest.xml", "later"),
        ("java", "", "surefire0.xml surefire1.xml surefire2.xml", None),
        ("java", "mvn test", "maven.txt", "^(?!shop.*(wrong|Empty))"),
    ],
)
def test_each_test_that_a_runner_names_gets_its_own_result(toy, line, names, unnamed, under, spelled):
    found = joined(toy, line, names, under, spelled)
    truth = {test: told for test, told in TRUTH[toy].items() if not (unnamed and re.search(unnamed, test))}
    assert {test: result.ending for test, result in found.items()} == {
        test: told.rstrip(" 23") for test, told in truth.items()
    }
    counts = {test: int(told[-1]) if told[-1].isdigit() else 1 for test, told in truth.items()}
    assert all(result.cases == counts[test] or (line and not result.cases) for test, result in found.items())


@pytest.mark.parametrize(
    ("toy", "line", "name", "file"),
    [
        ("py", "", "pytest-unloaded.xml", "test_money"),
        ("py", "pytest -q", "pytest-unloaded.txt", "test_money"),
        ("py", "python -m unittest", "unittest-unloaded.txt", "test_money"),
        ("jest", "", "jest-unloaded.xml", "cart"),
        ("jest", "npx jest", "jest-unloaded.txt", "cart"),
        ("vitest", "", "vitest-unloaded.xml", "cart"),
        ("vitest", "npx vitest run", "vitest-unloaded.txt", "cart"),
        ("node", "", "node-unloaded.xml", "cart"),
        ("node", "node --test", "node-unloaded.txt", "cart"),
        ("go", "go test ./...", "go-unloaded.txt", "money_test"),
        ("go", "", "go-unloaded.xml", "money_test"),
        ("rust", "cargo test", "cargo-unloaded.txt", "money"),
        ("java", "mvn test", "maven-unloaded.txt", "shop/MoneyTest"),
    ],
)
def test_the_tests_of_a_file_that_did_not_load_have_failed(toy, line, name, file):
    found = {test: result.ending for test, result in joined(toy, line, name).items()}
    own = {test: "failed" for test in TRUTH[toy] if test.startswith(f"{file} > ")}
    assert own.items() <= found.items() <= (TRUTH[toy] | own).items()
