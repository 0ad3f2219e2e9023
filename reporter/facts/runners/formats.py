"""How each test runner ends its output.

What `summary` matches is tallied by its words, in either order (`3 passed`, `Passed: 3`), so most runners need no code.
"""

import re

from reporter.facts.runners import quirks, tallies
from reporter.facts.runners.javascript import JAVASCRIPT_RUNNERS
from reporter.facts.runners.runner import NAME, REST, N, Runner, number_first, word_first

_PYTEST_COUNT = rf"{N} (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|reruns?)"

_RUNNERS = (
    Runner(
        "pytest",
        rf" *+(?:=++ )?(?:no tests ran|{_PYTEST_COUNT}(?:, {N} [a-z ]{{1,20}}+(?=,)|, {_PYTEST_COUNT}){{0,12}})"
        rf"(?: in [0-9.]{{1,12}}(?:s| seconds)\b{REST}|(?<=passed)[ =]*+$)",
        lambda summary: number_first(summary.replace("subtests failed", "failed")),
        failure=rf"(?:FAILED|ERROR) (?=\S{{1,300}}?(?:::|\.py)){NAME}(?: - .*)?$",
        failed_in=r"(?:FAILED|ERROR) ([^\s:]{1,300}\.py)\b",
        names_under="= short test summary info =",
        family="python",
    ),
    Runner(
        "unittest",
        rf"Ran {N} tests? in [0-9.]{{1,12}}s *\n\s{{0,200}}(?:OK|FAILED|NO TESTS RAN){REST}",
        tallies.unittest,
        failure=rf"(?:FAIL|ERROR): (\w{{1,200}} \({REST})",
        family="python",
    ),
    Runner(
        "go",
        r"(?:ok|FAIL|\?)(?:[ \t]{2,}+|\t| (?=\S{1,300}/))\S{1,300}+[ \t]++"
        rf"(?:[0-9.]{{1,12}}s\b|\(cached\)|\[no test files\]|\[(?:build|setup) failed\]){REST}",
        tallies.go_package,
        failure=r" *+--- FAIL: (\S{1,300}) ",
        failed_in=r"FAIL[ \t]++(\S{1,300}+)",
        adds=True,
        counted=False,
        on_failure="FAIL",
        success="PASS$",
        count_success=quirks.count_go_passes,
        unwrap=quirks.go_json_as_text,
        recount=quirks.count_go_tests,
        when_cut=quirks.unless_only_the_end,
        package=lambda line: line.split()[1],
    ),
    Runner(
        "gotestsum",
        rf"DONE (?:{N} runs, )?{N} tests?(?:, {N} [a-z]{{1,9}}){{0,3}} in [0-9]",
        lambda summary: tallies.errors_beside_tests(summary.partition("runs,")[2] or summary),
        failure=r"=== FAIL: \S{1,300}+ (\S{1,300}+) ",
        failed_in=r"=== FAIL: (\S{1,300}+) ",
        family="go",
        repeats="go",
    ),
    Runner(
        "cargo",
        rf"test result: (?:ok|FAILED)\. {N} passed; {REST}",
        failure=rf"(?:test (?=.*FAILED$)|---- ){NAME} (?:\.\.\. FAILED|stdout ----)$",
        start=" *+Finished ",
        adds=True,
        when_cut=quirks.cargo_when_cut,
    ),
    Runner(
        "nextest",
        rf" *+Summary \[[ 0-9.]{{1,20}}s\] {N}(?:/{N})? tests? run: {REST}",
        lambda summary: number_first(re.sub(r"\([^()]*\)", "", summary.partition("run:")[2])),
        failure=rf" *+(?:FAIL|TIMEOUT|SIG[A-Z]{{3,4}}) \[[ 0-9.]{{1,20}}s\] (?:\([ 0-9/]{{1,20}}\) )?{NAME}$",
        family="cargo",
        indented=True,
    ),
    Runner(
        "maven",
        rf"(?:\[[A-Z]{{4,7}}\] )?Tests run: {N}, Failures: {N}, Errors: {N}, Skipped: {N}(?:, Flakes: {N})? *$",
        word_first,
        failure=r"\[ERROR\] (\S{1,300}?)(?:\([\w.]{1,200}\))? +(?:-- )?Time elapsed",
        empty=r"\[INFO\] (?:No tests to run|Tests are skipped)\.",
        start=r"\[INFO\] Scanning for projects",
        adds=True,
    ),
    Runner(
        "gradle",
        rf"{N} tests? completed, {N} failed{REST}",
        failure=r"(\w[^\n>]{0,200} > [^\n]{1,200}) FAILED$",
        empty="> No tests found for given includes",
        start="BUILD (?:SUCCESSFUL|FAILED)",
        adds=True,
        success="BUILD SUCCESSFUL",
        count_success=quirks.count_gradle_tasks,
    ),
    Runner(
        "rspec",
        rf"{N} examples?, {N} failures?{REST}",
        tallies.errors_beside_tests,
        failure=rf"rspec \S{{1,300}} # {NAME}$",
        names_follow=True,
    ),
    Runner("minitest", rf"{N} runs, {N} assertions, {REST}", failure=r"(\w[\w:]{0,200}#test_\w{1,200})"),
    Runner(
        "dotnet",
        rf"(?:Passed|Failed|Skipped)! +- Failed: {REST}|{tallies.DOTNET_TRANSLATED}{REST}|Test summary: total: {REST}"
        rf"|(?:Total tests: {N}|Test run summary: {REST})"
        rf"(?:\.?\s{{1,20}}(?i:error|total|passed|succeeded|failed|skipped): {N}){{1,5}}",
        tallies.dotnet,
        failure=rf" *+[Ff]ailed {NAME} [\[(]<? ?{N} ?m?s{REST}$",
        empty="No test (?:matches the given testcase filter|is available in)",
        start=" *+(?:Determining projects to restore|Restore complete)",
        adds=True,
    ),
    Runner(
        "ctest",
        rf"{N}% tests passed,? (?:{N} tests? failed )?out of {N}"
        r"(?s:(?:(?!% tests passed).){0,2000}?The following tests did not run:)?(?>(?:\n[ \t]++[0-9]++ - .*+)*)",
        tallies.ctest,
        failure=rf"[ \t]++{N} - {NAME} \((?!Skipped|Disabled)",
        names_follow=True,
        empty="No tests were found!!!",
        quote=tallies.without_names,
    ),
    Runner(
        "phpunit",
        rf"OK \({N} tests?, |Tests: {N}, Assertions: {REST}"
        rf"| {{0,2}}Tests: ++(?:{N} [a-z]{{1,12}},? ){{1,6}}\({N} assertions\)",  # Pest, and Laravel's
        lambda summary: word_first(summary) if "Assertions" in summary else number_first(summary),
        failure=rf"{N}\) ([\w\\]{{1,200}}::\w{{1,200}})",
        empty="No tests executed!",
    ),
    Runner(
        "exunit",
        rf"(?:{N} (?:doctests?|propert(?:y|ies)|tests?), ){{1,3}}{N} failures?(?:, {N} [a-z]{{1,9}}){{0,3}}"
        rf"(?: \({N} excluded\))?(?: in {N} seconds?)?$"
        rf"|Result: (?:0 tests|(?:{N}/)?{N} passed)(?: \([^()\n]{{1,200}}\))?"
        rf"(?:, {N} (?:invalid|skipped|excluded)){{0,3}}$",
        tallies.exunit,
        failure=rf" {{1,3}}{N}\) (?:doctest|property|test) {NAME}$",
        failed_in=rf" {{1,3}}{N}\) {REST}\n ++([^\s:]{{1,300}}\.exs):",
        empty="There are no tests to run",
        adds=True,  # An umbrella project prints one for each application.
    ),
    Runner(
        "pester",
        rf"Tests Passed: {N},\s{{1,3}}Failed: {N},\s{{1,3}}Skipped: {N}{REST}"
        rf"(?>(?:\n(?:(?:BeforeAll . AfterAll|Container) failed: |  - ){REST})*)",
        lambda summary: word_first(re.sub(r"\n  - .*", "", summary).replace(" failed:", " errors:")),
        failure=rf" *+\[-\] {NAME} [0-9.]{{1,12}}m?s\b",
        quote=lambda printed: re.sub(r"\n  - .*", "", printed),
    ),
    Runner(
        "bazel",
        rf"Executed {N} out of {N} tests?: {REST}(?:\nAll tests passed but there were other errors)?",
        tallies.bazel,
        failure=r"(@{0,2}[\w.~+-]{0,100}//\S{1,300}+) ++(?:\(cached\) )?(?:FAILED|TIMEOUT)",
        failed_in=r"//([^\s:]{1,300}+):\S{1,300}+ ++(?:\(cached\) )?(?:FAILED|TIMEOUT)",
        empty="ERROR: No test targets were found",
        counted=False,  # What it calls a test is a target, which may hold many.
    ),
    Runner(
        "swift",
        rf"[ \t]*+Executed {N} tests?, with (?:{N} tests? skipped and )?{N} failures?"
        rf"(?!{REST}\nTest Suite '{REST}(?<=[0-9m]\.)$)"  # each suite has such a line, and the outermost comes last
        rf"(?!{REST}\nTest Suite '(?!All tests|Selected tests))"
        rf"|\S{{1,2}} {{1,2}}Test run with {N} tests? (?:in {N} suites? )?(?:passed|failed) after {REST}",
        tallies.swift,
        failure=r"Test Case '([^'\n]{1,300})' failed",
        start="Build(?:ing for debugging| complete!)",
        adds=True,
        indented=True,
    ),
    Runner(
        "dart",
        rf"[0-9:]{{5,8}} \+{N}(?: ~{N})?(?: -{N})?: "
        r"(?:All (?:other )?tests (?:passed!|skipped\.)|Some tests failed\.)",
        tallies.dart,
        failure=rf"[0-9:]{{5,8}} \+[0-9 ~-]{{1,30}}: {NAME} \[E\] *+$",
    ),
    Runner(
        "tap",
        rf"1\.\.{N}(?>(?:(?>(?:\n[# ]{REST})*)\n(?:not )?ok {N}\b{REST})+)",
        tallies.tap,
        failure=rf"not ok {N} (?:- )?{NAME}$",
        quote=lambda printed: printed.partition("\n")[0],
        when_cut=quirks.tap_when_cut,
    ),
)
PLAIN_TALLY = Runner(
    "tally",
    rf"(?:[^\n0-9]{{0,40}}[ :])?(?:{N} passed[ ,;|/]{{1,3}}{N} failed"
    rf"|(?i:passed): {N}[ ,;|/]{{1,4}}(?i:failed): {N})\b{REST}"
    rf"|(?:✓ )?(?:Pytest|Go test|cargo test): {N} passed{REST}|PASS \({N}\) FAIL \({N}\){REST}",
    tallies.either_order,
)
"""A project's own harness prints this, and rtk leaves it. Much else reads alike, so it is only a last resort."""
RUNNERS = {runner.name: runner for runner in (*_RUNNERS, *JAVASCRIPT_RUNNERS, PLAIN_TALLY)}
