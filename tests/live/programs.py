"""Installs the real OpenClaw and Anvil, once."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

NODE = "nodejs>=24.16,<25"
OPENCLAW = "openclaw@2026.9.6"
ANVIL = "anvil-state==0.6.16"


@dataclass(frozen=True)
class Programs:
    folder: Path

    @property
    def path(self):
        """A PATH with `node`, `openclaw`, `anvil`, and a `python3` that has pytest."""
        own = [self.folder / each for each in ("node/bin", "openclaw/node_modules/.bin", "anvil/bin")]
        return os.pathsep.join([*map(str, own), os.environ["PATH"]])

    def install(self):
        stamp, wanted = self.folder / "installed.txt", f"{NODE}\n{OPENCLAW}\n{ANVIL}\n"
        if stamp.exists() and stamp.read_text() == wanted:
            return
        conda = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
        if not conda:
            sys.exit("The live test takes Node from conda-forge. Install micromamba, and run it again.")
        print(f"Installing {OPENCLAW} and {ANVIL} into {self.folder}", flush=True)
        self._run(conda, "create", "-qy", "-p", self.folder / "node", "--override-channels", "-c", "conda-forge", NODE)
        prefix = self.folder / "openclaw"
        self._run("npm", "install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", OPENCLAW)
        finish = prefix / "node_modules/openclaw/scripts/postinstall-bundled-plugins.mjs"
        self._run("node", finish, HOME=str(self.folder / "home"))
        self._run(sys.executable, "-m", "venv", self.folder / "anvil")
        self._run(self.folder / "anvil/bin/pip", "install", "-q", ANVIL, "pytest")
        stamp.write_text(wanted)

    def _run(self, *argv, **env):
        subprocess.run(argv, env=os.environ | {"PATH": self.path} | env, check=True)
