"""The runners whose summaries take more than reading each number with its word."""

import re
from collections import Counter

from reporter.facts.runners.runner import N, Tally, number_first, word_first

DOTNET_TRANSLATED = rf"[^\n!0-9]{{2,20}}+! ++[-\u2013] (?:[^\n:0-9]{{1,30}}+: *+{N},){{4}}(?=[^\n]{{0,300}}\.dll)"


def unittest(summary: str) -> Tally:
    summary = summary.replace("expected failures", "skipped").replace("unexpected successes", "failures")
    ran, _, verdict = summary.partition("\n")
    return number_first(ran) + word_first(verdict)


def files_then_tests(summary: str) -> Tally:
    """A file that cannot be loaded fails without a failing test, as does an error outside any test."""
    files: Tally = Counter()
    tally: Tally = Counter()
    for line in summary.splitlines():
        (files if line.lstrip().startswith("Test ") else tally).update(number_first(line))
    del tally["total"]
    if not tally["failed"]:
        tally["errors"] += files["failed"]
    return tally


def errors_beside_tests(summary: str) -> Tally:
    """Its errors, such as packages that did not build, are not among its total."""
    tally = number_first(summary)
    tally["total"] += tally["errors"]
    return tally


def dotnet(summary: str) -> Tally:
    """It speaks the system's language, and keeps the order of its counts in each."""
    if translated := re.match(DOTNET_TRANSLATED, summary):
        counts = map(int, re.findall("[0-9]+", translated[0]))
        return Counter(dict(zip(("failed", "passed", "skipped", "total"), counts, strict=False)))
    return word_first(summary.partition(", Duration")[0])


def ctest(summary: str) -> Tally:
    failed, total = re.findall(r"(?:([0-9]+) tests? failed )?out of ([0-9]+)", summary)[0]
    disabled = summary.count("(Disabled)")  # which its total leaves out, unlike the skipped
    return Counter(failed=int(failed or 0), skipped=summary.count("(Skipped)") + disabled, total=int(total) + disabled)


def go_package(summary: str) -> Tally:
    if summary.startswith("FAIL"):
        return Counter(["errors" if summary.endswith("failed]") else "failed"])
    return Counter() if "[no test" in summary else Counter(["passed"])


def without_names(summary: str) -> str:
    return "\n".join(line for line in summary.split("\n") if line.removeprefix("  ")[:1].isdigit())


def bun(summary: str) -> Tally:
    tally = number_first(summary)
    tally["failed"] = max(0, tally["failed"] - tally["errors"])  # it counts an error as a failure too
    return tally


def dart(summary: str) -> Tally:
    counts = dict(re.findall(r" ([+~-])([0-9]+)", summary))
    return Counter(passed=int(counts["+"]), skipped=int(counts.get("~", 0)), failed=int(counts.get("-", 0)))


def swift(summary: str) -> Tally:
    """It counts failed expectations, of which one test may have many."""
    total, *rest = re.findall(r"([0-9]+) (?:tests? skipped|(tests?|failures?|issues?))", summary)
    failed = sum(int(count) for count, word in rest if word) if "passed" not in summary else 0
    skipped = sum(int(count) for count, word in rest if not word)
    return Counter(total=int(total[0]), failed=min(failed, int(total[0])), skipped=skipped)


def exunit(summary: str) -> Tally:
    """What stands in brackets is a breakdown by type, or is not among the total."""
    summary = re.sub(r"\([^()]*\)", "", summary)
    tally = number_first(summary)
    if partly := re.match("Result: ([0-9]+)/([0-9]+)", summary):
        tally["passed"], tally["failed"] = int(partly[1]), max(0, int(partly[2]) - int(partly[1]))
    return tally


def bazel(summary: str) -> Tally:
    fields = {"pass": "passed", "locally": "failed", "remotely": "failed", "to build": "errors", "skipped": "skipped"}
    tally: Tally = Counter(errors=int("other errors" in summary))
    for count, ending in re.findall(rf"\b([0-9]{{1,9}}) [a-z]+ ({'|'.join(fields)})", summary):
        tally[fields[ending]] += int(count)
    return tally


def tap(summary: str) -> Tally:
    tally: Tally = Counter()
    for failed, rest in re.findall(r"(?m)^(not )?ok [0-9]+(.*)", summary):
        tally["skipped" if re.search(r"(?i)# *(?:skip|todo)", rest) else "failed" if failed else "passed"] += 1
    return tally


def either_order(summary: str) -> Tally:
    if re.search("[0-9] passed", summary):
        return number_first(summary)
    return word_first(summary.replace("(", ""))
