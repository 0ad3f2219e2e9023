"""Someone who reads a guide and types what it says."""

import os
import re
import subprocess
import sys
from pathlib import Path

from markdown_it import MarkdownIt

SITE = Path(__file__).parents[2] / "site"


def blocks(page):
    return [token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence"]


class Reader:
    """Starts in `root`, the clone of an empty repository, with a home of their own in which no agent has run."""

    def __init__(self, home, remote=None, programs=None):
        self.home, self.root = home, home / "shop"
        own = {name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "CODEX", "GITHUB"))}
        path = os.pathsep.join([str(programs or Path(sys.executable).parent), os.environ["PATH"]])
        self.env = {"XDG_CACHE_HOME": str(Path.home() / ".cache")} | own | {"HOME": str(home), "PATH": path}
        home.mkdir(exist_ok=True)
        if not remote:
            subprocess.run(["git", "init", "-q", "--bare", remote := home / "origin.git"], check=True)
        subprocess.run(["git", "clone", "-q", remote, self.root], check=True, capture_output=True)

    def types(self, line, code=0):
        shell = ["bash", "-o", "pipefail", "-c", line]
        done = subprocess.run(
            shell, cwd=self.root, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert done.returncode == code, f"{line}\n{done.stdout}"
        return done.stdout

    def writes(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def follows(self, page):
        """Take a page's blocks in order, and give all that was printed.

        Each line of an `sh` block is typed, and must exit 0 unless it ends in a comment such as `# Exits 1`. A block
        with a title is saved as that file. A `text` block is what the `sh` block before it printed, with `…` for a gap.
        """
        printed = []
        for block in blocks(SITE / page):
            if title := re.search(r'title="(.+?)"', block.info):
                self.writes(title[1], block.content)
            elif block.info == "sh":
                lines = [(line, re.search(r"# Exits (\d)", line)) for line in block.content.splitlines()]
                printed.append("".join(self.types(line, int(code[1]) if code else 0) for line, code in lines))
            elif block.info == "text":
                for part in re.split(r"…|\n", block.content):
                    assert part.strip() in printed[-1], f"{part}\n{printed[-1]}"
        return "".join(printed)
