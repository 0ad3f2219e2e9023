"""Keeps a build cache from answering for a version of a file that is no longer there."""

import glob
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

_OF_MAVEN = re.compile(r"(.*?)src/main/(?:java|kotlin|scala|groovy|(resources))/(.+)", re.DOTALL)
_OF_TYPESCRIPT = re.compile(r"((?:.*/)?)src/(.+)\.([cm]?)tsx?", re.DOTALL)
_CLOCK_TICK = 0.02


def wait_for_a_new_second() -> None:
    """Bytecode and some builds compare whole seconds. A time in the future would mislead the user's next build."""
    time.sleep(1 + _CLOCK_TICK - time.time() % 1)


def cached_copies(root: Path, path: str) -> Iterator[Path]:
    """Find what a tool makes anew when it is missing, and may use whatever the source's time, or without a source."""
    file = root / path
    stem = glob.escape(file.stem)
    if file.suffix == ".py":
        yield from file.parent.glob(f"{stem}.pyc")
        yield from file.parent.glob(f"__pycache__/{stem}.*.pyc")
        if prefix := os.environ.get("PYTHONPYCACHEPREFIX"):
            yield from Path(prefix, *file.parent.parts[1:]).absolute().glob(f"{stem}.*.pyc")
    elif found := _OF_MAVEN.fullmatch(path):
        names = [glob.escape(file.name)] if found[2] else [f"{stem}.class", f"{stem}$*.class"]
        for name in names:
            yield from (root / f"{found[1]}target/classes" / found[3]).parent.glob(name)


def emitted_since(root: Path, path: str, since: float) -> Iterator[Path]:
    """Find what TypeScript wrote for a source. It never deletes that when the source goes."""
    if found := _OF_TYPESCRIPT.fullmatch(path):
        package, name, kind = found.groups()
        folders = (f"{package}{out}/{inner}" for out in ("dist", "build", "lib", "out") for inner in ("", "src/"))
        files = (root / f"{folder}{name}.{end}" for folder in folders for end in (f"{kind}js", f"d.{kind}ts"))
        yield from (file for file in files if file.is_file() and file.stat().st_mtime >= since)
