"""The pages of a validation site, and its strict build."""
