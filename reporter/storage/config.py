"""Finds and reads reporter.yaml."""

from pathlib import Path

from reporter.model.config import CONFIG_FILE, RepoConfig
from reporter.model.errors import ReporterError
from reporter.storage.yaml_models import YamlFile


def find_config(start: Path) -> Path | None:
    """The nearest reporter.yaml at or above a folder, up to the repository's root."""
    start = start.resolve()
    for folder in (start, *start.parents):
        if (folder / CONFIG_FILE).is_file():
            return folder / CONFIG_FILE
        if (folder / ".git").exists():
            break
    return None


def parse_config(data: bytes, name: str) -> RepoConfig:
    file = YamlFile.parse(data, name)
    config = file.read_as(RepoConfig)
    for index, rule in enumerate(config.assertions):
        rule.written_at(file.place(("assertions", index)))
    return config


def load_config(start: Path) -> RepoConfig:
    """The settings that hold in a folder: the defaults, if no reporter.yaml does."""
    file = find_config(start)
    return parse_config(file.read_bytes(), str(file)) if file else RepoConfig()


def templates_folder(start: Path) -> Path | None:
    """The site's own templates, if the settings name some."""
    file, name = find_config(start), load_config(start).site.templates
    if not file or not name:
        return None
    if not (folder := file.parent / name).is_dir():
        raise ReporterError(f"{file} names the templates folder {folder}, which is not there.", "Mend the path.")
    return folder
