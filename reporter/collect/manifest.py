"""The manifest: which sources make a bundle, and what the author declares about them."""

from pathlib import Path

from reporter.model.base import Model
from reporter.model.policy import Policy
from reporter.model.redaction import RedactOptions
from reporter.model.yaml_text import load_yaml

MANIFEST_FILE = "evidence.yaml"


class Manifest(Model):
    title: str | None = None
    task: str | None = None
    release: str | None = None
    sources: list[str]
    policy: Policy | None = None
    redact: RedactOptions = RedactOptions()


def load_manifest(path: Path) -> Manifest:
    return Manifest.model_validate(load_yaml(path.read_bytes(), str(path)))


def manifest_among(paths: list[Path]) -> Path | None:
    """The manifest that the inputs mean, if they mean one."""
    file = paths[0] / MANIFEST_FILE if paths[0].is_dir() else paths[0]
    return file if file.name == MANIFEST_FILE and file.is_file() else None
