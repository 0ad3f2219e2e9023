"""The images of an author's notes: which may be kept, and their copies beside a bundle."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from reporter.model.bundle import Bundle
from reporter.model.declarations import IMAGE_FILE, Declarations, Image, ImageFormat
from reporter.model.errors import ReporterError
from reporter.model.limits import MIB

MAX_IMAGE_BYTES = 5 * MIB
MAX_IMAGES_BYTES = 25 * MIB

_SIGNATURES: dict[ImageFormat, re.Pattern[bytes]] = {
    "png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "jpg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8[79]a"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
_SVG = "http://www.w3.org/2000/svg"
_DRAWS = re.compile(
    "svg|g|defs|symbol|use|a|switch|title|desc|metadata|style|path|rect|circle|ellipse|line|polyline|polygon|text|"
    "tspan|textPath|image|marker|pattern|clipPath|mask|linearGradient|radialGradient|stop|filter|fe[A-Z][A-Za-z]+"
)
_INERT_NAMESPACES = (
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "http://purl.org/dc/",
    "http://creativecommons.org/ns#",
    "http://www.inkscape.org/",
    "http://sodipodi.sourceforge.net/",
)
_INSIDE = "#|data:(?:image/(?:png|jpeg|gif|webp)|font/)"
_STYLE_LOADS = re.compile(rf"""url\((?![\s"']*+(?:{_INSIDE}))|@import|image-set|\\""", re.IGNORECASE)


class UnfitImageError(ValueError):
    """The message is a clause on why."""


def image_of(data: bytes) -> Image:
    """By content, whatever the file is called."""
    known = next((name for name, signature in _SIGNATURES.items() if signature.match(data)), None)
    if not known:
        _require_still_svg(data)
    return Image(sha256=hashlib.sha256(data).hexdigest(), format=known or "svg")


def _require_still_svg(data: bytes) -> None:
    """Opened by itself, an SVG file runs its scripts with the site's origin. So only what draws is admitted."""
    opened: list[str] = []
    styles: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        namespace, _, name = tag.rpartition(" ")
        if not opened and tag != f"{_SVG} svg":
            raise expat.ExpatError
        if not (_DRAWS.fullmatch(name) if namespace == _SVG else namespace.startswith(_INERT_NAMESPACES)):
            _active(f"the element `{name}`")
        opened.append(name)
        for key, value in attributes.items():
            local = key.rpartition(" ")[2].lower()
            leads_out = not re.match(_INSIDE, value) if local == "href" else local == "base"
            if local.startswith("on") or leads_out or (_STYLE_LOADS.search(value) and local != "title"):
                _active(f"the attribute `{local}`")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: opened.pop()
    parser.CharacterDataHandler = lambda text: styles.append(text) if "style" in opened else None
    parser.ProcessingInstructionHandler = lambda *_: _active("a processing instruction")
    parser.EntityDeclHandler = lambda *_: _active("an entity")
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError) as error:
        raise UnfitImageError("it is not a PNG, JPEG, GIF, WebP or SVG image") from error
    if _STYLE_LOADS.search("".join(styles)):
        _active("a style that loads another file")


def _active(what: str) -> NoReturn:
    raise UnfitImageError(f"an SVG image may only draw, and this one has {what}")


def read_images(folder: Path, declarations: Declarations) -> dict[str, bytes]:
    """Those that are there. A link, or a file over the limit, is read as empty, and so counts as changed."""
    images, room = {}, MAX_IMAGES_BYTES
    for name in declarations.images:
        if (path := folder / name).is_file():
            is_fit = not path.is_symlink() and path.stat().st_size <= min(room, MAX_IMAGE_BYTES)
            images[name] = path.read_bytes() if is_fit else b""
            room -= len(images[name])
    return images


def image_faults(bundle: Bundle) -> Iterator[tuple[str, str]]:
    """Each image that is not what the bundle says, with `missing` or `changed`."""
    for name, image in bundle.declarations.images.items():
        if name not in bundle.images:
            yield name, "missing"
        elif not _is(image, bundle.images[name]):
            yield name, "changed"


def _is(image: Image, data: bytes) -> bool:
    try:
        return image_of(data) == image
    except ValueError:
        return False


def checked_images(bundle: Bundle) -> Mapping[str, bytes]:
    """For a page that is published, which must show no image but those that were hashed."""
    for name, fault in image_faults(bundle):
        raise ReporterError(f"The image {name} of a bundle is {fault}.", "Restore it beside its bundle.json.")
    return bundle.images


def remove_other_images(folder: Path, bundle: Bundle) -> None:
    """An image that left the notes, perhaps for what it showed, must not stay behind."""
    wanted = {*bundle.declarations.images, *(Path(link.address).name for link in bundle.declarations.links)}
    for path in folder.glob("image-*"):
        if IMAGE_FILE.fullmatch(path.name) and path.name not in wanted:
            path.unlink(missing_ok=True)
