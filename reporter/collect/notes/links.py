"""Follows the relative addresses in the notes. A report travels without its folder, so it takes them along."""

import hashlib
from pathlib import Path
from urllib.parse import unquote

from reporter.collect.inputs.locations import located
from reporter.collect.inputs.walk import is_credential_file, is_walked, real
from reporter.collect.manifest import Manifest
from reporter.collect.notes.texts import decoded
from reporter.model.bundle import BUNDLE_FILE, Bundle
from reporter.model.declarations import Image, NoteLink
from reporter.model.errors import ReporterError
from reporter.model.evidence import Evidence
from reporter.model.limits import MIB
from reporter.storage.files import missing_path
from reporter.storage.images import MAX_IMAGE_BYTES, MAX_IMAGES_BYTES, image_faults, image_of
from reporter.text.notes import MENTION, PLACEMENT, Use, headings, parse, uses

MAX_LINKS = 100
MAX_DOCUMENT_BYTES = 64 * 1024

_DOCUMENTS = (".md", ".txt", ".csv", ".tsv")
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
_BY_ADDRESS = "link to it by its https address."


class Links:
    """The raw text of a source is never taken along, and nor is that of a file that an earlier attempt read."""

    def __init__(
        self, manifest: Manifest, folder: Path, notes: str, evidence: Evidence, earlier: Bundle | None = None
    ) -> None:
        """The bundle that is amended, `earlier`, stands in for a file that is no longer there."""
        self.found: list[NoteLink] = []
        self.images: dict[str, bytes] = {}
        self.files: set[str] = set()
        """The names of those that were taken along."""
        self._folder, self._sources = real(folder), {source.name for source in evidence.records.sources}
        self._earlier_sources = {
            source.sha256: source.name for attempt in evidence.earlier_attempts for source in attempt.records.sources
        }
        self._notes = located(manifest.notes or "", folder)
        self._kept_links = {link.address: link for link in earlier.declarations.links} if earlier else {}
        self._kept_images = earlier.images if earlier and not any(image_faults(earlier)) else {}
        tokens = parse(notes, manifest.values)
        self._headings = headings(tokens)
        firsts = {use.target: use for use in reversed(list(uses(tokens))) if use.kind not in (MENTION, PLACEMENT)}
        for use in sorted(firsts.values(), key=lambda use: use.line):
            try:
                self.found += filter(None, [self._follow(use)])
            except ReporterError as error:
                if manifest.is_strict:
                    problem = f"{self._notes}, line {use.line}: `{use.target}` cannot be shown: {error.problem}."
                    raise ReporterError(problem, error.cure) from error
                self.found.append(NoteLink(address=use.target, line=use.line, problem=error.problem))

    def _follow(self, use: Use) -> NoteLink | None:
        """None for an address that works as it is."""
        address, _, fragment = map(unquote, use.target.partition("#"))
        address, link = address.partition("?")[0], NoteLink(address=use.target, line=use.line)
        if not address:
            if fragment.lower() not in self._headings:
                names = ", ".join(f"`#{heading}`" for heading in list(self._headings)[:8])
                raise ReporterError("the notes have no such heading", f"They have {names or 'none'}.")
            return None
        if use.target == BUNDLE_FILE and use.kind != "image":
            return None
        if len(self.found) >= MAX_LINKS:
            raise ReporterError(f"the notes link to more than {MAX_LINKS} files", "Split the report.")
        path, name = self._place(address)
        if not path.exists() and (kept := self._kept(use)):
            return kept
        if use.kind == "image" or path.suffix.lower() in _IMAGES:
            link.image = self._image(path)
        elif name in self._sources:
            return link.model_copy(update={"source": name})
        else:
            data = _document(path)
            link.source = self._earlier_sources.get(hashlib.sha256(data).hexdigest())
            link.text = None if link.source else _text(data)
        self.files.add(name)
        return link

    def _kept(self, use: Use) -> NoteLink | None:
        link = self._kept_links.get(use.target)
        if not link or link.problem or (link.image and link.image.file not in self._kept_images):
            return None
        if link.image:
            self.images[link.image.file] = self._kept_images[link.image.file]
        return link.model_copy(update={"line": use.line})

    def _place(self, address: str) -> tuple[Path, str]:
        if "\0" in address:
            raise ReporterError("it is no path", "Mend the address.")
        written = located(address, self._notes.parent)
        if not (path := real(written)).is_relative_to(self._folder):
            raise ReporterError("it lies outside the manifest's folder", f"Copy it into that folder. Or {_BY_ADDRESS}")
        relative = path.relative_to(self._folder)
        if is_credential_file(written) or not is_walked(relative.parent / "file"):
            raise ReporterError("it may hold credentials, or is another program's", "Take the link out.")
        return path, relative.as_posix()

    def _image(self, path: Path) -> Image:
        data = _read(path, MAX_IMAGE_BYTES, f"{MAX_IMAGE_BYTES // MIB} MiB for an image")
        try:
            image = image_of(data)
        except ValueError as error:
            raise ReporterError(str(error), "Export it as a PNG.") from error
        if sum(map(len, (self.images | {image.file: data}).values())) > MAX_IMAGES_BYTES:
            raise ReporterError(f"the images are over {MAX_IMAGES_BYTES // MIB} MiB in all", "Scale some down.")
        self.images[image.file] = data
        return image


def _document(path: Path) -> bytes:
    if path.exists() and (path.suffix.lower() not in _DOCUMENTS or not is_walked(Path(path.name))):
        cure = f"Add it to `sources`, and quote it with `excerpts`. Or {_BY_ADDRESS}"
        raise ReporterError(f"only a source, an image or a document ({', '.join(_DOCUMENTS)}) can be linked", cure)
    return _read(path, MAX_DOCUMENT_BYTES, f"{MAX_DOCUMENT_BYTES // 1024} KiB for a document")


def _text(data: bytes) -> str:
    try:
        return decoded(data)
    except UnicodeDecodeError as error:
        raise ReporterError("it is not UTF-8 text", "Save the file as UTF-8.") from error


def _read(path: Path, most: int, limit: str) -> bytes:
    try:
        if not path.is_file():
            raise ReporterError("there is no such file", missing_path(path).cure)
        if path.stat().st_size > most:
            raise ReporterError(f"it is over the limit of {limit}", f"Make it smaller. Or {_BY_ADDRESS}")
        return path.read_bytes()
    except OSError as error:
        raise ReporterError(f"it could not be read: {error.strerror}", "Check its name and permissions.") from error
