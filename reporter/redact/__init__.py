"""Masks paths, identities and secrets before anything is stored."""
