"""Which reporter.yaml holds for a bundle."""

import fnmatch
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from reporter.checks.rule import all_rules
from reporter.git.base import Base
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError, did_you_mean
from reporter.storage.config import find_config, parse_config
from reporter.storage.files import missing_path


@dataclass(frozen=True)
class ConfigFile:
    """A reporter.yaml, and where it lies or would lie."""

    file: Path
    config: RepoConfig

    def requiring(self, root: Path, names: Iterable[str]) -> set[str]:
        """Pick those of a repository's files whose change needs evidence."""
        from pathspec import GitIgnoreSpec  # 0.02 s, which only `--against` needs.

        folder = self.file.parent.resolve()
        prefix = f"{folder.relative_to(root).as_posix()}/" if root in folder.parents else ""
        try:
            spec = GitIgnoreSpec.from_lines(map(_anchored, self.config.require_evidence))
        except ValueError as error:
            raise ReporterError(f"{self.file}: in `require_evidence`: {error}.", "Mend it there.") from error
        return {name for name in names if name.startswith(prefix) and spec.match_file(name.removeprefix(prefix))}


@dataclass
class ConfigFiles:
    """With a `base`, a file of the repository is read from there, so that a branch cannot change its own gate."""

    chosen: Path | None = None
    base: Base | None = None
    _read: dict[Path, ConfigFile] = field(default_factory=dict)

    def at(self, path: Path) -> ConfigFile | None:
        file = self.chosen or self._nearest(path)
        if file and file not in self._read:
            self._read[file] = ConfigFile(file, self._load(file))
        return self._read[file] if file else None

    def _nearest(self, path: Path) -> Path | None:
        if not self.base:
            return find_config(path)
        name = self.base.config_for(self.base.repository.name_of(path) or ".")
        return self.base.repository.root / name if name else None

    def _load(self, file: Path) -> RepoConfig:
        name = self.base.repository.name_of(file) if self.base else None
        if self.base and name:
            data, shown = self.base.read(name), f"{self.base.ref}:{name}"
            if data is None:
                cure = "With --against, settings come from that ref. Merge the file first, or keep it outside."
                raise ReporterError(f"`{self.base.ref}` has no {name}.", cure)
        elif file.exists():
            data, shown = file.read_bytes(), str(file)
        else:
            raise missing_path(file)
        config = parse_config(data, shown)
        _require_known_rules(config.unwaivable, shown)
        return config


def configs_of(settings: Iterable[ConfigFile | None]) -> tuple[RepoConfig, ...]:
    return tuple({setting.file: setting.config for setting in settings if setting}.values())


def _anchored(pattern: str) -> str:
    """People write `./src`, which in a .gitignore would match nothing."""
    return pattern.removeprefix(".") if pattern.startswith("./") else pattern


def _require_known_rules(patterns: list[str], name: str) -> None:
    """A misspelt rule would stay waivable without a word."""
    rules = all_rules()
    for pattern in patterns:
        if not fnmatch.filter(rules, pattern):
            cure = did_you_mean(pattern, rules) or "`reporter explain` lists the rules."
            raise ReporterError(f"{name}: `{pattern}` in `unwaivable` matches no rule.", cure)
