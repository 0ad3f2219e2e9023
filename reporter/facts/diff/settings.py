"""Finds thresholds and test settings that were loosened.

TOML, INI, YAML, JSON, XML, Gradle, Make and JavaScript configs are all read as one outline, by section and indentation.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.facts.diff.change import Revision, shortened, text_of
from reporter.facts.diff.ci_steps import IGNORED, NOT_RUN, is_workflow
from reporter.facts.diff.ci_workflows import loosened_workflows
from reporter.model.limits import MAX_SOURCE_BYTES
from reporter.model.roles import role
from reporter.model.weakening import Excerpt, Weakening

_CONFIG = re.compile(
    r"(?:^|/)(?:pyproject\.toml|setup\.cfg|\.?pytest\.(?:ini|toml)|tox\.ini|\.coveragerc|conftest\.py|noxfile\.py"
    r"|package\.json|(?:jest|vitest|vite|playwright)\.config\.\w+|\.(?:nycrc|c8rc|mocharc)[.\w]*|\.?codecov\.ya?ml"
    r"|pom\.xml|build\.gradle(?:\.kts)?|(?:GNUm|M|m)akefile|[jJ]ustfile|nextest\.toml)$"
)
_RUNS_TESTS = re.compile(
    r"(?<![\w./-])(?:pytest|unittest|tox|nox|jest|vitest|mocha|ava|tap|node --test|cargo nextest"
    r"|(?:npm|pnpm|yarn|bun|go|cargo|make|playwright)(?: run)? test"
    r"|(?:\./)?(?:mvnw?|gradlew?) .*\b(?:test|verify|check))"
    r"(?![\w./=<>-])"
)
_LONGEST_LINE = 500
_NUMBER = r"""["']?\s*[:= >]\s*["']?(\d+(?:\.\d+)?)"""


@dataclass(frozen=True)
class _Knob:
    """`pattern` finds a value in a line, and `within` must match the file's name and the keys around that line."""

    looser: Literal["lower", "higher", "present"]
    name: str
    pattern: str
    within: str = ""
    on_tests: bool = False


_KNOBS = (
    _Knob("lower", "the coverage floor", rf"fail[-_]under(?:-lines)?{_NUMBER}"),
    *(
        _Knob("lower", f"the coverage floor for {key}", rf"\b{key}{_NUMBER}", r"(?i)threshold|nyc|c8|coverage")
        for key in ("lines", "branches", "functions", "statements")
    ),
    _Knob("lower", "the coverage target", rf"\btarget{_NUMBER}", "codecov"),
    _Knob("lower", "the coverage minimum", rf"\bminimum{_NUMBER}", r"(?i)limit|jacoco"),
    _Knob("higher", "the drop in coverage that is allowed", rf"\bthreshold{_NUMBER}", "codecov"),
    _Knob("higher", "the number of retries", rf"(?:--reruns|rerunFailingTestsCount){_NUMBER}"),
    _Knob("higher", "the number of retries", rf"\b(?:retry|retries|maxRetries){_NUMBER}", r"test|mocha|playwright"),
    _Knob("present", "passes when no test is found", r"passWithNoTests(?!\W+false)"),
    _Knob("present", IGNORED, r"(?:FailureIgnore|failure\.ignore|ignoreFailures)\W+true", "(?i)test"),
    _Knob("present", "skips the tests", r"<(?:skipTests|maven\.test\.skip)>true"),
    _Knob("present", IGNORED, r"\|\|\s*(?:true|:|exit 0)(?!\w)|^\t@?-", on_tests=True),
    _Knob("present", "leaves tests out", r"-DskipTests|-x test\b", on_tests=True),
    _Knob("present", "leaves tests out", r"""--(?:deselect|ignore(?:-glob)?)["',= ]+([^\s"',]+)""", "pytest|addopts"),
    _Knob("present", "leaves tests out", r"""-[km]["',= ]+(not [\w ]+)""", "pytest|addopts"),
)
_EXCLUSIONS = re.compile(
    r"(collect_ignore(?:_glob)?|norecursedirs|(?:test|coverage)PathIgnorePatterns|testIgnore)\b"
    r"|(?:coverage|\.coveragerc).*\b(omit)\b|codecov\S* (ignore)\b|(?:\btest\W.*|surefire.*)\b(exclude)s?\b"
)
_NOT_TESTS = re.compile(r"node_modules|\b(?:dist|build|venv|vendor|tox|git|configDefaults|append|extend|excludes?)\b")


@dataclass
class _Line:
    path: str
    number: int
    text: str
    context: str
    outer: "_Line | None"
    runs_tests: bool = False

    @property
    def excerpt(self) -> Excerpt:
        return Excerpt(line=self.number, text=shortened(self.text))


def loosened_settings(files: Sequence[Revision]) -> Iterator[Weakening]:
    configs = [
        file
        for file in files
        if (_CONFIG.search(path := file.path_after or file.path_before or "") or role(path) == "workflow")
        and max(len(file.before or b""), len(file.after or b"")) <= MAX_SOURCE_BYTES
    ]
    old = [line for file in configs for line in _outline(file.path_after or file.path_before, file.before)]
    new = [line for file in configs for line in _outline(file.path_after, file.after)]
    edited = {file.path_after for file in configs if file.before is not None and file.path_after}
    for knob in _KNOBS:
        before, after = list(_values(knob, old)), list(_values(knob, new))
        if knob.looser == "present":
            yield from _added(knob.name, before, after, edited)
        else:
            yield from _moved(knob, before, after, edited)
    moved = {file.path_before: file.path_after for file in files}
    excluded = [(moved.get(item) or item, line) for item, line in _excluded(old)]
    yield from _added("leaves more out of the tests or their coverage", excluded, _excluded(new), edited)
    yield from _emptied_scripts(old, new)
    yield from loosened_workflows(files)


def _outline(path: str | None, data: bytes | None) -> list[_Line]:
    lines: list[_Line] = []
    around: list[tuple[int, _Line]] = []
    section = name = (path or "").rpartition("/")[2]
    is_parsed = is_workflow(path or "")  # What its steps run is for `loosened_workflows` to judge.
    for number, whole in enumerate(text_of(data or b"").split("\n"), 1):
        text = re.sub(r"(?:^|\s)(?:#|//|<!--).*", "", whole[:_LONGEST_LINE]).rstrip()
        if not text:
            continue
        if re.fullmatch(r"\[[^\]\"']+\]", text):
            section = f"{name} {text}"
        depth = len(text) - len(text.lstrip())
        while around and around[-1][0] >= depth:
            around.pop()
        context = " ".join([section, *(line.text.strip()[:60] for _, line in around[-6:]), text.strip()])
        line = _Line(path or "", number, text, context, around[-1][1] if around else None)
        if not is_parsed and _RUNS_TESTS.search(text.lstrip("\t@-")) and not re.search(r"\b(?:install|name:)", text):
            for holder in (line, *(outer for _, outer in around[-4:])):
                holder.runs_tests = True
        around.append((depth, line))
        lines.append(line)
    return lines


def _values(knob: _Knob, lines: list[_Line]) -> Iterator[tuple[str, _Line]]:
    pattern = re.compile(knob.pattern)
    for line in lines:
        for found in pattern.finditer(line.text):
            if re.search(knob.within, line.context) and (line.runs_tests or not knob.on_tests):
                yield found[found.lastindex or 0], line


def _excluded(lines: list[_Line]) -> list[tuple[str, _Line]]:
    found = []
    for line in lines:
        if key := _EXCLUSIONS.search(line.context):
            start = max(key.end(), len(line.context) - len(line.text.strip()))
            items = re.findall(r"[\w*.][\w*./\\-]*[\w*/]", line.context[start:].replace("<rootDir>", ""))
            found += [(item, line) for item in items if not _NOT_TESTS.search(item)]
    return found


def _added(
    what: str, before: list[tuple[str, _Line]], after: list[tuple[str, _Line]], edited: set[str]
) -> Iterator[Weakening]:
    unchanged = {(line.path, line.text) for _, line in before}
    spare = Counter(value for value, _ in after) - Counter(value for value, _ in before)
    for value, line in after:
        # A new conftest.py or pytest.ini governs tests that were there; any other new file sets up something new.
        governs = line.path in edited or line.path.endswith(("conftest.py", "pytest.ini"))
        if spare[value] and governs and (line.path, line.text) not in unchanged:
            spare[value] -= 1
            unchanged.add((line.path, line.text))
            yield Weakening(kind="setting", path=line.path, what=what, after=line.excerpt)


def _moved(
    knob: _Knob, before: list[tuple[str, _Line]], after: list[tuple[str, _Line]], edited: set[str]
) -> Iterator[Weakening]:
    """Values that stand on both sides cancel out, in whatever file. The rest are compared in order."""
    gone, come = _only(before, after), _only(after, before)
    falls = knob.looser == "lower"
    for (was, old), (now, new) in zip(gone, come, strict=False):
        if (now < was) == falls:
            what = f"{'lowers' if falls else 'raises'} {knob.name} from {was:g} to {now:g}"
            yield Weakening(kind="setting", path=new.path, what=what, before=old.excerpt, after=new.excerpt)
    for value, line in gone if falls and not after else ():
        if value and line.path in edited:
            yield Weakening(kind="setting", path=line.path, what=f"drops {knob.name}", before=line.excerpt)
    for value, line in come if not falls and not before else ():
        if value and line.path in edited:
            yield Weakening(kind="setting", path=line.path, what=f"sets {knob.name} to {value:g}", after=line.excerpt)


def _only(these: list[tuple[str, _Line]], those: list[tuple[str, _Line]]) -> list[tuple[float, _Line]]:
    by_value: dict[float, list[_Line]] = defaultdict(list)
    for value, line in these:
        by_value[float(value)].append(line)
    shared = Counter(float(value) for value, _ in those)
    return [(value, line) for value, lines in by_value.items() for line in lines[shared[value] :]]


def _emptied_scripts(old: list[_Line], new: list[_Line]) -> Iterator[Weakening]:
    """Find a step, script or target that ran tests, and is now `true`, `exit 0` or an `echo`."""
    nothing = re.compile(r"""@?(?:true|:|exit 0|echo\b[^&|;]*(?:(?:&&|;) *(?:exit 0|true))?|)["']?,?""")
    command = re.compile(r"""\s*((?:- )?run: *["']?|"test[\w:-]*": *"|(?<=\t))(.*)""")

    def commands(lines: list[_Line]) -> dict[tuple[str, str, str], list[tuple[str, _Line]]]:
        places = defaultdict(list)
        for line in lines:
            if found := command.match(line.text):
                places[line.path, line.outer.text if line.outer else "", found[1]].append((found[2], line))
        return places

    earlier = commands(old)
    for place, now in commands(new).items():
        ran = next(
            (line for text, line in earlier.get(place, ()) if line.runs_tests and not nothing.fullmatch(text)), None
        )
        if ran and all(text and nothing.fullmatch(text) for text, _ in now):
            yield Weakening(kind="setting", path=ran.path, what=NOT_RUN, before=ran.excerpt, after=now[0][1].excerpt)
