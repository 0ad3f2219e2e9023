"""Jinja templates and site assets."""
