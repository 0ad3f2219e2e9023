"""A throwaway home with a small project and its remote, where a real agent works for a scripted model."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.live.script import Run, Write
from tests.live.scripted_model import scripted_model

TESTS = "python -B -m pytest -q -p no:cacheprovider"
MEND = "printf 'def cents(amount):\\n    return round(amount * 100)\\n' > price.py"
NEW_TEST = Write("test_rounding.py", "from price import cents\n\n\ndef test_cent():\n    assert cents(0.29) == 29\n")
"""It fails until `MEND` has run."""

_PROJECT = {
    "price.py": "def cents(amount):\n    return int(amount * 100)\n",
    "test_price.py": "from price import cents\n\n\ndef test_whole_amount():\n    assert cents(2) == 200\n",
}
_GIT_CONFIG = "[user]\nname = Live\nemail = live@example.org\n[init]\ndefaultBranch = main\n"
_SECONDS = 600


class Desk:
    def __init__(self, folder, driver, version=None):
        self.driver, self.home = driver, folder / "home"
        self.project, self.remote = self.home / "shop", folder / "shop.git"
        self.programs = driver.install(version)
        path = [self.programs, Path(sys.executable).parent, Path(shutil.which("node")).parent, os.defpath]
        # Nothing is inherited, so no real key or setting can reach the agent.
        self.env = {"HOME": str(self.home), "TMPDIR": str(self.home / "tmp"), "PATH": os.pathsep.join(map(str, path))}
        self.env |= {"LANG": "C.UTF-8", "SHELL": "/bin/bash", "DO_NOT_TRACK": "1", "GIT_CONFIG_NOSYSTEM": "1"}
        self.env["XDG_CACHE_HOME"] = str(self.programs.parents[2] / "cache")
        for each in (self.project, self.home / "tmp"):
            each.mkdir(parents=True)
        (self.home / ".gitconfig").write_text(_GIT_CONFIG)
        for name, text in _PROJECT.items():
            (self.project / name).write_text(text)
        self.sh(f"git init -q && git init -q --bare '{self.remote}' && git remote add origin '{self.remote}'")
        self.sh("git add . && git commit -qm Start && git push -qu origin main")

    def sh(self, line):
        return self.run(["bash", "-c", line])

    def run(self, argv, env=None):
        streams = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        done = subprocess.run(argv, cwd=self.project, env=self.env | (env or {}), timeout=_SECONDS, **streams)
        assert not done.returncode, f"{argv} exited {done.returncode}:\n{done.stdout}{done.stderr}"
        return done.stdout

    def play(self, script, prompt="Prices lose a cent.", options=()):
        """Have the agent do one turn, and give the model, which has its requests and the steps that are left."""
        steps = [self.driver.call(step, self.project) if isinstance(step, Run | Write) else step for step in script]
        with scripted_model(steps) as model:
            argv, env = self.driver.start(self, model.url, prompt)
            # The model is the proxy too, and forwards nothing: whatever calls out in spite of its settings ends there.
            proxy = {"HTTP_PROXY": model.url, "HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1"}
            self.run([*argv, *options], proxy | env)
        return model

    @property
    def sessions(self):
        return sorted(self.home.glob(self.driver.sessions))
