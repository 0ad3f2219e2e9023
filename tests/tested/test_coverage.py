"""`--results` takes coverage, and the branch's evidence says which of its new lines ran."""

import pytest

from reporter.collect.branch.gather import JobSubject
from reporter.collect.collector import Options, collect
from reporter.git.branch import BranchRange
from reporter.git.program import Repository
from reporter.model.errors import ReporterError
from tests.git_world import Repo
from tests.in_ci.job import junit

CART = "total = 0\n\n\ndef add(price):\n    if price < 0:\n        raise ValueError(price)\n    return total + price\n"
HITS = {1: 1, 4: 1, 5: 1, 6: 0, 7: 1}


def lcov(hits=HITS, name="src/cart.py"):
    return f"TN:\nSF:{name}\n" + "".join(f"DA:{line},{count}\n" for line, count in hits.items()) + "end_of_record\n"


def cobertura(hits=HITS, name="cart.py", root="/home/runner/work/shop/shop/src"):
    lines = "".join(f'<line number="{line}" hits="{count}"/>' for line, count in hits.items())
    listed = f'<package><classes><class filename="{name}"><methods/><lines>{lines}</lines></class></classes></package>'
    return f"<coverage><sources><source>{root}</source></sources><packages>{listed}</packages></coverage>"


class Change:
    def __init__(self, folder):
        self.repo, self.out = Repo(folder / "shop"), folder / "out"

    def of(self, files, base=None):
        self.repo.commit(base).branch().commit(files)
        return self

    def records(self, reports, *given):
        for name, text in reports.items():
            (self.out / name).parent.mkdir(parents=True, exist_ok=True)
            (self.out / name).write_bytes(text.encode())
        branch = BranchRange.find(Repository(self.repo.root), against="main")
        subject = JobSubject(branch, list(map(str, given or [self.out])), [])
        self.bundle = collect([], Options(subject=subject))
        return self.bundle.evidence.records

    def files(self, *reports):
        (coverage,) = self.records({f"{number}.txt": text for number, text in enumerate(reports)}).coverage
        return {file.path: file for file in coverage.files}


@pytest.fixture
def change(tmp_path):
    return Change(tmp_path)


@pytest.mark.parametrize("form", [lcov, cobertura])
def test_only_the_lines_that_the_change_adds_count(change, form):
    (file,) = change.of({"src/cart.py": CART, "tests/test_cart.py": CART, "a.md": "x"}).files(form()).values()
    assert (file.path, file.ran, file.missed, file.measured) == ("src/cart.py", [4, 5, 7], [6], True)
    assert [(shown.line, shown.text) for shown in file.excerpts] == [(6, "        raise ValueError(price)")]
    assert file.blob == change.repo.git("rev-parse", "HEAD:src/cart.py")


def test_a_line_ran_if_it_ran_in_any_job(change):
    file = change.of({"src/cart.py": CART}).files(lcov({4: 1, 5: 0, 6: 0}), cobertura({4: 0, 5: 2, 7: 0}))[
        "src/cart.py"
    ]
    assert (file.ran, file.missed) == ([4, 5], [6, 7])


def test_coverage_alone_is_no_run(change):
    change.of({"src/cart.py": CART})
    alone = change.records({"lcov.info": lcov()})
    assert (alone.commands, alone.change.contributions, len(alone.coverage)) == ([], [], 1)
    both = change.records({"junit.xml": junit("..")})
    assert (len(both.commands), len(both.change.contributions), len(both.coverage)) == (1, 1, 1)
    assert not change.records({}, change.out / "junit.xml").coverage


def test_a_folder_gives_what_is_known_and_nothing_else_is_stored(change):
    others = {
        "clover.xml": '<coverage clover="3.2.0"><project><file name="cart.py"><line num="6" count="1"/></file></project></coverage>',  # noqa: E501
        "coverage-final.json": "{}",
        "lcov-report/index.html": "<!doctype html><html>SF:",
    }
    reports = {"lcov.info": lcov() + lcov(name="src/unrelated.py"), "cobertura.xml": cobertura()}
    records = change.of({"src/cart.py": CART}, {"src/unrelated.py": CART}).records(others | reports)
    assert {source.name: source.kind for source in records.sources} == {
        "cobertura.xml": "cobertura",
        "lcov.info": "lcov",
    }
    assert records.coverage[0].files[0].missed == [6]
    assert "unrelated" not in records.model_dump_json()


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("lcov.info", "", "is empty"),
        ("cover.out", "", "is empty"),
        ("lcov.info", lcov()[:-15], "cut short"),
        ("coverage.xml", cobertura()[:-15], "cut short"),
        ("clover.xml", "<coverage><project/></coverage>", "no test results or coverage"),
        ("lcov.info", lcov({4: 1, 9: 1}), "line 9 of src/cart.py, which ends at line 7"),
    ],
)
def test_a_file_that_cannot_show_the_coverage_is_refused(change, name, text, said):
    with pytest.raises(ReporterError, match=said):
        change.of({"src/cart.py": CART}).records({name: text})


def test_the_line_after_the_last_break_is_no_sign_of_other_code(change):
    assert change.of({"src/cart.py": CART}).files(lcov({7: 1, 8: 1}))["src/cart.py"].ran == [7]


def test_coverage_that_the_branch_commits_is_refused(change):
    change.of({"src/cart.py": CART, "coverage/lcov.info": lcov()})
    with pytest.raises(ReporterError, match="The branch itself holds"):
        change.records({}, change.repo.root / "coverage")


def test_the_coverage_files_folder_tells_two_packages_apart(change):
    code = "export const twice = (n) => n * 2;\n"
    change.of({f"packages/{name}/src/index.ts": code for name in "ab"})
    report = lcov({1: 1}, "src/index.ts")
    assert [(file.measured, file.lacking) for file in change.files(report).values()] == [(False, True)] * 2
    change.repo.write({"packages/b/coverage/lcov.info": report})
    (coverage,) = change.records({}, change.repo.root / "packages/b/coverage").coverage
    assert [file.ran for file in coverage.files] == [[], [1]]


def test_a_go_profile_is_read_by_the_name_in_go_mod(change):
    code = "package cart\n\nfunc Add(n int) int {\n\tif n < 0 {\n\t\treturn 0\n\t}\n\treturn n\n}\n"
    blocks = ("3.21,4.11 1 1", "4.11,6.3 1 0", "7.2,7.10 1 1")
    profile = "mode: set\n" + "".join(f"example.com/shop/v2/cart/cart.go:{block}\n" for block in blocks)
    change.of({"api/cart/cart.go": code}, {"api/go.mod": "// Shop\r\nmodule example.com/shop/v2 // now\r\n"})
    file = change.files(profile)["api/cart/cart.go"]
    assert (file.ran, file.missed) == ([3, 4, 7], [5, 6])


def test_a_new_module_is_lacking_unless_its_folder_is_left_out(change):
    new = {"src/new.py": CART, "scripts/release.py": CART, "web/app.js": "const f = () => 1;\n", "src/a.rb": "f 1\n"}
    files = change.of(new).files(lcov({1: 1}))
    assert not any(file.measured for file in files.values())
    assert {path for path, file in files.items() if file.lacking} == {"src/new.py", "web/app.js"}


@pytest.mark.parametrize(
    ("after", "is_lacking"),
    [
        (CART.replace("total + price", "total+price"), False),
        (CART.replace("    if", "    # Refunds go elsewhere.\n    if"), False),
        ("import os\n" + CART, False),
        (CART.replace("total + price", "total - price"), True),
    ],
)
def test_only_new_code_in_a_function_is_lacking(change, after, is_lacking):
    files = change.of({"src/old.py": after}, {"src/old.py": CART}).files(lcov({1: 1}))
    assert files["src/old.py"].lacking == is_lacking


def test_excerpts_are_few_and_redacted_but_every_line_is_counted(change):
    token = "ghp_" + "aB3dE5gH7j" * 3 + "K9mN1p"
    code = f'token = "{token}"\n' + "x = 1\n" * 19
    names = [f"src/m{number:02}.py" for number in range(45)]
    hits = {line: 1 - line % 2 for line in range(1, 21)}
    files = change.of(dict.fromkeys(names, code)).files("".join(lcov(hits, name) for name in names)).values()
    assert [len(file.excerpts) for file in files] == [5] * 40 + [0] * 5
    assert {len(file.missed) for file in files} == {10}
    assert token not in change.bundle.evidence.model_dump_json()


ODD = ["src/with space.py", 'src/quo"te.py', "src/größe.py", "src/[x]*.py", "src/-dash.py", ":colon.py"]
LONG = "".join(f"line_{number} = {number}\n" for number in range(20))


@pytest.mark.parametrize("is_committed", [True, False])
def test_added_lines_are_gits_own_whatever_the_file(change, is_committed):
    base = {
        "src/old.py": LONG,
        "src/same.py": CART,
        "src/crlf.py": "a\r\nb\r\n",
        "src/open.py": "a\nb",
        "src/less.py": "a\nb\nc\n",
    }
    change.repo.commit(base | {".gitattributes": "src/crlf.py -diff\n"})
    (change.repo.root / "src/link.py").symlink_to("cart.py")
    change.repo.commit().branch().git("rm", "-q", "src/old.py", "src/same.py", "src/link.py")
    after = {
        "src/moved.py": LONG + "more = 1\n",
        "src/renamed.py": CART,
        "src/crlf.py": "a\r\nnew\r\nb\r\n",
        "src/open.py": "a\nb\nc",
        "src/less.py": "a\nc\n",
        "src/link.py": "x = 1\ny = 2\n",
        "src/patch.py": "diff --git a b\n@@ -1 +1 @@\n\x0c\r+\n\\ No newline\n",
    } | dict.fromkeys(ODD, "odd = 1\n")
    change.repo.write(after).git("add", "-A")
    if is_committed:
        change.repo.commit()
    report = "".join(lcov(dict.fromkeys(range(1, text.count("\n") + 2), 1), name) for name, text in after.items())
    assert {path: file.ran for path, file in change.files(report).items()} == {
        "src/moved.py": [21],
        "src/crlf.py": [2],
        "src/open.py": [2, 3],
        "src/link.py": [1, 2],
        "src/patch.py": [1, 2, 3, 4],
    } | {name: [1] for name in ODD}
