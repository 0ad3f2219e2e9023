"""Reads the summary and the notes, and refuses a `{{ name }}` that could show nothing."""

from pathlib import Path

from reporter.collect.inputs.locations import located
from reporter.collect.inputs.walk import Input, walk
from reporter.collect.manifest import Manifest, read_authored
from reporter.facts.prose.claims import find_note_claims
from reporter.model.base import Ref
from reporter.model.errors import ReporterError, did_you_mean
from reporter.model.limits import MIB
from reporter.model.session import Statement
from reporter.storage.yaml_models import YamlFile
from reporter.text.notes import MENTION, PLACEMENT, Use, parse, uses

MAX_NOTES_BYTES = 1 * MIB


def notes_of(manifest: Manifest, folder: Path) -> Statement | None:
    if not manifest.notes:
        return None
    path = located(manifest.notes, folder)
    if path.is_file() and path.stat().st_size > MAX_NOTES_BYTES:
        raise ReporterError(f"{path} is over the limit of {MAX_NOTES_BYTES // MIB} MiB for notes.", "Shorten it.")
    data = read_authored(path)
    (file,) = walk([Input(path, folder)])  # It refuses a credential file.
    try:
        text = decoded(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ReporterError(f"{path}, line {line}: this is not UTF-8 text.", "Save the file as UTF-8.") from error
    for use in uses(parse(text, manifest.values)):
        if fault := _name_fault(use, manifest):
            raise ReporterError(f"{path}, line {use.line}: {fault[0]}", fault[1])
    return Statement(ref=Ref(source=file.name), speaker="notes", text=text, claims=find_note_claims(text))


def summary_of(manifest: Manifest, file: YamlFile) -> Statement | None:
    """It also stands in a pull request's comment, so it holds only what a sentence can."""
    if not (text := manifest.summary):
        return None
    for use in uses(parse(text, {*manifest.values, *(assertion.id or "" for assertion in manifest.assertions)})):
        if fault := _name_fault(use, manifest):
            raise file.error(("summary",), *fault)
        if use.kind != MENTION:
            problem = f"the summary cannot show `{use.target}`: it takes no excerpt, image or relative link."
            raise file.error(("summary",), problem, "Move that to the notes.")
    ref = Ref(source=Path(file.name).name, line=file.line(("summary",)))
    return Statement(ref=ref, speaker="notes", text=text, claims=find_note_claims(text))


def decoded(data: bytes) -> str:
    return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")


def _name_fault(use: Use, manifest: Manifest) -> tuple[str, str] | None:
    """The problem and the cure."""
    name = use.target
    if use.kind == MENTION and name in manifest.excerpts:
        return f"the excerpt `{name}` stands inside other text.", "Give it a line of its own, or make it a value."
    names = [*filter(None, (assertion.id for assertion in manifest.assertions)), *manifest.values, *manifest.excerpts]
    if name in names or not (use.kind == PLACEMENT or (use.kind == MENTION and manifest.is_strict)):
        return None
    cure = "Add it to the manifest. To show the braces themselves, put them in backticks."
    return f"no value, excerpt or assertion has the name `{name}`.", did_you_mean(name, sorted(names)) or cure
