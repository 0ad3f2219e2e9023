"""What changed between one release and the next."""

from collections.abc import Iterator

from reporter.checks.release.releases import ReleaseStanding, TaskStanding
from reporter.checks.rule import quote
from reporter.render.wording import totals


def changes(before: ReleaseStanding, now: ReleaseStanding) -> Iterator[str]:
    """Give a sentence for each task or version that differs."""
    earlier = {task.task: task for task in before.tasks}
    for task in now.tasks:
        if old := earlier.pop(task.task, None):
            yield from _of_a_task(old, task)
        else:
            yield f"{quote(task.task)} is new, and is {task.state}."
    yield from (f"{quote(name)} is no longer part of the release." for name in earlier)
    old_versions, new_versions = _versions(before), _versions(now)
    for tool in sorted(old_versions.keys() & new_versions.keys()):
        if old_versions[tool] != new_versions[tool]:
            yield f"{quote(tool)} went from {quote(old_versions[tool])} to {quote(new_versions[tool])}."


def _of_a_task(old: TaskStanding, new: TaskStanding) -> Iterator[str]:
    if old.state != new.state:
        yield f"{quote(new.task)} went from “{old.state}” to “{new.state}”."
    old_tests, new_tests = (task.latest.tests if task.latest else None for task in (old, new))
    if old_tests and new_tests and old_tests != new_tests:
        yield f"The tests of {quote(new.task)} went from {totals(old_tests)} to {totals(new_tests)}."


def _versions(release: ReleaseStanding) -> dict[str, str]:
    return {tool: version for summary in release.current for tool, version in summary.versions}
