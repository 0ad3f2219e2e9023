"""How each test runner ends its output.

What `summary` matches is tallied by its words, in either order (`3 passed`, `Passed: 3`), so most runners need no code.
"""

import re
from collections import Counter

from reporter.facts.runners import quirks
from reporter.facts.runners.runner import Runner, Tally, number_first, word_first


def _unittest(summary: str) -> Tally:
    summary = summary.replace("expected failures", "skipped").replace("unexpected successes", "failures")
    ran, _, verdict = summary.partition("\n")
    return number_first(ran) + word_first(verdict)


def _files_then_tests(summary: str) -> Tally:
    """A file that cannot be loaded fails without a failing test, as does an error outside any test."""
    files: Tally = Counter()
    tally: Tally = Counter()
    for line in summary.splitlines():
        (files if line.lstrip().startswith("Test ") else tally).update(number_first(line))
    del tally["total"]
    if not tally["failed"]:
        tally["errors"] += files["failed"]
    return tally


def _rspec(summary: str) -> Tally:
    tally = number_first(summary)
    tally["total"] += tally["errors"]  # these occur outside of examples
    return tally


def _ctest(summary: str) -> Tally:
    failed, total = re.findall(r"(?:([0-9]+) tests? failed )?out of ([0-9]+)", summary)[0]
    disabled = summary.count("(Disabled)")  # which its total leaves out, unlike the skipped
    return Counter(failed=int(failed or 0), skipped=summary.count("(Skipped)") + disabled, total=int(total) + disabled)


def _go_package(summary: str) -> Tally:
    if summary.startswith("FAIL"):
        return Counter(["errors" if summary.endswith("failed]") else "failed"])
    return Counter() if "[no test" in summary else Counter(["passed"])


def _without_names(summary: str) -> str:
    return "\n".join(line for line in summary.split("\n") if line.removeprefix("  ")[:1].isdigit())


def _bun(summary: str) -> Tally:
    tally = number_first(summary)
    tally["failed"] = max(0, tally["failed"] - tally["errors"])  # it counts an error as a failure too
    return tally


def _dart(summary: str) -> Tally:
    counts = dict(re.findall(r" ([+~-])([0-9]+)", summary))
    return Counter(passed=int(counts["+"]), skipped=int(counts.get("~", 0)), failed=int(counts.get("-", 0)))


def _swift(summary: str) -> Tally:
    """It counts failed expectations, of which one test may have many."""
    total, *rest = re.findall(r"([0-9]+) (?:tests? skipped|(tests?|failures?|issues?))", summary)
    failed = sum(int(count) for count, word in rest if word) if "passed" not in summary else 0
    skipped = sum(int(count) for count, word in rest if not word)
    return Counter(total=int(total[0]), failed=min(failed, int(total[0])), skipped=skipped)


def _tap(summary: str) -> Tally:
    tally: Tally = Counter()
    for failed, rest in re.findall(r"(?m)^(not )?ok [0-9]+(.*)", summary):
        tally["skipped" if re.search(r"(?i)# *(?:skip|todo)", rest) else "failed" if failed else "passed"] += 1
    return tally


_N = "[0-9]{1,9}"
_SCRIPT = r"[^\s:]{1,300}\.[cm]?[jt]sx?"
_REST = r"[^\n]*+"
_NAME = r"(\S[^\n]{0,300}?)"
_PYTEST_COUNT = rf"{_N} (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|reruns?)"

_RUNNERS = (
    Runner(
        "pytest",
        rf" *+(?:=++ )?(?:no tests ran|{_PYTEST_COUNT}(?:, {_N} [a-z ]{{1,20}}+(?=,)|, {_PYTEST_COUNT}){{0,12}})"
        rf"(?: in [0-9.]{{1,12}}(?:s| seconds)\b{_REST}|(?<=passed)[ =]*+$)",
        lambda summary: number_first(summary.replace("subtests failed", "failed")),
        failure=rf"(?:FAILED|ERROR) (?=\S{{1,300}}?(?:::|\.py)){_NAME}(?: - .*)?$",
        failed_in=r"(?:FAILED|ERROR) ([^\s:]{1,300}\.py)\b",
        family="python",
    ),
    Runner(
        "unittest",
        rf"Ran {_N} tests? in [0-9.]{{1,12}}s *\n\s{{0,200}}(?:OK|FAILED|NO TESTS RAN){_REST}",
        _unittest,
        failure=rf"(?:FAIL|ERROR): (\w{{1,200}} \({_REST})",
        family="python",
    ),
    Runner(
        "jest",
        rf"(?:Test Suites: {_REST}\n)?Tests: {{1,9}}(?:{_N} [a-z]{{1,9}}, ){{0,5}}{_N} total",
        _files_then_tests,
        failure=rf"  ● (?!Console|Test suite failed){_NAME}$",
        empty=r"No tests found(?:, exiting| related)",
        failed_in=rf" ?FAIL {{1,2}}(?:\S{{1,60}} )?({_SCRIPT})\b",
        family="javascript",
    ),
    Runner(
        "vitest",
        rf"(?: *+Test Files {_REST}\n)? *+Tests ++(?:no tests|{_N} [^\n(]{{1,200}}\({_N}\))"
        rf"(?:\n *+Type Errors {_REST})?(?:\n *+Errors  {_REST})?",
        _files_then_tests,
        failure=rf" FAIL  {_NAME}$",
        empty="No test files found",
        failed_in=rf" FAIL  (?:\S{{1,60}} ++)?({_SCRIPT})\b",
        family="javascript",
        indented=True,
    ),
    Runner(
        "mocha",
        rf" *+{_N} passing \({_N}[a-z]{{1,2}}\)(?:\n *+{_N} (?:pending|failing)){{0,2}}",
        failure=rf" {{4,20}}{_N}\) {_NAME}$",
        empty="Error: No test files found",
        family="javascript",
    ),
    Runner(
        "node",
        rf"[#\u2139] tests {_N}(?:\n[#\u2139] (?:suites|pass|fail|cancelled|skipped|todo) {_N}){{1,6}}",
        word_first,
        failure=rf" *+(?:not ok {_N} - |✖ (?!failing tests:)){_NAME}(?: \([0-9.]{{1,20}}ms\))?$",
        family="javascript",
    ),
    Runner(
        "bun",
        rf"(?: *+{_N} pass\n(?: *+{_N} (?:skip|todo|filtered out)\n){{0,3}} *+{_N} fail$"
        rf"| *+{_N} fail(?=(?:\n{_REST}){{0,3}}\nRan {_N} tests? across))"
        rf"(?:\n *+{_N} errors?$)?(?:(?:\n{_REST}){{0,2}}\n *+Ran {_N} tests? across {_N} files?)?",
        _bun,
        failure=rf"(?:\(fail\)|✗) {_NAME}(?: \[[0-9.]{{1,12}}m?s\])?$",
        failed_in=rf"({_SCRIPT}):(?:\n(?!{_SCRIPT}:$){_REST})*?\n(?:\(fail\)|✗|# Unhandled error)",
        empty=r'The following filters did not match any test files|error: regex "[^\n]{1,300}" matched 0 tests',
        family="javascript",
    ),
    Runner(
        "deno",
        rf"(?:ok|FAILED) \| {_N} passed{_REST}",
        failure=rf"{_NAME} => {_SCRIPT}:{_N}:{_N}$",
        failed_in=rf"\S[^\n]{{0,300}} => ({_SCRIPT}):{_N}:{_N}$",
        empty="error: No test modules found",
        family="javascript",
    ),
    Runner(
        "go",
        r"(?:ok|FAIL|\?)(?:[ \t]{2,}+|\t| (?=\S{1,300}/))\S{1,300}+[ \t]++"
        rf"(?:[0-9.]{{1,12}}s\b|\(cached\)|\[no test files\]|\[(?:build|setup) failed\]){_REST}",
        _go_package,
        failure=r" *+--- FAIL: (\S{1,300}) ",
        failed_in=r"FAIL[ \t]++(\S{1,300}+)",
        adds=True,
        counted=False,
        success="PASS$",
        count_success=quirks.count_go_passes,
        unwrap=quirks.go_json_as_text,
        recount=quirks.count_go_tests,
        when_cut=quirks.unless_only_the_end,
        package=lambda line: line.split()[1],
    ),
    Runner(
        "gotestsum",
        rf"DONE (?:{_N} runs, )?{_N} tests?(?:, {_N} [a-z]{{1,9}}){{0,3}} in [0-9]",
        quirks.gotestsum_tally,
        failure=r"=== FAIL: \S{1,300}+ (\S{1,300}+) ",
        failed_in=r"=== FAIL: (\S{1,300}+) ",
        family="go",
        repeats="go",
    ),
    Runner(
        "cargo",
        rf"test result: (?:ok|FAILED)\. {_N} passed; {_REST}",
        failure=rf"(?:test (?=.*FAILED$)|---- ){_NAME} (?:\.\.\. FAILED|stdout ----)$",
        start=" *+Finished ",
        adds=True,
        when_cut=quirks.cargo_when_cut,
    ),
    Runner(
        "nextest",
        rf" *+Summary \[[ 0-9.]{{1,20}}s\] {_N}(?:/{_N})? tests? run: {_REST}",
        lambda summary: number_first(re.sub(r"\([^()]*\)", "", summary.partition("run:")[2])),
        failure=rf" *+(?:FAIL|TIMEOUT|SIG[A-Z]{{3,4}}) \[[ 0-9.]{{1,20}}s\] (?:\([ 0-9/]{{1,20}}\) )?{_NAME}$",
        family="cargo",
        indented=True,
    ),
    Runner(
        "maven",
        rf"(?:\[[A-Z]{{4,7}}\] )?Tests run: {_N}, Failures: {_N}, Errors: {_N}, Skipped: {_N}(?:, Flakes: {_N})? *$",
        word_first,
        failure=r"\[ERROR\] (\S{1,300}?)(?:\([\w.]{1,200}\))? +(?:-- )?Time elapsed",
        empty=r"\[INFO\] (?:No tests to run|Tests are skipped)\.",
        start=r"\[INFO\] Scanning for projects",
        adds=True,
    ),
    Runner(
        "gradle",
        rf"{_N} tests? completed, {_N} failed{_REST}",
        failure=r"(\w[^\n>]{0,200} > [^\n]{1,200}) FAILED$",
        empty="> No tests found for given includes",
        start="BUILD (?:SUCCESSFUL|FAILED)",
        adds=True,
        success="BUILD SUCCESSFUL",
        count_success=quirks.count_gradle_tasks,
    ),
    Runner(
        "rspec",
        rf"{_N} examples?, {_N} failures?{_REST}",
        _rspec,
        failure=rf"rspec \S{{1,300}} # {_NAME}$",
        names_follow=True,
    ),
    Runner("minitest", rf"{_N} runs, {_N} assertions, {_REST}", failure=r"(\w[\w:]{0,200}#test_\w{1,200})"),
    Runner(
        "dotnet",
        rf"(?:Passed|Failed|Skipped)! +- Failed: {_REST}|Test summary: total: {_REST}"
        rf"|(?:Total tests: {_N}|Test run summary: {_REST})"
        rf"(?:\.?\s{{1,20}}(?i:error|total|passed|succeeded|failed|skipped): {_N}){{1,5}}",
        lambda summary: word_first(summary.partition(", Duration")[0]),
        failure=rf" *+[Ff]ailed {_NAME} [\[(]<? ?{_N} ?m?s{_REST}$",
        empty="No test (?:matches the given testcase filter|is available in)",
        start=" *+(?:Determining projects to restore|Restore complete)",
        adds=True,
    ),
    Runner(
        "ctest",
        rf"{_N}% tests passed,? (?:{_N} tests? failed )?out of {_N}"
        r"(?s:(?:(?!% tests passed).){0,2000}?The following tests did not run:)?(?>(?:\n[ \t]++[0-9]++ - .*+)*)",
        _ctest,
        failure=rf"[ \t]++{_N} - {_NAME} \((?!Skipped|Disabled)",
        names_follow=True,
        empty="No tests were found!!!",
        quote=_without_names,
    ),
    Runner(
        "playwright",
        rf"(?>(?:  {_N} (?:failed|interrupted|flaky|skipped|did not run)\n(?>(?:    {_REST}\n){{0,200}})){{0,5}})"
        rf"(?:  |(?<=\A\n)){_N} passed \([0-9.]{{1,9}}m?[smh]\)"
        rf"|  {_N} failed(?=\n    [^\n]{{1,300}} \u203a )(?>(?:\n    {_REST}){{1,200}})",
        lambda summary: number_first("\n".join(re.findall(r"(?m)^ {0,2}[0-9].*", summary))),
        failure=rf"  {_N}\) [^\n]{{1,300}}?:{_N}:{_N} \u203a {_NAME}[ ─]*+$",
        failed_in=rf"  {_N}\) (?:\[[^\]\n]{{1,80}}\] \u203a )?({_SCRIPT}):",
        empty="Error: No tests found",
        quote=_without_names,
    ),
    Runner(
        "phpunit",
        rf"OK \({_N} tests?, |Tests: {_N}, Assertions: {_REST}",
        lambda summary: number_first(summary) if summary.startswith("OK") else word_first(summary),
        failure=rf"{_N}\) ([\w\\]{{1,200}}::\w{{1,200}})",
        empty="No tests executed!",
    ),
    Runner(
        "exunit",
        rf"(?:{_N} (?:doctests?|propert(?:y|ies)|tests?), ){{1,3}}{_N} failures?(?:, {_N} [a-z]{{1,9}}){{0,3}}"
        rf"(?: \({_N} excluded\))?(?: in {_N} seconds?)?$",
        lambda summary: number_first(summary.partition("(")[0]),
        failure=rf" {{1,3}}{_N}\) (?:doc)?test {_NAME}$",
    ),
    Runner(
        "swift",
        rf"[ \t]*+Executed {_N} tests?, with (?:{_N} tests? skipped and )?{_N} failures?"
        rf"(?!{_REST}\nTest Suite '{_REST}(?<=[0-9m]\.)$)"  # each suite has such a line, and the outermost comes last
        rf"(?!{_REST}\nTest Suite '(?!All tests|Selected tests))"
        rf"|\S{{1,2}} {{1,2}}Test run with {_N} tests? (?:in {_N} suites? )?(?:passed|failed) after {_REST}",
        _swift,
        failure=r"Test Case '([^'\n]{1,300})' failed",
        start="Build(?:ing for debugging| complete!)",
        adds=True,
        indented=True,
    ),
    Runner(
        "dart",
        rf"[0-9:]{{5,8}} \+{_N}(?: ~{_N})?(?: -{_N})?: "
        r"(?:All (?:other )?tests (?:passed!|skipped\.)|Some tests failed\.)",
        _dart,
        failure=rf"[0-9:]{{5,8}} \+[0-9 ~-]{{1,30}}: {_NAME} \[E\] *+$",
    ),
    Runner(
        "tap",
        rf"1\.\.{_N}(?>(?:(?:\n[# ]{_REST})*+\n(?:not )?ok {_N}\b{_REST})+)",
        _tap,
        failure=rf"not ok {_N} (?:- )?{_NAME}$",
        quote=lambda printed: printed.partition("\n")[0],
        when_cut=quirks.tap_when_cut,
    ),
)
RUNNERS = {runner.name: runner for runner in _RUNNERS}
