"""Asks what git says about the repository around a bundle."""
