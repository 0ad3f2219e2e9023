"""A real Gitea on loopback, and its users."""

import json
import os
import secrets
import socket
import subprocess
import time
from base64 import b64encode
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import Request, urlopen

PROGRAMS = Path(__file__).parents[2] / "build/forge/bin"
URL = "http://127.0.0.1:3000"
SETTINGS = f"""\
RUN_USER = nobody
[server]
HTTP_ADDR = 127.0.0.1
ROOT_URL = {URL}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
; From a queue, a push may be handled after the next one, whose workflows would then start twice.
[queue.push_update]
TYPE = immediate
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
"""


def call(path, body=None, method=None, **headers):
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"{URL}/{path}", data, {"Content-Type": "application/json", **headers}, method=method)
    with urlopen(request, timeout=60) as response:
        return json.loads(response.read() or "null")


def eventually(ask):
    """Gitea does much of its work from queues, after it has answered."""
    for _ in range(600):
        with suppress(OSError):
            if answer := ask():
                return answer
        time.sleep(0.2)
    raise TimeoutError("Gitea did not get there in two minutes.")


class User:
    def __init__(self, name):
        self.name, self.password = name, secrets.token_hex(12)

    def api(self, path, method=None, **body):
        login = b64encode(f"{self.name}:{self.password}".encode()).decode()
        return call(f"api/v1/{path}", body or None, method, Authorization=f"Basic {login}")

    def url(self, repository):
        return f"{URL}/{repository}.git".replace("://", f"://{self.name}:{self.password}@")


class Gitea:
    def __init__(self, folder):
        (folder / "app.ini").write_text(SETTINGS)
        # It refuses to run as root, which is who we are in the namespace.
        self.command = ["unshare", "--map-user=65534", PROGRAMS / "gitea", "-w", folder, "-c", folder / "app.ini"]
        self.env = {"HOME": str(folder), "USER": "nobody", "PATH": os.environ["PATH"]}

    def run(self, *arguments):
        return subprocess.check_output([*self.command, *arguments], env=self.env, text=True)

    def new_user(self, name):
        user = User(name)
        details = "--username", name, "--password", user.password, "--email", f"{name}@example.com"
        self.run("admin", "user", "create", *details, "--must-change-password=false")
        return user


@contextmanager
def serving(folder):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run `make forge-test`, which shuts out the network."
    gitea = Gitea(folder)
    with (folder / "log.txt").open("w") as log:
        server = subprocess.Popen([*gitea.command, "web"], env=gitea.env, stdout=log, stderr=log)
    try:
        eventually(lambda: call("api/v1/version"))
        yield gitea
    finally:
        server.kill()
        server.wait()
