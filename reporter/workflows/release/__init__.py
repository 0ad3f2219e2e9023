"""What is in each release, and which evidence is about it. `check`, `render` and `site` all start from here.

1. `spans`: tags divide the history into releases.
2. `changes`: each release's commits are cut into changes, and `matching` finds each one's evidence by content.
3. `placing` and `logs`: waivers are applied and the result is redacted.
4. `checks.release.coverage` judges that with the bundles' verdicts.
"""
