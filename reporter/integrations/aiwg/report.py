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
    return ", ".join(f"{letter} ({_GRADES[letter]})" if letter in _GRADES else letter for letter in letters)


def _profile(page: Page, profile: WorkerProfile) -> Mapping[str, object]:
    seen = [found for found in page.records.versions if found.tool == profile.program]
    return {
        "profile": profile,
        "template": " ".join([profile.program, *profile.argv]),
        "versions": [(found, version_admits(profile.versions or "*", found.version)) for found in seen],
        "grades": _grades(profile.grades),
        "controls": [(control, _grades(control.grades)) for control in profile.controls],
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
    return {"profiles": [_profile(page, profile) for profile in profiles]} if profiles else None
