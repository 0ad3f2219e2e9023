"""How the runners of JavaScript and TypeScript end their output."""

import re

from reporter.facts.runners import tallies
from reporter.facts.runners.runner import NAME, REST, N, Runner, number_first, word_first

_SCRIPT = r"[^\s:]{1,300}\.[cm]?[jt]sx?"

JAVASCRIPT_RUNNERS = (
    Runner(
        "jest",
        rf"(?:Test Suites: {REST}\n)?Tests: {{1,9}}(?:{N} [a-z]{{1,9}}, ){{0,5}}{N} total",
        tallies.files_then_tests,
        failure=rf"  ● (?!Console|Test suite failed){NAME}$",
        empty=r"No tests found(?:, exiting| related)",
        failed_in=rf" ?FAIL {{1,2}}(?:\S{{1,60}} )?({_SCRIPT})\b",
        family="javascript",
    ),
    Runner(
        "vitest",
        rf"(?: *+Test Files {REST}\n)? *+Tests ++(?:no tests|{N} [^\n(]{{1,200}}\({N}\))"
        rf"(?:\n *+Type Errors {REST})?(?:\n *+Errors  {REST})?",
        tallies.files_then_tests,
        failure=rf" FAIL  {NAME}$",
        empty="No test files found",
        failed_in=rf" FAIL  (?:\S{{1,60}} ++)?({_SCRIPT})\b",
        family="javascript",
        indented=True,
    ),
    Runner(
        "mocha",
        rf" *+{N} passing \({N}[a-z]{{1,2}}\)(?:\n *+{N} (?:pending|failing)){{0,2}}",
        failure=rf" {{4,20}}{N}\) {NAME}$",
        empty="Error: No test files found",
        family="javascript",
    ),
    Runner(
        "node",
        rf"[#\u2139] (?:tests {N}|pass {N}(?=\n[#\u2139] fail ))"
        rf"(?:\n[#\u2139] (?:suites|pass|fail|cancelled|skipped|todo) {N}){{1,6}}",
        word_first,
        failure=rf" *+(?:not ok {N} - |✖ (?!failing tests:)){NAME}(?: \([0-9.]{{1,20}}ms\))?$",
        family="javascript",
    ),
    Runner(
        "bun",
        rf"(?: *+{N} pass\n(?: *+{N} (?:skip|todo|filtered out)\n){{0,3}} *+{N} fail$"
        rf"| *+{N} fail(?=(?:\n{REST}){{0,3}}\nRan {N} tests? across))"
        rf"(?:\n *+{N} errors?$)?(?:(?:\n{REST}){{0,2}}\n *+Ran {N} tests? across {N} files?)?",
        tallies.bun,
        failure=rf"(?:\(fail\)|✗) {NAME}(?: \[[0-9.]{{1,12}}m?s\])?$",
        failed_in=rf"({_SCRIPT}):(?:\n(?!{_SCRIPT}:$){REST})*?\n(?:\(fail\)|✗|# Unhandled error)",
        empty=r'The following filters did not match any test files|error: regex "[^\n]{1,300}" matched 0 tests',
        family="javascript",
    ),
    Runner(
        "deno",
        rf"(?:ok|FAILED) \| {N} passed{REST}",
        failure=rf"{NAME} => {_SCRIPT}:{N}:{N}$",
        failed_in=rf"\S[^\n]{{0,300}} => ({_SCRIPT}):{N}:{N}$",
        empty="error: No test modules found",
        family="javascript",
    ),
    Runner(
        "playwright",
        rf"(?>(?:  {N} (?:failed|interrupted|flaky|skipped|did not run)\n(?>(?:    {REST}\n){{0,200}})){{0,5}})"
        rf"(?:  |(?<=\A\n)){N} passed \([0-9.]{{1,9}}m?[smh]\)"
        rf"|  {N} failed(?=\n    [^\n]{{1,300}} \u203a )(?>(?:\n    {REST}){{1,200}})",
        lambda summary: number_first("\n".join(re.findall(r"(?m)^ {0,2}[0-9].*", summary))),
        failure=rf"  {N}\) [^\n]{{1,300}}?:{N}:{N} \u203a {NAME}[ ─]*+$",
        failed_in=rf"  {N}\) (?:\[[^\]\n]{{1,80}}\] \u203a )?({_SCRIPT}):",
        empty="Error: No tests found",
        quote=tallies.without_names,
    ),
)
