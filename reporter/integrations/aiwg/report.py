"""A worker's profile: what it binds, what it rests on, and what a run cannot change about it."""

from collections.abc import Mapping

from reporter.integrations.aiwg.records import WorkerProfile
from reporter.integrations.aiwg.rules import profiles_in_use
from reporter.model.policy import version_admits
from reporter.render.page import Page, section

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


@section(82, "report/profiles.md.j2")
def profiles_section(page: Page) -> Mapping[str, object] | None:
    profiles = profiles_in_use(page.case) or page.records.of(WorkerProfile)
    return {"profiles": [_profile(page, each) for each in profiles]} if profiles else None
