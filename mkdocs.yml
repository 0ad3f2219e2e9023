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
  - Start: index.md
  - Guides:
      - Pull requests: pull-requests.md
      - CI: ci.md
      - Releases: releases.md
  - Example reports: reports/index.md
  - How it judges:
      - Test runs: test-runs.md
      - CI's results: results.md
      - Statements: statements.md
      - Weakened tests: weakened-tests.md
      - The release gate: release-gate.md
      - Accuracy: accuracy.md
  - Reference:
      - Agents and hooks: agents.md
      - Forges and the action: forges.md
      - What is shared: sharing.md
      - What is protected: safety.md
      - Reports and the site: report.md
      - The manifest: manifest.md
      - Sources: sources.md
      - Bundles and the API: bundle.md
      - Speed: speed.md
  - Look up:
      - Commands: commands.md
      - Settings: settings.md
      - Rules: rules.md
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
