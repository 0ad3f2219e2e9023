"""The built site, opened from file:// in headless Chromium."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from reporter.publish import build
from reporter.publish.cache import Cache
from reporter.publish.pages import Look, Pages
from reporter.publish.site import publish
from reporter.storage.config import load_config
from reporter.storage.located import BundleFile
from tests.publish.world import two_releases

pytestmark = pytest.mark.browser

PAGES = ["", "reports/second/", "releases/", "releases/v1.1/", "tasks/", "tasks/totals/"]


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    return two_releases(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def site(evidence):
    publish(evidence, evidence.parent / "html", load_config(evidence), Look())
    return (evidence.parent / "html").as_uri()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "Install Chromium, or name it in the variable CHROMIUM."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A tab that fails the test on a console error, or on a request for anything but a local file."""
    page, problems = browser.new_page(), []
    page.set_default_timeout(20_000)
    page.route(re.compile("^https?:"), lambda route: (problems.append(route.request.url), route.abort()))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("requestfailed", lambda request: "ABORTED" in request.failure or problems.append(request.url))
    yield page
    page.close()
    assert problems == []


def titles(page):
    return page.locator(".rp-table tbody tr:visible td:nth-child(2) > a").all_inner_texts()


def test_navigation(page, site):
    page.goto(f"{site}/index.html")
    for link, heading in [
        ("Releases", "Releases"),
        ("v1.1", "Release v1.1"),
        ("Third totals", "Third totals"),
        ("History of totals", "Task totals"),
    ]:
        page.get_by_role("link", name=link, exact=True).locator("visible=true").first.click()
        page.wait_for_load_state()
        assert page.locator("h1").inner_text().startswith(heading)


def test_filter_and_sort(page, site):
    page.goto(f"{site}/index.html")
    page.get_by_role("button", name="Report").click()
    assert titles(page) == ["Discount codes", "First totals", "Second totals", "Third totals"]
    page.get_by_label("Filter").fill("TOTALS v1.1")
    assert titles(page) == ["Second totals", "Third totals"]
    page.get_by_label("Status").select_option("✓ consistent")
    assert titles(page) == ["Third totals"]


def test_search_works_from_a_file(page, site):
    page.goto(f"{site}/reports/first/index.html")
    page.get_by_role("textbox", name="Search").press_sequentially("Discount")
    result = page.locator(".md-search-result__link[href*='reports/nested-discounts']").first
    result.click()
    page.wait_for_url("**/reports/nested-discounts/**")
    assert page.locator("h1").inner_text().startswith("Discount codes")


def test_citation_opens_its_folded_excerpt(page, site):
    page.goto(f"{site}/reports/third/index.html")
    page.locator("tr", has_text="anvil claim T001").get_by_role("link").click()
    assert "anvil claim T001" in page.locator("details[open] pre").inner_text()


@pytest.mark.parametrize("address", PAGES)
def test_page_fits_a_phone_in_the_dark(page, site, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{site}/{address}index.html")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.get_attribute("body", "data-md-color-scheme") == "slate"


def test_zensical_builds_the_same_project_strictly(evidence, tmp_path):
    pages = Pages(tmp_path / build.DOCS_FOLDER, load_config(evidence), Look(), Cache(tmp_path, None))
    for file in sorted(evidence.rglob("bundle.json")):
        pages.add(BundleFile(file.parent.name, file))
    pages.finish()
    build.write_config(tmp_path, Look())
    done = subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "<svg viewBox" in (tmp_path / "site/reports/second/index.html").read_text("utf-8")
