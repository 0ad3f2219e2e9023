"""Masks home folders, identities and secrets before anything is stored or printed."""
