"""A worker's profile: what it binds, what it rests on, and what a run cannot change about it."""

from collections.abc import Iterator, Mapping

from reporter.checks.case import Case
from reporter.checks.rule import quote
from reporter.integrations.aiwg.records import WorkerProfile
from reporter.integrations.aiwg.rules import profiles_in_use
from reporter.model.policy import version_admits
from reporter.render.page import Page, section
from reporter.render.screen.checks import LastCheck, last_checks

_GRADES = {"H": "help text", "R": "source code", "D": "documentation"}


def _grades(letters: list[str]) -> str:
    return ", ".join(f"{each} ({_GRADES[each]})" if each in _GRADES else each for each in letters)


def _profile(page: Page, profile: WorkerProfile) -> Mapping[str, object]:
    seen = [each for each in page.records.versions if each.tool == profile.program]
    return {
        "profile": profile,
        "template": " ".join([profile.program, *profile.argv]),
        "versions": [(each, version_admits(profile.versions or "*", each.version)) for each in seen],
        "grades": _grades(profile.grades),
        "controls": [(each, _grades(each.grades)) for each in profile.controls],
    }


@last_checks
def qualification(case: Case) -> Iterator[LastCheck]:
    """No run changes it, so a passing run must not seem to."""
    for profile in profiles_in_use(case):
        word = profile.qualification or "not marked as qualified"
        mark = "unknown" if word == "qualified" else "warning"
        yield LastCheck(f"Profile {quote(profile.name)}", f"{word}, by its registry's word", [mark], profile.ref)


@section(82, "report/profiles.md.j2")
def profiles_section(page: Page) -> Mapping[str, object] | None:
    profiles = profiles_in_use(page.case) or page.records.of(WorkerProfile)
    return {"profiles": [_profile(page, each) for each in profiles]} if profiles else None
