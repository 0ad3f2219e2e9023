"""The names of files and folders that hold credentials."""

import re

CREDENTIAL_FILE = re.compile(
    r"""\.env(\..*)? | .*\.(env|pem|key|p12|pfx|jks|kdbx) | id_(rsa|dsa|ecdsa|ed25519).* | \.(netrc|npmrc|pypirc|pgpass)
    | (.*[-_.])?(token|secrets?|credentials?|password)(\.(json|txt|ya?ml|toml))?
    | (auth|auth-profiles|device-auth|oauth)\.json.*""",
    re.VERBOSE | re.IGNORECASE,
)
CREDENTIAL_FOLDERS = {".ssh", ".gnupg", ".aws", "credentials", "identity"}


def holds_credentials(path: str) -> bool:
    """Whether a path, as any system writes it, names such a file or lies in such a folder."""
    *folders, name = path.replace("\\", "/").split("/")
    return bool(CREDENTIAL_FILE.fullmatch(name)) or not CREDENTIAL_FOLDERS.isdisjoint(folders)
