"""The files of Anvil."""

from reporter.sources.versions import saved_version

VERSION = saved_version("anvil")
