"""CI's run, put together from the JUnit files of all its jobs.

Invariant: a test counts once, however many jobs ran it, and fails if it failed in any.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from reporter.facts.runners.output import quote
from reporter.model.base import Ref
from reporter.model.errors import ReporterError
from reporter.model.printed_names import SCRIPT
from reporter.model.session import Command
from reporter.model.verification import NamedCase, NamedCases, TestEnding, Verification
from reporter.sources.junit import EXPECTED_TO_FAIL, JUNIT, STILL_TO_DO, Case, Tally, read_tally, summary_of
from reporter.sources.source import Source

RESULTS = Ref(source="results")

_WORST_FIRST = {"failed": 0, "errors": 1, "passed": 2, "skipped": 3}
_LISTED = 20
_LANGUAGES = {"pytest": "python", "nextest-run": "rust"} | dict.fromkeys(
    ("jest tests", "vitest tests", "Mocha Tests"), "javascript"
)


def run_of_ci(sources: Sequence[Source]) -> Command:
    tallies = [(source.name, _tally_of(source)) for source in sources]
    files = [(name, [*tally.tests(), *_unlisted_failure(name, tally)]) for name, tally in tallies]
    worst: dict[tuple[str, int], Case] = {}
    passed: set[tuple[str, int]] = set()
    for _, tests in files:
        namesakes: Counter[str] = Counter()
        for case in tests:
            namesakes[case.name] += 1
            key = case.name, namesakes[case.name]
            if case.outcome == "passed":
                passed.add(key)
            if key not in worst or _gravity(case) < _gravity(worst[key]):
                worst[key] = case
    cases = list(worst.values())
    summary = summary_of(cases)
    summary.flaky = [case.name for case in cases if case.flaky]
    broken = [key for key, case in worst.items() if case.is_broken]
    summary.passed_elsewhere = bool(broken) and passed.issuperset(broken)
    passes = [sum(case.outcome == "passed" for case in tests) for _, tests in files]
    summary.parts = sorted({*passes, sum(passes)} - {summary.passed, 0})
    run = Verification(kind="test", tool="CI", text="CI", task=True, summary=summary)
    named = [_named(case, job) for job, (_, tests) in enumerate(files) for case in tests]
    languages = {_LANGUAGES.get(runner, "") for _, tally in tallies for runner in tally.runners}
    run.named = NamedCases(named, all(case.name for case in cases), languages)
    lines = "\n".join(_told(files))
    return Command(ref=RESULTS, by="ci", text="CI", failed=bool(broken), output=lines, verifications=[run])


def _gravity(case: Case) -> tuple[int, bool]:
    return _WORST_FIRST[case.outcome], not case.flaky


def _named(case: Case, job: int) -> NamedCase:
    group, name = case.group, case.own_name
    if case.outcome == "passed":
        return NamedCase(group, name, "passed", case.file, job)
    is_excused = case.message in (EXPECTED_TO_FAIL, STILL_TO_DO)
    ending: TestEnding = "failed" if case.is_broken else "expected failure" if is_excused else "skipped"
    if case.message in ("collection failure", "collection skipped"):  # pytest gives the module as the name.
        return NamedCase("", "", ending, f"{group}.{name}".replace(".", "/") + ".py", job)
    if name == "TestMain":  # gotestsum's stand-in for a package that failed outside its tests.
        return NamedCase("", "", ending, case.file, job)
    if SCRIPT.fullmatch(name) and group in ("", name, "Test suite failed to run"):
        return NamedCase("", "", ending, name, job)
    return NamedCase(group, name, ending, case.file, job)


def _tally_of(source: Source) -> Tally:
    if not (tally := read_tally(source)):
        problem = f"{source.name} is not well-formed XML, so it does not show how the tests ended."
        raise ReporterError(problem, "Its job may have been stopped as it wrote the file. Run that again.")
    source.sink.add_source(source, JUNIT.kind)
    return tally


def _unlisted_failure(name: str, tally: Tally) -> Iterator[Case]:
    """A suite that could not be loaded may show only in a header. Other failures there are of tries before a pass."""
    declared = tally.declared["errors"] + tally.declared["failed"]
    is_explained = any(case.flaky or case.message == STILL_TO_DO or case.is_broken for case in tally.cases)
    if (declared or tally.has_loose_error) and not is_explained:
        yield Case(name, "errors", "it declares a failure that none of its cases has")


def _told(files: list[tuple[str, list[Case]]]) -> Iterator[str]:
    """Give what a runner would print: the failures of each file, and its count."""
    telling = sorted(files, key=lambda file: not any(case.is_broken for case in file[1]))
    for name, tests in telling[:_LISTED]:
        for case in [case for case in tests if case.is_broken][:_LISTED]:
            yield f"FAILED {quote(case.name)}" + (f" - {quote(case.message)}" if case.message else "")
        counts = Counter(case.outcome for case in tests)
        yield f"{name}: {', '.join(f'{counts[word]} {word}' for word in _WORST_FIRST if counts[word]) or 'no test'}"
