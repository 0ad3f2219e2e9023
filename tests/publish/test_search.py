import json

from reporter.publish.search import entries, page_text


def report(number):
    boilerplate = "".join(f"<li>boilerplate{each} filler</li>" for each in range(200))
    own = " ".join(f"pkg{number}/file{each}.py" for each in range(200))
    return page_text(f"Report {number}", f"<h1>T</h1><p>Headline of {number}.</p>{boilerplate}<pre>{own}</pre>")


def test_small_site_is_searched_in_full():
    (entry,) = entries({"a.html": report(1)})
    assert all(words in entry["text"] for words in ("Headline of 1.", "boilerplate199", "pkg1/file199.py"))


def test_large_site_keeps_to_its_bytes_and_to_what_sets_a_page_apart():
    pages = {f"{number}.html": report(number) for number in range(100)} | {"short.html": page_text("S", "<p>é b</p>")}
    index = {each["location"]: each for each in entries(pages, 80_000)}
    assert 75_000 < len(json.dumps(list(index.values()), ensure_ascii=False, separators=(",", ":")).encode()) <= 80_000
    assert all(words in index["7.html"]["text"] for words in ("Headline of 7.", "pkg7/file0.py", "pkg7/file20.py"))
    assert "boilerplate199" not in index["7.html"]["text"]
    assert index["short.html"]["text"] == "<p>é b</p>"


def test_captured_text_stays_text_and_is_found_as_it_reads():
    page = page_text("&#60;img src=x&#62;", "<p>&#95;private &lt;img src=x&gt;</p>")
    assert (page.title, page.paragraphs) == ("&lt;img src=x&gt;", "<p>_private &lt;img src=x&gt;</p>")
