"""The files of OpenClaw."""

from reporter.sources.versions import saved_version

VERSION = saved_version("openclaw")
