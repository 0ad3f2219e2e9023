"""Files and git: whole writes, locks, YAML and what a repository holds."""
