"""The built site in Chromium and in Firefox, opened from file:// unless a test says otherwise."""

import base64
import re
import subprocess
import sys
from urllib.parse import quote

import pytest

from reporter.publish import build
from reporter.publish.pages import Look
from reporter.publish.site import publish
from reporter.storage.config import load_config
from tests.publish.world import add_bundle, two_releases

pytest.importorskip("selenium")

from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.ui import Select, WebDriverWait

from tests.publish import browsers

pytestmark = pytest.mark.browser

PAGES = ["", "reports/second/", "reports/wide/", "releases/", "releases/v1.1/", "tasks/", "tasks/totals/"]
TITLES = "[data-filter=reports] td > a:has(+ br)"
PAPERS = {"A4": (21.0, 29.7), "Letter": (21.59, 27.94)}
WIDE_TABLE = (
    "| Case | Module | Owner | Digest | Remark | Last |\n|---|---|---|---|---|---|\n"
    f"| rounding | ledger/{'deeply_nested/' * 6}money.py | us | {'0fa1' * 16} | {'many words ' * 12} | rightmost |\n"
)
COMMAND = "Ran `make -x --only=slow` at 5d6e7f80."
IS_ON_SCREEN = """
const box = arguments[0].getBoundingClientRect(), header = document.querySelector("header").offsetHeight;
return arguments[0].checkVisibility() && box.top >= header && box.top < innerHeight"""
STICKING_OUT = """
return [...document.querySelectorAll("article :is(td, th, pre, p, li, .rp-flag, .rp-picture text)")]
  .filter((each) => each.checkVisibility())
  .filter((each) => { const box = each.getBoundingClientRect(); return box.left < 0 || box.right > innerWidth })
  .map((each) => each.outerHTML)"""


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    (root / "raw/wide").mkdir(parents=True)
    (root / "raw/wide/notes.md").write_text(f"{WIDE_TABLE}\n{COMMAND}\n\n```diff\n kept\n-old\n+<b>new</b>\n```\n")
    add_bundle(root, "wide", "title: Release v1.1\nnotes: notes.md", failing=True, closing="All tests pass. Größe ✓")
    return two_releases(root)


@pytest.fixture(scope="module")
def folder(evidence):
    (evidence / "third/bundle.dsse.json").write_bytes(b'{"signatures": []}\r\n')
    publish(evidence, evidence.parent / "html", load_config(evidence), Look(), allow_inconsistent=True)
    return evidence.parent / "html"


class Tab:
    def __init__(self, browser, root, downloads):
        self.browser, self.root, self.downloads, self.run = browser, root, downloads, browser.execute_script

    def open(self, address, fragment=""):
        self.browser.get("about:blank")
        self.browser.get(f"{self.root}/{address}index.html{fragment}")

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def shown(self, selector):
        return [each for each in self.all(selector) if each.is_displayed()]

    def texts(self, selector):
        return [each.text for each in self.shown(selector)]

    def click(self, element):
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def follow(self, words):
        self.click(next(each for each in self.browser.find_elements("link text", words) if each.is_displayed()))

    def fold(self, *, open):
        self.run("document.querySelectorAll('article details').forEach((each) => each.open = arguments[0])", open)

    def until(self, condition):
        return WebDriverWait(self.browser, 15, 0.05).until(lambda _: condition())

    def reaches(self, anchor):
        self.until(lambda: self.run(IS_ON_SCREEN, self.all(anchor)[0]))


@pytest.fixture(scope="module", params=[browsers.chromium, browsers.firefox])
def running(request, tmp_path_factory):
    downloads, errors = tmp_path_factory.mktemp("downloads"), []
    with request.param(downloads) as browser:
        browser.script.add_javascript_error_handler(errors.append)
        yield browser, downloads, errors


@pytest.fixture
def tab(running, folder):
    """It fails the test on an error of a script."""
    browser, downloads, errors = running
    errors.clear()
    browsers.resize(browser, 1280, 800)
    yield Tab(browser, folder.as_uri(), downloads)
    assert errors == []


def test_navigation(tab):
    tab.open("")
    for link, heading in [
        ("Releases", "Releases"),
        ("v1.1", "Release v1.1"),
        ("Third totals", "Third totals"),
        ("History of totals", "Task totals"),
    ]:
        tab.follow(link)
        tab.until(lambda heading=heading: tab.browser.title.startswith(heading))


def test_filter_and_sort(tab):
    tab.open("tasks/totals/")
    tab.all(".rp-table th:nth-child(2) button")[0].click()
    assert tab.texts(TITLES) == ["First totals", "Second totals", "Third totals"]
    tab.open("")
    tab.all(".rp-filter input")[0].send_keys("TOTALS v1.1")
    assert tab.texts(TITLES) == ["Third totals", "Second totals"]
    Select(tab.all(".rp-filter select")[0]).select_by_visible_text("✗ inconsistent")
    assert tab.texts(TITLES) == ["Second totals"]


def chosen(tab, table=0):
    """The controls of a list, and how many rows it shows."""
    words, kind = (tab.all(f".rp-filter {control}")[table].get_property("value") for control in ("input", "select"))
    return words, kind, tab.all(".rp-filter output")[table].get_property("textContent")


@pytest.mark.parametrize("scheme", ["file", "http"])
def test_filter_and_order_live_in_the_address(tab, folder, scheme):
    def shows_the_choice():
        expected = ("totals", "consistent", "2 of 5"), ["Third totals", "First totals"]
        tab.until(lambda: tab.all(".rp-filter") and (chosen(tab), tab.texts(TITLES)) == expected)
        assert tab.texts("th[aria-sort=descending]") == ["Report"]

    with browsers.served(folder.parent) as server:
        tab.root = f"{server}/html" if scheme == "http" else tab.root
        tab.open("")
        tab.all(".rp-filter input")[0].send_keys("totals")
        Select(tab.all(".rp-filter select")[0]).select_by_value("consistent")
        for _ in range(2):
            tab.click(tab.all("[data-filter=reports] th:nth-child(2) button")[0])
        shared = tab.browser.current_url
        tab.follow("First totals")
        tab.until(lambda: tab.browser.title.startswith("First totals"))
        tab.browser.back()
        shows_the_choice()
        tab.browser.refresh()
        shows_the_choice()
        tab.open("", "?reports-show=gone&reports-sort=gone")
        assert chosen(tab) == ("", "", "5 of 5")
        tab.browser.get(shared)
        shows_the_choice()


def test_each_list_of_a_page_has_its_own_order(tab):
    tab.open("releases/v1.1/", "?tasks-sort=-task&reports-sort=report")
    assert tab.texts("th[aria-sort]") == ["Task", "Report"]
    assert tab.texts(TITLES) == ["Discount codes", "Second totals", "Third totals"]


def test_back_and_forward_within_a_page_restore_the_timelines_filter(tab):
    tab.open("reports/second/", "?steps=pytest#timeline")
    before = chosen(tab)
    tab.click(tab.shown(".rp-steps a[href^='#e']")[0])
    tab.all(".rp-filter input")[0].send_keys(" nonsuch")
    tab.browser.back()
    tab.until(lambda: chosen(tab) == before)
    assert 0 < len(tab.shown(".rp-steps > li")) == int(before[2].split()[0]) < len(tab.all(".rp-steps > li"))
    tab.browser.forward()
    tab.until(lambda: chosen(tab)[0] == "pytest nonsuch")
    assert tab.shown(".rp-steps > li") == []


def test_a_filter_word_matches_at_the_start_of_a_word(tab, folder):
    for words, count in [("consistent", 3), ("incons", 2), ("otals", 0), ("1.1", 4), ("(", 0)]:
        tab.open("", f"?reports={words}")
        assert (words, len(tab.texts(TITLES))) == (words, count)
    page = (folder / "index.html").read_text("utf-8")  # No list of this site is long enough to show both states.
    (folder / "states.html").write_text(page.replace("✗ fail<", "✗ not passed<"), "utf-8")
    for words, count in [("pass", 2), ("not+pass", 3)]:
        tab.browser.get(f"{tab.root}/states.html?reports={words}")
        assert (words, len(tab.texts(TITLES))) == (words, count)


def found(tab, query):
    """The folders of the pages that a search gives, best first."""
    tab.open("", f"?q={quote(query)}")
    tab.until(lambda: "matching" in tab.all(".md-search-result__meta")[0].get_property("textContent"))
    return [link.get_property("pathname").split("/")[-2] for link in tab.all(".md-search-result__item > a")]


def test_search_finds_flags_paths_and_releases(tab, folder):
    with browsers.served(folder.parent) as server:
        tab.root = f"{server}/html"
        assert found(tab, "--only") == found(tab, "-x") == found(tab, "make --only=slow") == ["wide"]
        assert found(tab, "ledger/deeply_nested") == found(tab, "5d6e7f80a1b2") == ["wide"]
        assert found(tab, "v1.1")[:2] == ["v1.1", "wide"]
        assert set(found(tab, "tests/test_total.py::test_rounding")) & {"second", "third"} == {"second"}
        assert found(tab, "--nonsuch") == []
    tab.root = folder.as_uri()
    assert found(tab, "--only") == ["wide"]


@pytest.mark.parametrize("address", ["gone.html", "reports/gone/deeper/index.html", "releases/gone/"])
def test_a_missing_page_leads_home_under_any_path(tab, folder, address):
    with browsers.served(folder.parent) as server:
        tab.browser.get(f"{server}/html/{address}")
        (link,) = tab.until(lambda: tab.shown("a"))
        assert link.get_property("href") == f"{server}/html/index.html"
        assert tab.all("link[rel=stylesheet], script[src]") == []


def test_timeline_is_filtered(tab):
    tab.open("reports/second/", "#timeline")
    steps, (words,) = tab.texts(".rp-steps > li"), tab.all(".rp-filter input")
    Select(tab.all(".rp-filter select")[0]).select_by_visible_text("With a finding")
    assert tab.texts(".rp-steps > li") == [each for each in steps if "error 1" in each] != []
    words.send_keys("PYTEST")
    assert [("pytest" in each) for each in tab.texts(".rp-steps > li")] == [True]


@pytest.mark.parametrize("scheme", ["file", "http"])
def test_search_leads_to_the_word_in_its_fold(tab, folder, scheme):
    with browsers.served(folder) as server:
        tab.root = server if scheme == "http" else tab.root
        tab.open("reports/first/")
        tab.all("input[name=query]")[0].click()
        tab.all("input[name=query]")[0].send_keys("events")
        tab.until(lambda: tab.all(".md-search-result__link[href*='reports/'][href*='h=events']"))
        tab.run("document.querySelector('.md-search-result__link[href*=reports]').click()")
        tab.until(lambda: tab.all("article.md-content__inner mark"))
        tab.reaches("article.md-content__inner mark")
        fetched = tab.run("return performance.getEntriesByType('resource').map((each) => each.name)")
        assert [each for each in fetched if not each.startswith((tab.root, "data:"))] == []


def test_every_citation_leads_to_its_step_time_and_again(tab):
    tab.open("reports/second/")
    links = {each.get_dom_attribute("href"): each for each in tab.all("article a[href^='#e']:not(.headerlink)")}
    assert len(links) > 3
    for anchor, link in links.items():
        for _ in range(2):
            tab.fold(open=False)
            tab.run("for (let e = arguments[0]; e; e = e.parentElement) e.open = true", link)
            tab.click(link)
            tab.reaches(anchor)
            assert tab.run("return document.querySelector(':target').id") == anchor[1:]


def test_citation_is_opened_on_load_and_on_going_back(tab):
    tab.open("reports/third/")
    anchor = tab.run(
        "return [...document.querySelectorAll('.rp-steps li')].find((each) => /anvil claim/.test(each.textContent))"
        ".querySelector('a[href^=\"#e\"]').hash"
    )
    tab.open("reports/third/", anchor)
    tab.reaches(anchor)
    assert "anvil claim T001" in tab.texts(f"p:has({anchor}) + pre")[0]
    tab.follow("Timeline")
    tab.reaches("#timeline")
    tab.fold(open=False)
    tab.browser.back()
    tab.reaches(anchor)


@pytest.mark.parametrize(
    ("page", "report", "name"),
    [
        ("reports/wide/", "wide", "bundle.json"),
        ("reports/third/", "third", "bundle.dsse.json"),
        ("releases/v1.0/", "first", "bundle.json"),
    ],
)
def test_download_from_a_file_gives_the_exact_bytes(tab, evidence, page, report, name):
    tab.open(page)
    address, saved = tab.browser.current_url, tab.downloads / name
    saved.unlink(missing_ok=True)
    tab.click(tab.all(f"a[href$='{name}']")[0])
    tab.until(lambda: saved.is_file() and saved.read_bytes() == (evidence / report / name).read_bytes())
    assert (tab.browser.current_url, len(tab.browser.window_handles)) == (address, 1)


@pytest.mark.parametrize("address", PAGES)
def test_all_of_a_page_fits_a_phone(tab, address):
    browsers.resize(tab.browser, 360, 700)
    tab.open(address)
    tab.fold(open=True)
    assert tab.run("return document.documentElement.scrollWidth") <= 360
    assert tab.run(STICKING_OUT) == []


def test_phone_has_a_table_of_contents(tab):
    browsers.resize(tab.browser, 360, 700)
    tab.open("reports/second/")
    tab.shown(".rp-contents summary")[0].click()
    tab.follow("Timeline")
    tab.reaches("#timeline")
    assert tab.shown(".rp-flag.rp-error")


@pytest.mark.parametrize("paper", PAPERS)
def test_print_is_whole(tab, tmp_path, paper):
    tab.open("reports/wide/")
    time_axis = "".join(each.get_attribute("textContent") for each in tab.all(".rp-picture > svg > text"))
    folded = tab.run("return [...document.querySelectorAll('details:not([open]) pre')].map((each) => each.textContent)")
    options = PrintOptions()
    options.page_width, options.page_height = PAPERS[paper]
    options.shrink_to_fit = False
    (tmp_path / "page.pdf").write_bytes(base64.b64decode(tab.browser.print_page(options)))
    read = subprocess.run([browsers.program("pdftotext"), "-raw", "page.pdf", "-"], cwd=tmp_path, capture_output=True)
    printed = re.sub(r"\s", "", read.stdout.decode())
    assert len(folded) > 2
    for words in ("rightmost", "0fa1" * 16, *(each.splitlines()[0] for each in folded)):
        assert re.sub(r"\s", "", words) in printed
    assert time_axis.count(":") > 4
    assert time_axis in printed
    assert tab.all("article details:not([open])")


@pytest.mark.parametrize("scheme", ["default", "slate"])
def test_colours_stand_out_in_the_light_and_in_the_dark(tab, scheme):
    def luminance(colour):
        parts = [float(each) / 255 for each in re.findall(r"[\d.]+", colour)[:3]]
        linear = [each / 12.92 if each < 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    tab.open("")
    tab.run("document.body.dataset.mdColorScheme = arguments[0]", scheme)
    tab.run("document.getAnimations().forEach((fading) => fading.finish())")
    ground = luminance(tab.all("body")[0].value_of_css_property("background-color"))
    inks = {luminance(each.value_of_css_property("color")) for each in tab.all(".rp-pill, article td a")}
    assert len(inks) >= 3
    assert min(max(ink / ground, ground / ink) for ink in inks) >= 4.5  # WCAG's level AA


def test_zensical_builds_the_same_project_strictly(evidence, tmp_path, monkeypatch):
    def with_zensical(project, look, _cache):
        build.write_config(project, look)
        done = subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=project, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr

    monkeypatch.setattr(build, "build", with_zensical)
    publish(evidence, tmp_path / "html", load_config(evidence), Look(), allow_inconsistent=True)
    assert 'class="rp-picture"' in (tmp_path / "html/reports/second/index.html").read_text("utf-8")


def test_a_diff_is_coloured_and_stays_text(tab, folder):
    page = folder / "reports/wide/index.html"  # The block in its notes is plain, and stands in for a hunk.
    page.with_name("diff.html").write_bytes(page.read_bytes().replace(b"language-text", b"language-diff"))
    tab.browser.get(f"{tab.root}/reports/wide/diff.html")
    assert (tab.texts(".rp-changed.rp-bad"), tab.texts(".rp-changed.rp-good")) == (["-old"], ["+<b>new</b>"])
