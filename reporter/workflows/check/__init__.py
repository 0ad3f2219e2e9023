"""The check of bundles, a branch or a release. A push and the hooks share only its gate and its settings."""
