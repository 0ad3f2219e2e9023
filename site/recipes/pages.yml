# Set the repository's Pages source to GitHub Actions, and put in <reporter> as your reporter.yml has it.
name: Validation site
on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:
jobs:
  # The github-pages environment refuses a deployment from a tag, so a tag starts this workflow on the default branch.
  # For the site to show the tag's own run, put that job in front of this one, with `needs` and `always()`.
  tagged:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      actions: write
    steps:
      - run: gh workflow run "$GITHUB_WORKFLOW" --repo "$GITHUB_REPOSITORY" --ref "$BRANCH"
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: ${{ github.event.repository.default_branch }}
  publish:
    if: github.ref_type == 'branch'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
      - run: pipx install "git+$GITHUB_SERVER_URL/<reporter>"
      - run: reporter fetch && reporter site -o public
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: public
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
