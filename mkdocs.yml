site_name: reporter
docs_dir: site
site_dir: build/site
use_directory_urls: false
exclude_docs: |
  _generate.py
  __pycache__/
hooks:
  - site/_generate.py
nav:
  - First run: index.md
  - Guides:
      - Pull requests: pull-requests.md
      - Reading a report: report.md
      - CI: ci.md
      - CI's results: results.md
      - Is the change tested: tested.md
      - Releases: releases.md
      - The site: site.md
      - Commit the evidence: committed.md
      - Write your own page: writing.md
  - Example reports: reports/index.md
  - How it judges:
      - Branches: branches.md
      - Test runs: test-runs.md
      - Statements: statements.md
      - Weakened tests: weakened-tests.md
      - Accuracy: accuracy.md
  - Reference:
      - Commands: commands.md
      - Manifest: manifest.md
      - Hooks: enable.md
      - Evidence in git: storage.md
      - Agents: agents.md
      - Sources: sources.md
      - Rules: rules.md
      - Bundle format: bundle.md
      - Python API: api.md
  - Trust:
      - What is shared: sharing.md
      - What is protected: safety.md
      - Redaction: redaction.md
      - Digests and signatures: trust.md
  - Speed: speed.md
  - Contributing: contributing.md
not_in_nav: reports/**
validation:
  anchors: warn
  absolute_links: warn
  unrecognized_links: warn
  omitted_files: warn
theme:
  name: material
  custom_dir: templates/site/theme
  font: false
  icon:
    logo: material/clipboard-check-outline
  features: [content.code.copy, navigation.sections, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey
      toggle: {icon: material/weather-sunny, name: Switch to light mode}
extra_css: [links.css]
markdown_extensions:
  - md_in_html
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}
plugins:
  - search:
      # Words end at any punctuation but `_` and a version's dots. None is too common to find: it may name a flag.
      separator: '&\w+;|[\s!-\-/:-@\[\]^`{-~“”‘’…·—]|\.(?!\d)|\bv(?=\d)'
      pipeline: []
  - offline
extra:
  generator: false
  polyfills:
    - reports/assets/iframe-worker.js
    - reports/assets/search.js
