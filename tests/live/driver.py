"""How a real agent is installed and started. Each module of `agents/` has one `DRIVER`."""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from reporter.extensions import modules_of

PROGRAMS = Path(os.environ.get("REPORTER_AGENTS") or Path(__file__).parents[2] / "build/agents").resolve()


@dataclass(frozen=True)
class Driver:
    name: str
    """As `reporter enable --agent` takes it."""
    package: str
    version: str
    start: Callable
    """Given the desk, the model's URL and the prompt: writes its settings, and gives its argv and environment."""
    call: Callable
    """Given a `Run` or `Write` step and the project's folder: the `Call` that does it."""
    sessions: str
    """A glob for its session files, from the home folder."""
    needs: tuple[str, ...] = ()
    """Other npm packages, each with its version."""
    limits: tuple[str, ...] = ()
    """The first words of each limit that its reader states for every session."""

    def install(self, version=None):
        """Install a version from npm, unless it is there, and give the folder of its programs."""
        wanted = version or self.version
        if wanted == "latest":
            wanted = json.loads(subprocess.check_output(["npm", "view", "--json", self.package, "version"]))
        prefix = PROGRAMS / f"{self.name}-{wanted}"
        if not (stamp := prefix / "installed").exists():
            packages = [f"{self.package}@{wanted}", *self.needs]
            options = ["--prefix", prefix, "--no-audit", "--no-fund", "--loglevel=error"]
            subprocess.run(["npm", "install", *options, *packages], check=True)
            stamp.touch()
        return prefix / "node_modules/.bin"


def drivers():
    return {module.DRIVER.name: module.DRIVER for module in modules_of("tests.live.agents")[1:]}
