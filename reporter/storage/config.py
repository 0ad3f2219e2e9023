"""Finds and reads reporter.yaml."""

from pathlib import Path

from reporter.model.config import CONFIG_FILE, RepoConfig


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
    from reporter.storage.yaml_models import parse_yaml_as

    return parse_yaml_as(RepoConfig, data, name)


def load_config(start: Path) -> RepoConfig:
    """The settings that hold in a folder: the defaults, if no reporter.yaml does."""
    file = find_config(start)
    return parse_config(file.read_bytes(), str(file)) if file else RepoConfig()
