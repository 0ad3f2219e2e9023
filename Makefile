PYTHON ?= python3
VENV ?= .venv
COVERAGE ?= --cov
BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)

.PHONY: demo test browser-test agents-test forge-test install-test live bench docs pins clean

demo: $(VENV)/.demo  ## Collect the examples, check them and build the site
	@for manifest in evidence/*/evidence.yaml; do \
	  echo "reporter report $$manifest"; \
	  said=$$($(BIN)/reporter report $$manifest 2>&1) || { echo "$$said"; exit 1; }; \
	done
	$(BIN)/reporter check evidence
	rm -rf build/branch-demo && $(BIN)/python examples/branch.py build/branch-demo
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict
	@echo "Open build/site/reports/index.html for the example reports, and build/site/index.html for the manual."

test: $(VENV)/.dev  ## Lint, check types and imports, and run the tests above the floor for coverage
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto $(COVERAGE)

browser-test: $(VENV)/.browser  ## Drive the site in Chromium and Firefox, and build it with Zensical
	$(BIN)/pytest -q -m browser

agents-test: $(VENV)/.dev  ## Install the real agents from npm, and drive them against a scripted model
	$(BIN)/pytest -q -m agents tests/live

forge-test: $(VENV)/.dev build/forge/bin/gitea  ## Go from `enable` to a release page on a real Gitea, with act as its runner
	$(BIN)/python -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: \
	  --dest build/forge/wheels --requirement action/requirements.txt
	unshare --user --map-root-user --net sh -c 'ip link set lo up && $(BIN)/pytest -q -m forge tests/real_forge'

install-test: $(VENV)/.install  ## Install from a wheel and a git URL, and take the whole route with each
	$(BIN)/python -m tests.install.run $(INSTALL)

live: $(VENV)/.base  ## Run the real OpenClaw and Anvil against a scripted model
	$(BIN)/python -m tests.live.run

bench: $(VENV)/.bench  ## Measure speed and memory
	$(BIN)/python benchmark/run.py
	$(BIN)/python benchmark/hooks.py
	$(BIN)/python benchmark/branch.py
	$(BIN)/python benchmark/release.py
	$(BIN)/python benchmark/rebuild.py
	$(BIN)/python benchmark/archive.py
	$(BIN)/python benchmark/results.py
	$(BIN)/python benchmark/coverage_files.py
	$(BIN)/python benchmark/descriptions.py

docs: $(VENV)/.base  ## Rewrite the generated parts of the manual
	$(BIN)/python site/_generate.py

pins: $(VENV)/.install  ## Pin anew what the action installs: all but what builds the site, and what builds reporter
	mkdir -p build && printf 'mkdocs\nmkdocs-material\npyromark\n' >build/site-only.txt
	echo 'setuptools>=77' | $(BIN)/uv pip compile --quiet --upgrade pyproject.toml - --excludes build/site-only.txt \
	  --universal --python-version 3.11 --only-binary :all: --generate-hashes --no-annotate \
	  --custom-compile-command 'make pins' --output-file action/requirements.txt

clean:
	rm -rf build site/reports

build/forge/bin/gitea:
	micromamba create --yes --quiet --prefix $(abspath build/forge) --channel conda-forge gitea=1.25 act=0.2.87

$(VENV)/.base: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.demo: $(VENV)/.base
	$(BIN)/python -m pip install --quiet --disable-pip-version-check pytest-cov
	touch $@

$(VENV)/.dev $(VENV)/.bench $(VENV)/.browser $(VENV)/.install: $(VENV)/.%: $(VENV)/.base
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev,$*]"
	touch $@
