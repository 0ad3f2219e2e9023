"""Names as coverage tools write them lead to the right file, or to none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.sources.coverage.listing import Listing
from reporter.sources.coverage.paths import Resolver, Tree

PYTHON = "pyproject.toml cli.py src/shop/cart.py src/shop/cli.py src/shop/vendor/six/moves.py scripts/six.py"
WEB = "package.json web/package.json web/src/index.ts web/src/page.ts api/package.json api/src/index.ts api/src/db.ts"
NESTED = "package.json src/index.ts web/package.json web/src/index.ts"
JAVA = "a/pom.xml a/src/main/java/x/Util.java b/pom.xml b/src/main/java/x/Util.java b/src/main/java/x/Tax.java"
GO = "go.mod main.go cart/cart.go tools/go.mod tools/main.go tools/cart/cart.go"
MODULES = {"go.mod": "example.com/shop/v2", "tools/go.mod": "example.com/tools"}


def resolved(paths, names, roots=(), place="/lcov.info", title="", modules=None, several=False):
    listing = Listing(lambda name, roots: (), title, list(roots))
    for name in names:
        listing.entry(name).is_several = several
    tree = Tree(paths, "/here/shop/", modules or {})
    found = {name: Resolver(tree, listing, place).path_of(name) for name in listing.entries}
    assert all(path in tree.candidates(name, roots) for name, path in found.items() if path)
    return list(found.values())


@pytest.mark.parametrize(
    ("paths", "names", "setting", "first"),
    [
        (PYTHON, "./src/shop/cart.py", {}, "src/shop/cart.py"),
        (PYTHON, "shop/cart.py", {}, "src/shop/cart.py"),
        (PYTHON, "../src/shop/cart.py", {}, "src/shop/cart.py"),
        (PYTHON, "cli.py", {}, "cli.py"),
        (PYTHON, "cli.py cart.py", {}, "src/shop/cli.py"),
        (PYTHON, "/here/shop/src/shop/cli.py", {}, "src/shop/cli.py"),
        (PYTHON, "/here/shop/build/cli.py", {}, None),
        (PYTHON, "/home/runner/work/shop/shop/src/shop/cli.py", {}, "src/shop/cli.py"),
        (PYTHON, r"D:\a\shop\shop\src\shop\cli.py", {}, "src/shop/cli.py"),
        (PYTHON, "file:///ci/src/shop/cli.py", {}, "src/shop/cli.py"),
        (PYTHON, "/ci/build/cli.py /ci/src/shop/cart.py", {}, None),
        (PYTHON, "/opt/other/cli.py /ci/src/shop/cart.py", {}, None),
        (PYTHON, "/opt/other/cart.py", {}, None),
        (PYTHON, "build/cli.py", {}, None),
        (PYTHON, ".tox/py/lib/python3.12/site-packages/shop/cli.py", {}, "src/shop/cli.py"),
        (PYTHON, "/env/site-packages/flask/cli.py", {}, None),
        (PYTHON, "/env/site-packages/six/moves.py", {}, None),
        (PYTHON, "/env/site-packages/six.py", {}, None),
        (PYTHON, "/usr/lib/python3.12/json/cli.py", {}, None),
        (PYTHON, "cli.py", {"roots": ["/ci/src/shop"]}, "src/shop/cli.py"),
        (PYTHON, "cli.py", {"roots": ["src/shop"]}, "src/shop/cli.py"),
        (PYTHON, "cli.py", {"roots": ["/ci/scripts", "/ci/src/shop"]}, "src/shop/cli.py"),
        (PYTHON, "cli.py", {"roots": ["/ci", "/ci/src/shop"]}, None),
        (PYTHON, "cli.py", {"roots": ["/env/site-packages/flask"]}, None),
        (PYTHON, "cli.py", {"roots": ["/env/site-packages/shop"]}, "src/shop/cli.py"),
        (PYTHON, "shop/cart.py", {"roots": ["/app"]}, "src/shop/cart.py"),
        ("cli.py shop/cli.py shop/cart.py", "/w/shop/shop/cli.py /w/shop/shop/shop/cart.py", {}, "cli.py"),
        ("cli.py shop/cli.py", "/w/shop/shop/shop/cli.py", {}, "shop/cli.py"),
        (WEB, "src/index.ts", {}, None),
        (WEB, "src/index.ts src/db.ts", {}, "api/src/index.ts"),
        (WEB, "src/index.ts src/db.ts src/page.ts", {}, None),
        (WEB, "src/index.ts src/db.ts", {"several": True}, None),
        (WEB, "src/index.ts", {"place": "./web/coverage/lcov.info"}, "web/src/index.ts"),
        (WEB, "src/index.ts", {"place": "/results/web/coverage/lcov.info"}, "web/src/index.ts"),
        (WEB, "src/index.ts", {"place": "./coverage/lcov.info"}, None),
        (WEB, "src/db.ts src/index.ts", {"place": "./web/coverage/lcov.info"}, None),
        (WEB, "../api/src/db.ts src/index.ts", {"place": "./web/coverage/lcov.info"}, "api/src/db.ts"),
        (WEB, "src/index.ts", {"roots": ["C:/ci/web"]}, "web/src/index.ts"),
        (WEB, "/app/src/index.ts /app/src/db.ts", {}, "api/src/index.ts"),
        (WEB, "/ci/node_modules/web/src/index.ts", {}, None),
        (NESTED, "src/index.ts", {}, None),
        (NESTED, "src/index.ts", {"place": "./coverage/lcov.info"}, "src/index.ts"),
        (NESTED, "src/index.ts", {"place": "./web/coverage/lcov.info"}, "web/src/index.ts"),
        (NESTED, "/ci/web/src/index.ts", {}, "web/src/index.ts"),
        ("index.js testdata/a/package.json testdata/a/index.js", "index.js", {}, "index.js"),
        ("a/src/index.ts b/src/index.ts", "src/index.ts", {}, None),
        ("Cargo.toml src/lib.rs", "/root/.cargo/registry/src/x/left-1.0/src/lib.rs", {}, None),
        (JAVA, "x/Util.java", {}, None),
        (JAVA, "x/Util.java x/Tax.java", {}, "b/src/main/java/x/Util.java"),
        (JAVA, "x/Util.java", {"title": "a"}, "a/src/main/java/x/Util.java"),
        (JAVA, "x/Util.java", {"place": "./a/target/site/jacoco/jacoco.xml"}, "a/src/main/java/x/Util.java"),
        (JAVA, "x/Tax.java x/Util.java", {"place": "./a/build/jacoco.xml"}, "b/src/main/java/x/Tax.java"),
        (GO, "example.com/shop/v2/cart/cart.go", {"modules": MODULES}, "cart/cart.go"),
        (GO, "example.com/tools/cart/cart.go", {"modules": MODULES}, "tools/cart/cart.go"),
        (GO, "example.com/other/cart/cart.go", {"modules": MODULES}, None),
        (GO, "_/ci/tools/main.go", {"modules": MODULES}, "tools/main.go"),
        ("cart/cart.go", "example.com/shop/cart/cart.go", {}, "cart/cart.go"),
    ],
)
def test_a_name_leads_to_its_file_or_to_none(paths, names, setting, first):
    assert resolved(paths.split(), names.split(), **setting)[0] == first


FOLDERS = st.lists(st.sampled_from(["a/", "b/", "src/"]), max_size=3).map("".join)
PATHS = st.sets(st.tuples(FOLDERS, st.sampled_from(["x.ts", "y.ts"])).map("".join), min_size=1).map(sorted)


@given(PATHS, st.sampled_from(["", "/here/shop/", "/ci/", "C:\\ci\\", "/a/", "/w/a/a/"]))
def test_a_report_of_the_whole_repository_is_never_misread(paths, start):
    found = resolved(paths, [start + path for path in paths])
    assert all(path in (meant, None) for path, meant in zip(found, paths, strict=True))
    assert found == paths or "/a/" in start


@given(PATHS, PATHS)
def test_one_packages_report_never_credits_another(own, other):
    paths = [f"packages/own/{path}" for path in own] + [f"packages/other/{path}" for path in other]
    assert all(path is None or path.startswith("packages/own/") for path in resolved(paths, own))
    assert resolved(paths, own, place="./packages/own/lcov.info") == paths[: len(own)]
