"""What a comment shows of one bundle."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from reporter.checks.verdict import Verdict
from reporter.model.bundle import BUNDLE_FILE, Bundle
from reporter.render import wording
from reporter.render.escape import Markdown, one_line
from reporter.render.page import Page
from reporter.render.screen.view import FirstScreen

_NAME = 400


@dataclass(frozen=True)
class Brief:
    name: str
    consistent: bool
    tally: list[str]
    screen: FirstScreen
    is_bare: bool = False
    """It has no run, no claim and no finding."""

    @classmethod
    def of(cls, file: Path, bundle: Bundle, verdict: Verdict) -> Self:
        page = Page(bundle, verdict)
        screen = FirstScreen.of(page)
        # A comment has no excerpts to link to, so a citation leaves only its words.
        opening = [Markdown(page.link_citations(line)) for line in screen.opening]
        name = one_line(file.absolute().parent.name if file.name == BUNDLE_FILE else file.name, _NAME)
        change = verdict.case.records.change
        is_bare = bool(change) and not (verdict.case.records.sources or screen.statements.shown or verdict.findings)
        return cls(name, verdict.consistent, wording.tally(verdict), replace(screen, opening=opening), is_bare)
