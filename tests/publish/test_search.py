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


def test_no_word_is_dropped_while_the_index_has_room():
    pages = {f"{number}.html": report(number) for number in range(100)}
    whole = sum(len(page.paragraphs) for page in pages.values())
    index = entries(pages, whole - 50_000)
    assert all(word in entry["text"] for entry in index for word in ("boilerplate199", "file199.py"))
    assert 0 < sum(entry["text"] == pages[entry["location"]].paragraphs for entry in index) < 100


def test_a_release_keeps_its_changes_on_a_large_site():
    rows = "".join(f"<tr><td>Mend{n}<br><small>{1234500 + n}</small></td><td>--flag{n}</td></tr>" for n in range(200))
    lists = f'<div class="rp-table">{rows}</div><div class="rp-table rp-index">Another page</div>'
    pages = {f"reports/{number}.html": report(number) for number in range(100)}
    release, *_ = entries(pages | {"releases/v1/index.html": page_text("Release v1", lists)}, 80_000)
    assert "Mend199 1234699 --flag199" in release["text"]
    assert "Another page" not in release["text"]


def test_captured_text_stays_text_and_is_found_as_it_reads():
    page = page_text("&#60;img src=x&#62;", "<p>&#95;private &lt;img src=x&gt;</p>")
    assert (page.title, page.paragraphs) == ("&lt;img src=x&gt;", "<p>_private &lt;img src=x&gt;</p>")
