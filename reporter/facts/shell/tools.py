"""Lists the runners, linters, type checkers, builders and scanners that are known by name, with their options."""

from dataclasses import replace

from reporter.facts.shell.invocation import Tool
from reporter.model.verification import WITHOUT_SETTINGS

_PYTEST = Tool(
    "pytest",
    "test",
    "pytest",
    valued="-c -p -o -n -r -W --override-ini --config-file --rootdir --confcutdir --basetemp --tb --capture --maxfail"
    " --durations --color --import-mode --log-level --log-cli-level --log-file --numprocesses --dist --timeout --cov"
    " --cov-report --cov-config --cov-fail-under --reruns --html --ds --asyncio-mode --browser --junit-prefix",
    filters="-k -m --deselect --ignore --ignore-glob",
    switches="--lf --last-failed --sw --stepwise --testmon --picked",
    idle="-V --co --collect-only --collectonly --markers --fixtures --fixtures-per-test --setup-plan --setup-only",
    reports="--junitxml --junit-xml",
)
_UNITTEST = Tool(
    "unittest",
    "test",
    "unittest",
    valued="-t --top-level-directory --durations",
    filters="-k -p --pattern",
    targets="-s --start-directory",
    verbs="discover",
)
_JEST = Tool(
    "jest",
    "test",
    "jest",
    valued="-c --config -w --maxWorkers --reporters --env --rootDir --testTimeout --outputFile --coverageDirectory",
    filters="-t --testNamePattern --testPathIgnorePatterns --selectProjects --shard --changedSince",
    switches="-o --onlyChanged -f --onlyFailures --lastCommit --findRelatedTests",
    targets="--testPathPattern --testPathPatterns",
    idle="-v --listTests --showConfig --clearCache --init",
)
_VITEST = Tool(
    "vitest",
    "test",
    "vitest",
    valued="-c --config --reporter --environment --pool --mode --bail --retry --testTimeout --maxWorkers --outputFile",
    filters="-t --testNamePattern --project --shard --exclude --changed",
    targets="--dir",
    moves="-r --root",
    idle="-v",
    reports="--outputFile.junit",
    verbs="run watch dev related",
)
_MOCHA = Tool(
    "mocha",
    "test",
    "mocha",
    valued="-r --require -R --reporter -O --reporter-option --reporter-options -t --timeout -u --ui -s --slow -j"
    " --jobs --config --file --extension --retries",
    filters="-g --grep -f --fgrep --ignore --exclude",
    switches="-i --invert",
    idle="-V --dry-run --list-reporters",
)
_NODE = Tool(
    "node --test",
    "test",
    "node",
    valued="-r --require --import --loader --test-reporter --test-reporter-destination --test-concurrency --env-file",
    filters="--test-name-pattern --test-skip-pattern --test-shard",
    switches="--test-only",
    needs="--test",
)
_GO_VALUED = "-o -p -tags -ldflags -gcflags -mod -modfile -buildmode -vettool"
_GO = Tool(
    "go test",
    "test",
    "go gotestsum",
    valued=f"{_GO_VALUED} -count -timeout -parallel -cpu -bench -benchtime -fuzz -fuzztime -shuffle -vet -exec"
    " -coverprofile -covermode -coverpkg -cpuprofile -memprofile --format",
    filters="-run --run -skip",
    switches="-short",
    moves="-C",
    idle="-list -c -n",
    reports="--junitfile",
)
_CARGO = Tool(
    "cargo test",
    "test",
    "cargo",
    valued="-F --features -j --jobs --target --target-dir --profile -P --color --message-format --test-threads -Z"
    " --format --retries -D -W -A",
    filters="-p --package --test --bin --example --bench --exclude --skip --manifest-path -E --filterset --partition",
    switches="--lib --bins --doc --ignored",
    idle="--no-run --list",
    operands="filters",
)
_MAVEN = Tool(
    "mvn",
    "test",
    "maven",
    valued="-P -s --settings -T --threads -l",
    filters="-Dtest -Dit.test -Dgroups -DexcludedGroups -rf",
    targets="-pl --projects -f --file",
    idle="-v",
    operands="goals",
)
_GRADLE = Tool(
    "gradle",
    "test",
    "gradle",
    valued="-x --exclude-task -g -b -I --console --warning-mode --max-workers",
    filters="--tests",
    moves="-p --project-dir",
    idle="-v -m --dry-run",
    operands="goals",
)
_DOTNET = Tool(
    "dotnet test",
    "test",
    "dotnet",
    valued="-c --configuration -f --framework -l --logger -v --verbosity -r --runtime -s --settings -o --output"
    " --results-directory --collect",
    filters="--filter",
    targets="--project --solution",
    idle="-t --list-tests",
)
_RSPEC = Tool(
    "rspec",
    "test",
    "rspec",
    valued="-f --format -o --out -r --require -I --order --seed",
    filters="-e --example -E --example-matches -t --tag -P --pattern --exclude-pattern",
    switches="--only-failures -n --next-failure",
    idle="-v --dry-run --init",
)
_CTEST = Tool(
    "ctest",
    "test",
    "ctest",
    valued="-j --parallel -C --build-config --test-dir --preset --timeout --repeat -O --output-log",
    filters="-R --tests-regex -E --exclude-regex -L --label-regex -LE --label-exclude -I",
    switches="--rerun-failed",
    idle="-N --show-only --print-labels",
    reports="--output-junit",
    operands="goals",
)
_PESTER = Tool(
    "Invoke-Pester",
    "test",
    "pester",
    valued="-Output -Configuration -Container -Show -OutputFile -OutputFormat -CodeCoverage",
    filters="-Tag -TagFilter -ExcludeTag -ExcludeTagFilter -FullName -FullNameFilter -TestName -ExcludePath",
    targets="-Path -Script",
)
_BAZEL = Tool(
    "bazel test",
    "test",
    "bazel",
    valued="-c --compilation_mode --config -j --jobs --test_output --test_summary --test_env --test_timeout",
    filters="--test_filter --test_arg --test_tag_filters --test_size_filters --test_lang_filters",
    idle="--nobuild",
    operands="goals",
)
_LINTER = Tool(
    "",
    "lint",
    valued="-c --config --config-file --rcfile -f --format --output-format --ext --max-warnings --line-length -l"
    " --max-line-length --target-version --python-version --ignore-path --cache-dir -j --jobs --timeout --color",
    filters="--select --extend-select --ignore --exclude --disable --rule",
    switches=" ".join(WITHOUT_SETTINGS),
    idle="--show-files --show-settings --print-config --init --showConfig",
)
_CHECKER = replace(_LINTER, kind="typecheck", targets="-p --project --package -m --module")
_TSC = Tool(
    "", "typecheck", valued="--outDir --target --module --lib --types", targets="-p --project", idle="-v --init"
)
_HOOK_MANAGER = Tool("", "lint", "", "-c --config --hook-stage", targets="--files", everything=True, operands="filters")
_SCANNER = Tool("", "scan", operands="goals", idle="-V")
_BUILDER = Tool("", "build", operands="goals")


def _like(model: Tool, spellings: str) -> list[Tool]:
    return [replace(model, name=name) for name in spellings.split(", ")]


_TOOLS = [
    *(_PYTEST, _UNITTEST, _JEST, _VITEST, _MOCHA, _NODE, _GO, _CARGO, _MAVEN, _GRADLE, _DOTNET, _RSPEC, _CTEST),
    replace(_CARGO, name="cargo nextest", runners="nextest", verbs="run r"),
    Tool("manage.py test", "test", "unittest pytest", valued="-v --settings --parallel", filters="-k --tag"),
    Tool("rails test", "test", "minitest", filters="-n --name -e --exclude"),
    Tool("playwright test", "test", "playwright", "-c --config -j --workers", "-g --grep --project", idle="--list"),
    Tool("phpunit", "test", "phpunit", "-c --configuration", "--filter --group --testsuite", reports="--log-junit"),
    Tool("bun test", "test", "bun", "--timeout --preload --rerun-each", "-t --test-name-pattern", moves="--cwd"),
    Tool("deno test", "test", "deno", "-c --config", "--filter --ignore", idle="--no-run", reports="--junit-path"),
    Tool("swift test", "test", "swift", "-c", "--filter --skip", moves="--package-path", idle="-l --list-tests"),
    Tool("xcodebuild", "test", "swift", "-scheme -destination", "-only-testing", needs="test", operands="goals"),
    Tool("mix test", "test", "exunit", "--seed --max-failures", "--only --exclude", switches="--failed --stale"),
    _PESTER,
    _BAZEL,
    replace(_BAZEL, name="bazel build", kind="build", runners=""),
    *_like(Tool("", "test", "dart", "-r --reporter -j -d", "--name --plain-name -t --tags"), "dart test, flutter test"),
    Tool("bats", "test", "tap exunit", "-j --jobs -F --formatter", "-f --filter --filter-tags", idle="-c --count"),
    *_like(_LINTER, "deno lint, dart analyze, flutter analyze, mix credo, swiftlint, phpstan, actionlint"),
    *_like(_SCANNER, "gosec, govulncheck, pip-audit, bandit, semgrep, trivy, gitleaks, osv-scanner, brakeman"),
    *_like(_SCANNER, "cargo audit, cargo deny, snyk test, bundle-audit, grype"),
    *_like(_LINTER, "ruff check, flake8, pylint, eslint, oxlint, stylelint, biome check, biome lint, biome ci"),
    *_like(_LINTER, "golangci-lint run, staticcheck, rubocop, shellcheck, yamllint, markdownlint, lint-imports"),
    *_like(replace(_LINTER, needs="--check --check-only"), "ruff format, black, isort, cargo fmt"),
    Tool("prettier", "lint", valued="--config --ignore-path", needs="--check -c"),
    *_like(_HOOK_MANAGER, "pre-commit run, prek run"),
    replace(_HOOK_MANAGER, name="lefthook run", operands="goals"),
    Tool("go vet", "lint", valued=_GO_VALUED, moves="-C"),
    replace(_CARGO, name="cargo clippy", kind="lint", runners=""),
    *_like(_CHECKER, "mypy, pyright, basedpyright, ty check, pyrefly check, svelte-check"),
    *_like(_TSC, "tsc, tsgo, vue-tsc, deno check"),
    replace(_CARGO, name="cargo check", kind="typecheck", runners=""),
    replace(_CARGO, name="cargo build", kind="build", runners=""),
    Tool("go build", "build", valued=_GO_VALUED, moves="-C"),
    replace(_DOTNET, name="dotnet build", kind="build", runners=""),
    replace(_BUILDER, name="cmake", needs="--build"),
    *_like(_BUILDER, "mkdocs build, sphinx-build, vite build, next build, webpack, swift build, docker build"),
    *_like(_BUILDER, "mix compile, uv build, poetry build, hatch build, ninja, py_compile, compileall"),
]
_OTHER_SPELLINGS = {
    "node": "node --test",
    "tsx": "node --test",
    "_mocha": "mocha",
    "react-scripts test": "jest",
    "gotestsum": "go test",
    **dict.fromkeys(["cargo t", "cargo test-sbf", "cargo test-bpf"], "cargo test"),
    "invoke-pester": "Invoke-Pester",
    **dict.fromkeys(["bazelisk test", "bazel coverage"], "bazel test"),
    "bazelisk build": "bazel build",
    "mvnw": "mvn",
    "gradlew": "gradle",
    "dotnet vstest": "dotnet test",
    "django-admin test": "manage.py test",
}
TOOLS = {tool.name: tool for tool in _TOOLS}
TOOLS |= {spelling: TOOLS[name] for spelling, name in _OTHER_SPELLINGS.items()}
PROGRAMS = {spelling.partition(" ")[0] for spelling in TOOLS}

TASK_ARGUMENTS = Tool(
    "",
    "test",
    valued="-c --config -n -p -r --reporter --tb --timeout --maxWorkers --cov --cov-report --maxfail",
    filters="-k -m -t -g -run --grep --filter --testNamePattern --test-name-pattern --project --ignore --deselect",
    switches="--lf --last-failed --onlyChanged --changed",
    targets=_JEST.targets,
    idle="--collect-only --co --listTests --list",
    reports=_PYTEST.reports,
    verbs="run",
)
"""How to read what a task or a script hands on to a runner that the line does not name."""
