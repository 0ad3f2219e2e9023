"""What is in each release, and which evidence is about it. `check`, `render` and `site` all start from here.

1. `spans`: tags divide the history into releases.
2. `changes`: each release's commits are cut into changes, and `matching` finds each one's evidence by content.
3. `logs`: the result is redacted, and `checks.release.coverage` judges it with the bundles' verdicts.
"""
