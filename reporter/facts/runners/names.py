"""Reads the lines in which a runner names its tests one by one."""

import re
from collections.abc import Callable, Iterator

from reporter.facts.runners.output import line_pattern, plain
from reporter.facts.runners.quirks import go_json_as_text
from reporter.model.printed_names import SCRIPT
from reporter.model.verification import WORST_FIRST, NamedCase, NamedCases, TestEnding, TestSummary, Verification

_MARKS: dict[TestEnding, str] = {
    "passed": "PASSED XPASS PASS LEAK ok ✓ ✔ √",
    "expected failure": "XFAIL expected",
    "skipped": "SKIPPED SKIP skipped ignored ↓ □ ○ ✎ - \ufe63",
}
_ENDINGS = {mark: ending for ending, marks in _MARKS.items() for mark in marks.split()}
_PYTEST_MARK = r"(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|SUBFAIL(?=ED))"
_PYTEST_ID = r"[^\s:]{1,300}\.py::[^\s\[]++(?:\[.{0,2000}?\])?"
_TIME = r"(?: \(?[0-9.]{1,20} ?m?s\)?)?"
_TREE_LINE = re.compile(
    rf"( *+)(?:([✓✔√✕✖\u00d7\ufe63-]|[0-9]++\)|○(?= skipped)|✎(?= todo)|(?:not )?ok(?= [0-9]++ -))"
    rf"(?:(?<=[○✎k]) \w++(?: -)?)? |(▶|# Subtest:) )?(.{{1,2000}}?){_TIME}(?: # (SKIP|TODO).*|(?<=ms\)) # (.*))?"
)
_NOT_BUILT = (
    r"error(?:\[E[0-9]++\])?: .*\n *+--> (\S+?\.rs):|\[ERROR\] (\S+?\.java):\[|(\S+?\.java):[0-9]++: error: "
    r"|FAIL\t(\S++) \[(?:build|setup) failed\]"
)


def named_cases(run: Verification, output: str, *, is_partial: bool) -> NamedCases | None:
    """Give the names in the output of one run, as far as its summary bears them out."""
    summary = run.summary or TestSummary(errors=bool(run.complaint))
    cases = _printed(summary.runner, output) if summary.broken or summary.total else []
    failed = [case for case in cases if case.ending == "failed"]
    if summary.broken and not any(case.name for case in failed):
        cases += [NamedCase("", name, "failed") for name in summary.failures]
    groups = {case.group for case in cases}
    # Go's count leaves out subtests, and Node's leaves out suites.
    counted = sum(
        "/" not in case.name if summary.runner == "go" else f"{case.group} {case.name}".strip() not in groups
        for case in cases
        if case.name
    )
    is_cut = run.cut or is_partial
    if run.summary and summary.counted and counted > summary.total:
        return None  # Some are of another run, such as one in a log that the line also shows.
    if is_cut and len(failed) < summary.broken:  # Another case of a test that seems to pass may have failed.
        cases = [case for case in cases if case.ending == "failed"]
    cases = [case for case in cases if summary.broken or case.ending != "failed"]
    is_whole = summary.counted and not is_cut and len(cases) >= summary.total and "deselected" not in summary.line
    return NamedCases(cases, is_whole) if cases else None


def _printed(runner: str, output: str) -> list[NamedCase]:
    """List each name once, with its worst ending. Most runners name a failure a second time."""
    if runner not in _READERS:
        return []
    text, found = go_json_as_text(plain(output)), dict[tuple[str, ...], NamedCase]()
    for case in _READERS[runner](text):
        earlier = found.setdefault(key := (case.file, case.group, case.name), case)
        if WORST_FIRST.index(case.ending) < WORST_FIRST.index(earlier.ending):
            found[key] = case
    return list(found.values())


def _case(mark: str, name: str, group: str = "", file: str = "") -> NamedCase:
    return NamedCase(group, name, _ENDINGS.get(mark, "failed"), file)


def _lines(pattern: str, text: str) -> list[tuple[str, ...]]:
    return line_pattern(pattern).findall(text)


def _not_built(text: str) -> Iterator[NamedCase]:
    return (_case("FAIL", "", file="".join(files)) for files in _lines(_NOT_BUILT, text))


def _pytest(text: str) -> Iterator[NamedCase]:
    if "::" in text:
        for name, mark in _lines(rf"({_PYTEST_ID})(?: <- \S++)? {_PYTEST_MARK}", text):
            yield _case(mark, name)
        first = rf"(?:\[gw[0-9]++\] (?:\[[ 0-9%/]++\] )?)?{_PYTEST_MARK}(?:ED.{{0,300}}?)? ({_PYTEST_ID})(?: - | *$)"
        yield from (_case(mark, name) for mark, name in _lines(first, text))
    yield from (_case(mark, "", file=file) for mark, file in _lines(r"(ERROR) (\S+?\.py)(?: - |$)", text))


def _unittest(text: str) -> Iterator[NamedCase]:
    test = r"([\w.]++ \([\w.]++\))"
    listed = _lines(rf"{test}(?:\n(?!\w++ \().{{1,300}}?)? \.\.\. (ok$|skipped|expected|FAIL$|ERROR$)", text)
    for name, mark in (*listed, *_lines(rf"(?:FAIL|ERROR|UNEXPECTED SUCCESS): {test}()", text)):
        _, is_module, module = name.rstrip(")").partition("._FailedTest.")
        yield _case(mark, "", file=module.replace(".", "/")) if is_module else _case(mark, name)


def _go(text: str) -> Iterator[NamedCase]:
    """A package's line follows its tests, but for `-json`, where packages take turns."""
    waiting, is_in_order = [], '"Action":' not in text
    for mark, name, package in _lines(r" *+--- (PASS|FAIL|SKIP): (\S++) \(|(?:ok  |FAIL)\t(\S++)", text):
        if name:
            waiting.append((mark, name))
        elif is_in_order:
            yield from (_case(*case, package) for case in waiting)
            waiting = []
    events = _lines(r'\{.{0,80}?"Action":"(pass|fail|skip)","Package":"([^"]++)","Test":"([^"\\]++)"', text)
    yield from [_case(mark.upper(), name, package) for mark, package, name in events] or (_case(*c) for c in waiting)
    yield from _not_built(text)


def _cargo(text: str) -> Iterator[NamedCase]:
    """Cargo names each binary on the other stream, which may not have been kept in order."""
    parts = line_pattern(r"running [0-9]++ tests?$").split(text)
    headings = [re.search(r"(\w++)-\w{16}(?:\.exe)?\)$|Doc-tests \S++$", part[-300:].rstrip()) for part in parts[:-1]]
    for heading, part in zip(headings, parts[1:], strict=True):
        binary = (heading[1] or "") if heading and all(headings) else ""
        listed = _lines(r"test (\S.{0,500}?)(?: - should panic)? \.\.\. (ok$|FAILED$|ignored)", part)
        yield from (_case(mark, name, binary) for name, mark in (*listed, *_lines(r"---- (\S++) stdout ()", part)))
    if not headings:  # A failing example in the documentation prints a compiler's error too.
        yield from _not_built(text)


def _nextest(text: str) -> Iterator[NamedCase]:
    line = r" *+(?:TRY [0-9]++ (?=PASS))?(PASS|LEAK|FAIL|SKIP) \[[^\]\n]{1,20}\] (?:\([^)\n]{1,20}\) )?(\S++) (\S++)$"
    return (_case(mark, name, binary) for mark, binary, name in _lines(line, text))


def _gradle(text: str) -> Iterator[NamedCase]:
    yield from (_case(mark, name) for name, mark in _lines(r"(\w[\w.$]*+ > .{1,500}) (PASSED|FAILED|SKIPPED)$", text))
    yield from _not_built(text)


def _vitest(text: str) -> Iterator[NamedCase]:
    line = r" (✓|\u00d7|↓|□|FAIL ) (?:\|[^|\n]{1,60}\| )?(\S++)(?: > (.{1,2000}?)(?: [0-9]++ms)?| \[ \S++ \])$"
    return (_case(mark, name, file=file) for mark, file, name in _lines(line, text))


def _jest(text: str) -> Iterator[NamedCase]:
    parts = line_pattern(r" ?(?:PASS|FAIL) {1,2}(?:\S{1,60} ++)??(\S+\.[cm]?[jt]sx?)\b.*").split(text)
    for file, part in zip(parts[1::2], parts[2::2], strict=True):
        yield from _tree(part.partition("\n\n")[0], file)
        for (title,) in (found.groups() for found in line_pattern("  ● (?!Console$)(.+)").finditer(part)):
            group, _, name = title.replace("Test suite failed to run", "").rpartition(" \u203a ")
            yield _case("FAIL", name, group.replace(" \u203a ", " "), file)


def _tree(text: str, file: str = "", *, headings_are_marked: bool = False) -> Iterator[NamedCase]:
    """Each test is set in further than the groups around it."""
    groups: dict[int, str] = {}
    for line in filter(None, map(_TREE_LINE.fullmatch, text.split("\n"))):
        depth, (mark, heading, name, directive, reason) = len(line[1]), line.groups()[1:]
        if (mark or heading) and line[2] != "-" if headings_are_marked else depth:
            groups = {level: group for level, group in groups.items() if level < depth}
            if not mark:
                groups[depth] = name
            elif not groups and SCRIPT.fullmatch(name) and mark not in _ENDINGS:
                yield _case(mark, "", file=name)
            else:
                excused = "SKIP" if mark in _ENDINGS else "XFAIL"
                yield _case(excused if directive or reason else mark, name, " ".join(groups.values()), file)


_READERS: dict[str, Callable[[str], Iterator[NamedCase]]] = {
    "pytest": _pytest,
    "unittest": _unittest,
    "go": _go,
    "cargo": _cargo,
    "nextest": _nextest,
    "maven": _not_built,
    "gradle": _gradle,
    "vitest": _vitest,
    "jest": _jest,
    "mocha": lambda text: _tree(line_pattern(" *+[0-9]++ passing ").split(text)[0]),
    "node": lambda text: _tree(text.partition("\n✖ failing tests:")[0], headings_are_marked=True),
    "": _not_built,
}
"""By the name of the runner whose summary the run has. One that was never built has none."""
