"""A site that is built again equals one that is built from nothing, and only what changed is worked out anew."""

import os
import shutil
import zlib
from pathlib import Path

import pytest
from mkdocs.structure.pages import Page

from reporter.model.errors import ReporterError
from reporter.publish import cache, reports
from reporter.publish.pages import Look
from reporter.publish.site import publish
from reporter.render import wording
from reporter.storage.config import load_config
from tests.publish.world import CONFIG, add_bundle, two_releases


class Project:
    def __init__(self, root, patch):
        self.root, self.patch, self.rendered, self.built = root, patch, [], []
        self.evidence, self.templates, self.name = root / "evidence", root / "templates", "Shop"
        patch.setenv(cache.CACHE_VARIABLE, str(root / "cache"))
        summarise, render = reports.summarise, Page.render
        patch.setattr(reports, "summarise", lambda of, *rest: self.rendered.append(of.name) or summarise(of, *rest))
        patch.setattr(Page, "render", lambda page, *rest: self.built.append(page.url) or render(page, *rest))

    def build(self, name="html", **look):
        self.rendered.clear()
        self.built.clear()
        look = Look(self.name, self.templates, **look)
        publish(self.evidence, self.root / name, load_config(self.evidence), look, allow_inconsistent=True)
        files = (each for each in (self.root / name).rglob("*") if each.is_file())
        return {each.relative_to(self.root / name).as_posix(): each.read_bytes() for each in files}

    def template(self, name, text):
        (self.templates / name).parent.mkdir(parents=True, exist_ok=True)
        (self.templates / name).write_text(text)


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    """The cache is a folder's own, so each test gets the same folder, put back as it was."""
    root, saved = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("saved")
    two_releases(root)
    with pytest.MonkeyPatch.context() as patch:
        before = Project(root, patch).build()
    shutil.copytree(root, saved, dirs_exist_ok=True)
    return root, saved, before


@pytest.fixture
def project(first_build, monkeypatch):
    root, saved, before = first_build
    shutil.rmtree(root)
    shutil.copytree(saved, root)
    project = Project(root, monkeypatch)
    project.before = before
    return project


def added(project):
    add_bundle(project.root, "fourth", "title: Fourth totals\ntask: totals\nrelease: v1.1\nsupersedes: third")


def removed(project):
    shutil.rmtree(project.evidence / "third")


def changed_with_the_same_time(project):
    was = (file := project.evidence / "first/bundle.json").stat()
    shutil.copyfile(project.evidence / "third/bundle.json", file)
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))


def signed(project):
    (project.evidence / "first/bundle.dsse.json").write_text("{}")


def other_template(project):
    project.template("report/limits.md.j2", "## Caveats\n\nSome.\n")


def other_settings(project):
    (project.root / "reporter.yaml").write_text(f"{CONFIG}policy: {{model: nobody}}\n")


def other_name(project):
    project.name = "Another shop"


def other_version(project):
    project.patch.setattr(cache, "product", lambda: "a later one")
    project.patch.setattr(wording, "title", lambda *_: "As the later one words it")


@pytest.mark.parametrize(
    "change",
    [added, removed, changed_with_the_same_time, signed, other_template, other_settings, other_name, other_version],
)
def test_rebuild_equals_a_full_build(project, change):
    change(project)
    assert project.build() == project.build("fresh") != project.before


def test_only_what_changed_is_built(project):
    add_bundle(project.root, "fourth", "title: Vouchers\ntask: vouchers")
    project.build()
    assert project.rendered == ["fourth"]
    assert [each for each in project.built if each.startswith("reports/")] == ["reports/fourth/index.html"]
    assert "tasks/totals/index.html" not in project.built


def test_damage_to_the_site_or_the_cache_is_mended(project):
    (project.root / "html/reports/first/index.html").write_text("stale")
    (project.root / "html/reports/second/bundle.json").unlink()
    for entry in sorted((project.root / "cache").glob("*/*"))[::2]:
        entry.write_bytes(entry.read_bytes()[:-9])
    assert project.build() == project.before


@pytest.mark.parametrize("place", ["html/cache", "reporter.yaml/cache"])
def test_cache_that_would_be_published_or_cannot_be_written_is_done_without(project, place):
    project.patch.setenv(cache.CACHE_VARIABLE, str(project.root / place))
    assert project.build() == project.before


def test_cache_forgets_a_removed_report_and_an_abandoned_site(project):
    project.build("pages", standalone=False)
    (abandoned,) = (each for each in (project.root / "cache").iterdir() if len(list(each.iterdir())) == 4)
    os.utime(abandoned, (0, 0))
    shutil.rmtree(project.evidence / "nested")
    project.build()
    kept = [zlib.decompress(entry.read_bytes()) for entry in (project.root / "cache").glob("*/*")]
    assert not abandoned.exists()
    assert {b"Discount codes" in entry for entry in kept} == {False}


def test_unchanged_page_that_links_to_a_removed_one_fails_the_build(project):
    project.template("site/task.md.j2", "# Task\n\n[First](../../reports/first/index.md)\n")
    project.build()
    shutil.rmtree(project.evidence / "first")
    with pytest.raises(ReporterError, match="strict site build failed"):
        project.build()


def test_users_own_config_has_every_page_built(project):
    project.template("site/mkdocs.yml.j2", "site_name: Mine\ntheme: {name: material, font: false}\n")
    project.build()
    added(project)
    assert b"Fourth totals" in project.build()["reports/first/index.html"]


def test_product_changes_with_a_template_or_a_package(tmp_path, monkeypatch):
    seen = {cache.product.__wrapped__()}
    monkeypatch.setattr(cache, "TEMPLATES", tmp_path)
    for name, text in [("a.j2", "1"), ("a.j2", "2"), ("x-1.dist-info/METADATA", "Name: x\nVersion: 1\n")]:
        folder = tmp_path / ".packages" if "/" in name else tmp_path
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
        monkeypatch.syspath_prepend(tmp_path / ".packages")
        seen.add(cache.product.__wrapped__())
    assert len(seen) == 4
