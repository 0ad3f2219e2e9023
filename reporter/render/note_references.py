"""What the names and the relative addresses in an author's prose become on the page."""

import re
from collections.abc import Callable
from functools import partial

from reporter.model.base import Ref
from reporter.model.bundle import BUNDLE_FILE
from reporter.render.escape import Markdown, code, one_line, prose
from reporter.render.notes_markdown import References, link_to
from reporter.render.page import Page
from reporter.render.shown_assertions import Shown, all_shown, document_spot

_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
_UNFIT_IN_A_DESCRIPTION = re.compile(r"[^\w ,.'/()%-]|_|--")


class PageReferences(References):
    def __init__(self, page: Page, *, places: bool) -> None:
        """Without `places`, every name belongs to its sentence."""
        self._page = page
        self.named = {shown.assertion.id: shown for shown in all_shown(page.case) if shown.assertion.id}
        self.placeable = self.named
        self.inline = {name for name, shown in self.named.items() if shown.assertion.role == "value" or not places}
        self._links = {link.address: link for link in page.case.declarations.links}

    def mention(self, name: str, *, linked: bool) -> Markdown | None:
        shown = self.named.get(name)
        if not shown or shown.assertion.role == "excerpt":
            return None
        label = _value(shown) if shown.assertion.role else shown.mark
        label = self._page.cite(shown.spot, label) if linked else label
        return label if shown.assertion.role else Markdown(f"{prose(shown.assertion.says.rstrip('.'))} {label}")

    def image(self, address: str, description: str) -> Markdown | None:
        link = self._links.get(address)
        if not link or not link.image:
            return None
        return Markdown(f"![{one_line(_UNFIT_IN_A_DESCRIPTION.sub(' ', description))}]({link.image.file})")

    def target(self, address: str) -> Callable[[Markdown], Markdown] | None:
        if address == BUNDLE_FILE:
            return partial(link_to, BUNDLE_FILE)
        if not (link := self._links.get(address)) or link.problem:
            return None
        if link.image:
            return partial(link_to, link.image.file)
        return partial(self._page.cite, Ref(source=link.source) if link.source else document_spot(link))


def _value(shown: Shown) -> Markdown:
    value = shown.judged.sightings[0].value if shown.judged.status == "holds" else None
    if value is None:
        return Markdown(f"{shown.mark} {code(shown.assertion.id)}")
    return Markdown(value) if _NUMBER.fullmatch(value) else code(value)
