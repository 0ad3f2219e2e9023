"""Changes to the user's files. All are worked out before the first is made, so that a refusal changes nothing."""

import os
import stat
from dataclasses import dataclass
from pathlib import Path

from reporter.model.errors import ReporterError
from reporter.storage.files import write_files


@dataclass(frozen=True)
class PlannedWrite:
    file: Path
    data: bytes | None
    """None deletes it."""
    what: str
    executable: bool = False

    @property
    def needed(self) -> bool:
        return self.data != content(self.file)

    def apply(self) -> None:
        if self.data is None and not self.file.is_symlink():
            self.file.unlink()
            return
        target = self.file.resolve()  # A link stays a link.
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        data = self.data or (b"{}\n" if self.file.suffix == ".json" else b"")
        write_files(target.parent, {target.name: data}, mode or (0o777 if self.executable else 0o666))
        if mode:
            target.chmod(mode)


def content(file: Path) -> bytes | None:
    return file.read_bytes() if file.exists() else None


def project_file(root: Path, name: str) -> Path:
    """A link that leads out of the project would change other projects too, and no teammate would get the change."""
    if not (target := Path(os.path.realpath(root / name))).is_relative_to(root):
        raise ReporterError(
            f"{name} is a link to {target}, outside the repository, so nothing was changed.",
            "Put a file of the project's own in its place, and run this again.",
        )
    return root / name


def line_end(data: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in data else b"\n"
