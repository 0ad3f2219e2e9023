"""A small index for the theme's own search, which loads its index whole, and works from file:// too.

The pages share a fixed number of bytes. One that outgrows its share keeps its opening, and then each word once, in
the order of the page, but for the words that most pages have.
"""

import html
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

INDEX_BYTES = 800_000

_LEAST_SHARE = 300
_OPENING = 200
_UNSEARCHED = re.compile(
    r'<h1.*?</h1>|<a class="headerlink".*?</a>|<div class="rp-(?:links|picture|table|figures)\b.*?</div>', re.DOTALL
)
_BLOCK_END = re.compile(r"</(?:p|li|tr|pre|summary|h\d)>")
_TAG = re.compile(r"<[^>]*>")
_WORD = re.compile(r"\w(?:[\w./-]{1,78}\w|\w)")
_LETTER = re.compile(r"[^\W\d]")


@dataclass(frozen=True)
class PageText:
    """All of it is HTML, as the theme prints it."""

    title: str
    paragraphs: str
    opening: str
    words: str
    """Those after the opening, each once."""


def page_text(title: str, content: str) -> PageText:
    blocks = (_TAG.sub("", block) for block in _BLOCK_END.split(_UNSEARCHED.sub("", content)))
    lines = list(dict.fromkeys(filter(None, (" ".join(html.unescape(block).split()) for block in blocks))))
    whole = " ".join(lines)
    opening = whole if len(whole) <= _OPENING else whole[:_OPENING].rpartition(" ")[0]
    seen = set(_WORD.findall(opening))
    words = (word for word in dict.fromkeys(_WORD.findall(whole)) if word not in seen and _LETTER.search(word))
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
    bare = [{"location": address, "title": page.title, "text": ""} for address, page in sorted(pages.items())]
    sizes = {address: len(_json(page.paragraphs)) for address, page in pages.items()}
    share = max(_LEAST_SHARE, _fair_share(sorted(sizes.values()), budget - len(_json(bare))))
    common = _common(pages.values())
    for entry in bare:
        page = pages[entry["location"]]
        entry["text"] = page.paragraphs if sizes[entry["location"]] <= share else _shortened(page, common, share)
    return bare


def _fair_share(ascending: Sequence[int], budget: int) -> int:
    """The most that one page may take, when the short ones leave their rest to the long ones."""
    for done, size in enumerate(ascending):
        if size > (share := budget // (len(ascending) - done)):
            return share
        budget -= size
    return max(ascending, default=0)


def _common(pages: Iterable[PageText]) -> set[str]:
    wordy = [page.words for page in pages if page.words]
    counts = Counter(chain.from_iterable(map(str.split, wordy)))
    return {word for word, count in counts.items() if count > max(len(wordy) / 2, 20)}


def _shortened(page: PageText, common: set[str], share: int) -> str:
    room = max(0, share - len(_json(f"{page.opening}<p></p>")))
    words = " ".join(word for word in page.words.split() if word not in common).encode()
    if len(words) > room:
        words = words[:room].rpartition(b" ")[0]
    return f"{page.opening}<p>{words.decode()}</p>"


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
