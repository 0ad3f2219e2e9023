"""Files: whole writes, locks and YAML."""
