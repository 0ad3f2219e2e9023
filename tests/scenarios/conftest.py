from tests.hooks.conftest import home, remote, repo

__all__ = ["home", "remote", "repo"]
