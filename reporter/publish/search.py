"""A small index for the theme's own search, which loads its index whole, and works from file:// too.

The pages share a fixed number of bytes. Each gets its opening and then each word once, as far as its share goes, with
the words that most pages have last. What is left over then buys pages their whole text, the cheapest first.
"""

import html
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

INDEX_BYTES = 800_000

_LEAST_SHARE = 300
_RELEASE_WEIGHT = 50
"""A release's page speaks of many changes, and so gets the share of many reports."""
_OPENING = 200
_UNSEARCHED = re.compile(
    r'<h1.*?</h1>|<a class="headerlink".*?</a>|<div class="[^"]*rp-(?:links|picture|figures|index)\b.*?</div>',
    re.DOTALL,
)
_BLOCK_END = re.compile(r"</(?:p|li|tr|pre|summary|h\d)>")
_GAP = re.compile(r"<br ?/?>|</t[dh]>")
_TAG = re.compile(r"<[^>]*>")
_WORD = re.compile(r"[\w./-]{1,199}\w")
_TELLING = re.compile(r"[^\W\d]|\d{7}")
"""A number is worth its bytes only if it may be a commit's id."""


@dataclass(frozen=True)
class PageText:
    """All of it is HTML, as the theme prints it."""

    title: str
    paragraphs: str
    opening: str
    words: str
    """Those after the opening, each once."""


def page_text(title: str, content: str) -> PageText:
    blocks = (_TAG.sub("", block) for block in _BLOCK_END.split(_GAP.sub(" ", _UNSEARCHED.sub("", content))))
    lines = list(dict.fromkeys(filter(None, (" ".join(html.unescape(block).split()) for block in blocks))))
    whole = " ".join(lines)
    opening = whole if len(whole) <= _OPENING else whole[:_OPENING].rpartition(" ")[0]
    seen = set(_WORD.findall(opening))
    words = (word for word in dict.fromkeys(_WORD.findall(whole)) if word not in seen and _TELLING.search(word))
    return PageText(
        title=html.escape(html.unescape(title), quote=False),
        paragraphs="".join(f"<p>{html.escape(line, quote=False)}</p>" for line in lines),
        opening=f"<p>{html.escape(opening, quote=False)} …</p>",
        words=" ".join(words),
    )


def write_index(site: Path, pages: Mapping[str, PageText]) -> None:
    """Fill the empty index that the search plugin left, and its twin for file://."""
    file, script = site / "search/search_index.json", site / "search/search_index.js"
    if file.is_file():
        index = _json(json.loads(file.read_bytes()) | {"docs": entries(pages)})
        file.write_bytes(index)
        if script.is_file():
            script.write_bytes(b"var __index = " + index)


def entries(pages: Mapping[str, PageText], budget: int = INDEX_BYTES) -> list[dict[str, str]]:
    """`pages` is by address."""
    index = {address: {"location": address, "title": page.title, "text": ""} for address, page in sorted(pages.items())}
    weights = {address: _RELEASE_WEIGHT if address.startswith("releases/") else 1 for address in index}
    room, sharing, common = budget - len(_json(list(index.values()))), sum(weights.values()), _common(pages.values())
    extra = {}
    # A page that needs less than its share leaves the rest to those after it.
    for address in sorted(index, key=lambda address: len(pages[address].words) / weights[address]):
        share = max(_LEAST_SHARE, room * weights[address] // sharing)
        text = index[address]["text"] = _shortened(pages[address], common, share)
        room, sharing = room - _size(text), sharing - weights[address]
        extra[address] = _size(pages[address].paragraphs) - _size(text)
    for address in sorted(extra, key=extra.__getitem__):
        if extra[address] <= max(room, 0):
            index[address]["text"], room = pages[address].paragraphs, room - extra[address]
    return list(index.values())


def _common(pages: Iterable[PageText]) -> set[str]:
    wordy = [page.words for page in pages if page.words]
    counts = Counter(chain.from_iterable(map(str.split, wordy)))
    return {word for word, count in counts.items() if count > len(wordy) / 2}


def _shortened(page: PageText, common: set[str], share: int) -> str:
    room = max(0, share - _size(f"{page.opening}<p></p>"))
    words = " ".join(sorted(page.words.split(), key=common.__contains__)).encode()
    if len(words) > room:
        words = words[:room].rpartition(b" ")[0]
    return f"{page.opening}<p>{words.decode()}</p>"


def _size(text: str) -> int:
    return len(_json(text)) - len('""')


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
