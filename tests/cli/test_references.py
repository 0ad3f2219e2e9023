"""The generated references of the manual leave out nothing that a user can type."""

import re
import runpy
from pathlib import Path

import pytest

from reporter.cli.app import COMMANDS
from reporter.collect.manifest import Manifest
from reporter.model.config import RepoConfig


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(str(Path(__file__).parents[2] / "site/_generate.py"))


def test_each_option_of_the_help_is_in_the_reference(cli, generator):
    sections = dict(section.split("\n", 1) for section in generator["commands_page"]().split("\n## "))
    for name in COMMANDS:
        options = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", cli(name, "--help").out, re.MULTILINE)) - {"--help"}
        assert set(re.findall(r"^\| `(?:-\w, )?(--[\w-]+)", sections[name], re.MULTILINE)) == options, name


@pytest.mark.parametrize("model", [RepoConfig, Manifest])
def test_each_key_of_the_schema_is_in_the_reference(generator, model):
    schema = model.model_json_schema()
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part.get("properties", ())}
    assert keys <= set(re.findall(r"^\| `(?:\S+\.)?(\w+)` \|.*\. \|$", generator["settings_page"](), re.MULTILINE))
