"""Judges stored bundles together with what is around them: their reports, a branch, a key, their sources."""
