"""Images and relative links in the notes."""

import re

import pytest

from reporter import api
from reporter.storage.images import MAX_IMAGE_BYTES, UnfitImageError, image_of
from tests.authoring.pages import authored, page
from tests.manifests import refusal

PNG = b"\x89PNG\r\n\x1a\n and so on"
STRICT = {"summary": "A run."}


def svg(inside="", attributes="", before=""):
    return f'{before}<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{inside}</svg>'.encode()


@pytest.fixture
def saved(cli, tmp_path):
    manifest = authored(tmp_path / "run", "![The *chart*](shots/my%20chart.png)\n")
    (tmp_path / "run/shots").mkdir()
    (tmp_path / "run/shots/my chart.png").write_bytes(PNG)
    assert "not redacted" in cli("report", manifest, "-o", "evidence/load").err
    return tmp_path / "evidence/load" / image_of(PNG).file


def test_an_image_is_kept_shown_and_published(saved, cli, tmp_path):
    report = saved.with_name("report.md").read_text()
    assert f"![The chart]({saved.name})" in report
    assert "pixels are not redacted" in report
    assert (cli("check", "evidence", "--strict").code, cli("verify", saved.parent).code) == (0, 0)
    assert cli("site", "evidence", "-o", "public").code == 0
    (published,) = (tmp_path / "public").rglob(saved.name)
    assert published.read_bytes() == PNG
    assert f'src="{saved.name}"' in published.with_name("index.html").read_text()


@pytest.mark.parametrize(
    ("damage", "rule"),
    [(lambda f: f.write_bytes(PNG + b"!"), "integrity.digest"), (lambda f: f.unlink(), "notes.link")],
)
def test_a_changed_or_lost_image_is_caught(saved, cli, damage, rule):
    damage(saved)
    checked = cli("check", "evidence")
    assert (checked.code, cli("verify", saved.parent).code, cli("site", "evidence", "-o", "public").code) == (1, 1, 2)
    assert rule in checked.out


def test_a_bundle_that_was_downloaded_alone_passes(saved, cli):
    saved.unlink()
    saved.with_name("report.md").unlink()
    assert cli("check", "evidence").code == 0


def test_collecting_in_place_again_changes_nothing_and_leaves_no_old_image(tmp_path):
    manifest = authored(tmp_path, "![a](a.png)")
    (tmp_path / "a.png").write_bytes(PNG)
    api.save(first := api.collect(manifest), tmp_path)
    assert api.collect(manifest).data == first.data
    (tmp_path / "a.png").write_bytes(PNG + b"blurred")
    api.save(api.collect(manifest), tmp_path)
    assert [each.read_bytes() for each in tmp_path.glob("image-*")] == [PNG + b"blurred"]


def test_amend_keeps_an_image_whose_original_is_gone(saved, cli, tmp_path):
    (tmp_path / "run/shots/my chart.png").unlink()
    (tmp_path / "run/notes.md").write_text("More.\n\n![A chart](shots/my%20chart.png)\n")
    assert "Amended: notes." in cli("amend", saved.parent, tmp_path / "run", "--why", "Words").out
    assert f"![A chart]({saved.name})" in saved.with_name("report.md").read_text()
    assert saved.read_bytes() == PNG


def test_links_lead_to_places_on_the_page(tmp_path):
    secret = "Xk4" + "vq81LmZp"
    (tmp_path / "plan.md").write_text(f"Step one: DB_PASSWORD={secret}\n")
    notes = "[plan](./plan.md), [data](bench.json), [end](#the-end), [all](bundle.json)\n\n## The end\n"
    report, findings = page(tmp_path, notes, **STRICT)
    anchors = re.findall(r"\[(?:plan|data|end)\]\(#([\w-]+)\)", report)
    assert len(anchors) == 3
    assert all(f'<a id="{each}">' in report for each in anchors)
    assert "Step one: DB_PASSWORD=<secret-1>" in report
    assert "[all](bundle.json)" in report
    assert not findings


BROKEN = [
    ("![a](gone.png)", "there is no such file"),
    ("![a](../outside.png)", "outside the manifest's folder"),
    ("![a](link.png)", "outside the manifest's folder"),
    ("![a](page.png)", "not a PNG, JPEG, GIF, WebP or SVG"),
    ("![a](huge.png)", "over the limit of 5 MiB"),
    ("![a](active.svg)", "the element `script`"),
    ("[a](.env)", "credentials"),
    ("[a](tool.py)", "only a source, an image or a document"),
    ("[a](#nowhere)", "no such heading"),
]


@pytest.mark.parametrize(("link", "cause"), BROKEN)
def test_a_link_that_would_break_is_refused_or_else_warned_of(tmp_path, link, cause):
    folder = tmp_path / "run"
    folder.mkdir()
    (tmp_path / "outside.png").write_bytes(PNG)
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    files = {"page.png": b"<html>", "active.svg": svg("<script/>"), ".env": b"A=1", "tool.py": b"pass"}
    for name, data in (files | {"huge.png": PNG + bytes(MAX_IMAGE_BYTES * ("huge" in link))}).items():
        (folder / name).write_bytes(data)
    refused = refusal(authored(folder, f"One\n{link}", **STRICT))
    assert "notes.md, line 2" in refused
    assert cause in refused
    bundle = api.collect(authored(folder, link))
    verdict = api.check(bundle)
    assert ([each.rule for each in verdict.findings], verdict.consistent, bundle.images) == (["notes.link"], True, {})


@pytest.mark.parametrize(
    "data",
    [
        svg(attributes='onload="x()"'),
        svg('<a href="javascript:x()"><text>a</text></a>'),
        svg('<image xmlns:l="http://www.w3.org/1999/xlink" l:href="https://e.com/a.png"/>'),
        svg('<use href="data:image/svg+xml,a"/>'),
        svg("<foreignObject/>"),
        svg('<set attributeName="href" to="javascript:x()"/>'),
        svg('<h:script xmlns:h="http://www.w3.org/1999/xhtml"/>'),
        svg("<style>@imp<![CDATA[ort]]> 'a.css'</style>"),
        svg('<rect style="fill: URL( https://e.com/a)"/>'),
        svg(before='<!DOCTYPE svg [<!ENTITY a "b">]>'),
        svg(before='<?xml-stylesheet href="a.xsl"?>'),
    ],
)
def test_an_svg_that_does_more_than_draw_is_unfit(data):
    with pytest.raises(UnfitImageError, match="may only draw"):
        image_of(data)


def test_an_svg_that_draws_is_kept():
    before = '<?xml version="1.0"?><!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">'
    inside = '<style>*{stroke:red}</style><g clip-path="url(#c)" opacity="1"><use href="#m"/><text>online</text></g>'
    assert image_of(svg(inside, before=before)).format == "svg"
